// The command lines of our own mpiexec, which is MPICH's Hydra.
#include "master/mpiexec.hpp"

#include <fmt/core.h>

#include <fcntl.h>

#include "base/environment.hpp"
#include "cluster/slurm.hpp"
#include "master/build_info.hpp"

namespace viaduct {
namespace {

using Words = std::vector<std::string>;

constexpr const char* step_gpus_variable = "VIADUCT_STEP_GPUS";  // for viaduct-srun

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

// An installed tree may have brought its own.
std::string mpiexec_program() {
  const auto carried = own_executable().parent_path().parent_path() / "lib/viaduct/mpiexec";
  return exists(carried) ? carried : mpiexec_path;
}

Mpiexec::Mpiexec(const Allocation& allocation, Seating sites)
    : is_local_(allocation.is_local()), scheduler_(allocation.scheduler), sites_(std::move(sites)) {
  setenv(seating_variable, seating_text(sites_).c_str(), 1);
  unsetenv(spawn_hosts_variable);
}

// Another host may not have our working folder, which only the master needs.
Words Mpiexec::once_on_each(const Words& program) {
  return start(std::vector(sites_.size(), 1)) +
         Words{"-wdir", "/", "-n", std::to_string(sites_.size())} + program;
}

Words Mpiexec::master_alone(const Words& master) {
  if (!is_local_) setenv(spawn_hosts_variable, host_file(crew_sizes()).c_str(), 1);
  return start({1}) + Words{"-n", "1"} + master;
}

Words Mpiexec::all_ranks(const Words& master) {
  std::vector<int> ranks = crew_sizes();
  ++ranks.front();
  Words words = start(ranks) + Words{"-n", "1"} + master;
  for (const auto& [role, count] : runs_of_roles(sites_))
    words = std::move(words) +
            Words{":", "-wdir", "/", "-n", std::to_string(count), master.front(), role};
  return words;
}

std::string Mpiexec::host_file(const std::vector<int>& ranks) {
  std::string text;
  for (auto site = sites_.begin(); const int count : ranks) {
    if (count > 0) text += fmt::format("{}:{}\n", site->name, count);
    ++site;
  }
  return files_.emplace_back(memory_file(text)).path();
}

std::vector<int> Mpiexec::crew_sizes() const {
  std::vector<int> sizes;
  sizes.reserve(sites_.size());
  for (const Site& site : sites_) sizes.push_back(site.workers + site.servers);
  return sizes;
}

// LD_PRELOAD cannot hold a path with a blank or a colon, so it names the open file.
Words Mpiexec::start_on_loopback() {
  const std::filesystem::path libraries = own_executable().parent_path().parent_path() / "lib";
  constexpr const char* name = "libviaduct_loopback.so";
  const auto library = exists(libraries / name) ? libraries / name : libraries / "viaduct" / name;
  const Descriptor& file = files_.emplace_back(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file)
    throw std::runtime_error("cannot find " + library.string() + "; install viaduct again");
  const auto others = environment("LD_PRELOAD");
  return {"/usr/bin/env",
          fmt::format("LD_PRELOAD={}{}", file.path(), others ? ":" + *others : ""),
          mpiexec_program(),
          "-launcher",
          "fork",
          "-hosts",
          "localhost",
          "-localhost",
          "127.0.0.1"};
}

Words Mpiexec::start(const std::vector<int>& ranks) {
  if (is_local_) return start_on_loopback();
  Words words{mpiexec_program(), "-f", host_file(ranks)};
  if (scheduler_ != Scheduler::slurm) return words;
  if (!environment(step_gpus_variable)) setenv(step_gpus_variable, slurm_gpu_counts().c_str(), 1);
  if (has_only_a_share())
    setenv("HYDRA_LAUNCHER_AUTOFORK", "0", 1);  // so srun serves this host too
  unsetenv("HYDRA_LAUNCHER_EXTRA_ARGS");  // SLURM's for srun, which would come before the host
  // srun passes our variables on, but for those that SLURM sets for each node, such as its GPUs.
  return words + Words{"-genvnone", "-launcher", "rsh", "-launcher-exec",
                       own_executable().parent_path() / "viaduct-srun"};
}

}  // namespace viaduct
