// The command lines of our own mpiexec, which is MPICH's Hydra or Open MPI's.
#include "master/mpiexec.hpp"

#include <fmt/core.h>

#include <fcntl.h>

#include <fmt/format.h>
#include <algorithm>
#include "base/environment.hpp"
#include "cluster/job_script.hpp"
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

/// An installed tree may have brought its own.
std::string mpiexec_program() {
  const auto carried = own_executable().parent_path().parent_path() / "lib/viaduct/mpiexec";
  return exists(carried) ? carried : mpiexec_path;
}

std::string srun_wrapper() { return own_executable().parent_path() / "viaduct-srun"; }

/// A setting of Open MPI's launcher, by its names in version 4 and in version 5.
void set_launcher(const std::string& before_5, const std::string& from_5,
                  const std::string& value) {
  setenv(("OMPI_MCA_" + before_5).c_str(), value.c_str(), 1);
  setenv(("PRTE_MCA_" + from_5).c_str(), value.c_str(), 1);
}

/// The layout is ours, so Open MPI is to read no scheduler's, fill the hosts in order, and bind
/// no rank.
void tame_open_mpi() {
  set_launcher("ras", "ras", "^slurm,tm,pbs,gridengine,lsf");
  set_launcher("plm", "plm", "^slurm,tm,lsf");
  set_launcher("rmaps_base_mapping_policy", "rmaps_default_mapping_policy", "slot");
  set_launcher("hwloc_base_binding_policy", "hwloc_default_binding_policy", "none");
  set_launcher("orte_leave_session_attached", "prte_leave_session_attached", "1");
  set_launcher("orte_keep_fqdn_hostnames", "prte_keep_fqdn_hostnames", "1");
  setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1);
  setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1);
}

/// Hydra gives our variables to the ranks of other hosts. Open MPI gives those that it is told to.
Words exports() {
  Words words;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    words = std::move(words) + Words{"-x", std::string(text.substr(0, text.find('=')))};
  }
  return words;
}

}  // namespace

void become_mpiexec(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), mpiexec_program());
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
  execv(argv[0], argv.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + arguments[0]);
}

Mpiexec::Mpiexec(const Allocation& allocation, HostLayout host_layout)
    : is_local_(allocation.is_local()),
      scheduler_(allocation.scheduler),
      host_layout_(std::move(host_layout)) {
  setenv(layout_variable, layout_text(host_layout_).c_str(), 1);
  unsetenv(spawn_hosts_variable);
  if (is_open_mpi) tame_open_mpi();
  if (is_under_srun() && !is_set(step_gpus_variable))
    setenv(step_gpus_variable, slurm_gpu_counts().c_str(), 1);
}

// Another host may not have our working folder, which only the master needs.
Words Mpiexec::once_on_each(const Words& program) {
  return command(std::vector(host_layout_.size(), 1),
                 {Words{"-wdir", "/", "-n", std::to_string(host_layout_.size())} + program});
}

// Hydra is told the hosts at the spawn. Open MPI spawns into the slots that are left.
Words Mpiexec::master_alone(const Words& master) {
  std::vector<int> slots = pool_sizes();
  if (!is_local_ && !is_open_mpi) setenv(spawn_hosts_variable, host_file(slots).c_str(), 1);
  if (!is_local_) setenv("OMPI_MCA_coll", "^han", 0);  // which hangs in version 5's spawn
  ++slots.front();
  return command(is_open_mpi ? slots : std::vector{1}, {Words{"-n", "1"} + master});
}

Words Mpiexec::all_ranks(const Words& master) {
  std::vector<int> slots = pool_sizes();
  ++slots.front();
  std::vector<Words> programs{Words{"-n", "1"} + master};
  for (const auto& [role, count] : runs_of_roles(host_layout_))
    programs.push_back({"-wdir", "/", "-n", std::to_string(count), master.front(), role});
  return command(slots, programs);
}

Words Mpiexec::command(const std::vector<int>& slots, const std::vector<Words>& programs) {
  Words words = is_open_mpi ? start_open_mpi(slots) : start_hydra(slots);
  const Words variables = is_open_mpi && !is_local_ && !is_under_srun() ? exports() : Words();
  for (const Words& program : programs) {
    if (&program != programs.data()) words.emplace_back(":");
    words = std::move(words) + variables + program;
  }
  if (is_local_) return on_loopback() + words;
  if (!is_open_mpi || !is_under_srun() || !has_only_a_share()) return words;
  // Open MPI forks the ranks of its own host, so it must itself have all of that host's share.
  std::ranges::transform(words, words.begin(), shell_word);
  return Words{srun_wrapper(), host_layout_.front().name} + words;
}

Words Mpiexec::start_hydra(const std::vector<int>& slots) {
  if (is_local_)
    return {mpiexec_program(), "-launcher",  "fork",     "-hosts",
            "localhost",       "-localhost", "127.0.0.1"};
  Words words{mpiexec_program(), "-f", host_file(slots)};
  if (!is_under_srun()) return words;
  if (has_only_a_share())
    setenv("HYDRA_LAUNCHER_AUTOFORK", "0", 1);  // so srun serves this host too
  unsetenv("HYDRA_LAUNCHER_EXTRA_ARGS");  // SLURM's for srun, which would come before the host
  // srun passes our variables on, but for those that SLURM sets for each node, such as its GPUs.
  return words + Words{"-genvnone", "-launcher", "rsh", "-launcher-exec", srun_wrapper()};
}

Words Mpiexec::start_open_mpi(const std::vector<int>& slots) {
  if (is_under_srun()) {
    set_launcher("plm_rsh_agent", "plm_ssh_agent", srun_wrapper());
    set_launcher("plm_rsh_no_tree_spawn", "plm_ssh_no_tree_spawn", "1");
  }
  set_launcher("orte_default_hostfile", "prte_default_hostfile", host_file(slots));
  return {mpiexec_program()};
}

std::string Mpiexec::host_file(const std::vector<int>& ranks) {
  std::string text;
  for (auto resources = host_layout_.begin(); const int count : ranks) {
    const std::string name = is_local_ ? "localhost" : resources->name;
    if (count > 0) text += fmt::format("{}{}{}\n", name, is_open_mpi ? " slots=" : ":", count);
    ++resources;
  }
  return files_.emplace_back(memory_file(text)).path();
}

std::vector<int> Mpiexec::pool_sizes() const {
  std::vector<int> sizes;
  sizes.reserve(host_layout_.size());
  for (const HostResources& resources : host_layout_)
    sizes.push_back(resources.workers + resources.servers);
  return sizes;
}

// LD_PRELOAD cannot hold a path with a blank or a colon, so it names the open file. Each process
// takes one entry off it. Open MPI's ranks need one, and so does the prterun of its version 5.
Words Mpiexec::on_loopback() {
  const std::filesystem::path libraries = own_executable().parent_path().parent_path() / "lib";
  constexpr const char* name = "libviaduct_loopback.so";
  const auto library = exists(libraries / name) ? libraries / name : libraries / "viaduct" / name;
  const Descriptor& file = files_.emplace_back(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file)
    throw std::runtime_error("cannot find " + library.string() + "; install viaduct again");
  Words preloaded(is_open_mpi ? 3 : 1, file.path());
  if (const auto others = environment("LD_PRELOAD")) preloaded.push_back(*others);
  return {"/usr/bin/env", fmt::format("LD_PRELOAD={}", fmt::join(preloaded, ":"))};
}

}  // namespace viaduct
