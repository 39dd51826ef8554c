// The hosts, cores and GPUs that a job has been given.
#include "cluster/allocation.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "cluster/host_file.hpp"
#include "cluster/slurm.hpp"
#include "formats/input_file.hpp"

namespace viaduct {
namespace {

/// TORQUE's file has a line for each core. That of OpenPBS has one for each chunk unless mpiprocs
/// asks for more, and NCPUS then has the cores of the first chunk (pbs_resources(7B)).
void count_cores(std::vector<Host>& hosts) {
  const int of_a_chunk = count_in("NCPUS");
  const bool lists_chunks =
      !environment("PBS_NUM_PPN") && hosts.front().cores.value_or(1) < of_a_chunk;
  for (Host& host : hosts) host.cores = lists_chunks ? of_a_chunk : host.cores.value_or(1);
}

/// A site may add a suffix to the names in PBS_NODEFILE, as in "node7-ib" (pbs_mom(8)).
Host* host_of_gpu(std::vector<Host>& hosts, const std::string& name) {
  Host* best = nullptr;
  for (Host& host : hosts) {
    if (same_host(host.name, name)) return &host;
    if (host.name.starts_with(name) && (best == nullptr || host.name.size() < best->name.size()))
      best = &host;
  }
  return best;
}

/// Each line is "host-gpu0".
void add_torque_gpus(std::vector<Host>& hosts) {
  const auto file = environment("PBS_GPUFILE");
  const auto chosen = environment(visible_variable);
  if (!file || chosen == "") return;
  for (Host& host : hosts) {
    host.gpus = 0;
    host.visible_gpus = "";
  }
  std::ifstream lines(*file);  // a job with no GPU may be told of a file that is absent
  for (std::string line; lines >> line;) {
    const std::size_t dash = line.rfind("-gpu");
    Host* host = host_of_gpu(hosts, line.substr(0, dash));
    if (dash == std::string::npos || host == nullptr) {
      throw InputError("{}: {} is not a GPU of a host in PBS_NODEFILE", *file, quote(line));
    }
    *host->visible_gpus += (++*host->gpus > 1 ? "," : "") + line.substr(dash + 4);
  }
  for (Host& host : hosts) {
    if (chosen && host.is_local()) host.visible_gpus.reset();
  }
}

std::vector<Host> narrowed(const std::vector<Host>& given, std::vector<Host> wanted) {
  const auto least = [](std::optional<int> a, std::optional<int> b) {
    return a && b ? std::min(a, b) : std::max(a, b);
  };
  for (Host& host : wanted) {
    const auto own = std::ranges::find_if(given, [&](const Host& other) {
      return same_host(other.name, host.name) || (other.is_local() && host.is_local());
    });
    if (own == given.end()) {
      throw InputError("{}: {} is not among the hosts that this job was given; remove it",
                       host.place, host.name);
    }
    host = {own->name, least(own->cores, host.cores), least(own->gpus, host.gpus),
            own->visible_gpus, host.place};
  }
  return wanted;
}

}  // namespace

bool same_host(const std::string& a, const std::string& b) {
  return boost::istarts_with(a + ".", b + ".") || boost::istarts_with(b + ".", a + ".");
}

bool Host::is_local() const {
  if (const auto node = environment("SLURMD_NODENAME"); node && name == *node) return true;
  return same_host(name, host_name()) || same_host(name, "localhost") || name == "127.0.0.1";
}

bool Allocation::is_local() const {
  return hosts.empty() || (hosts.size() == 1 && hosts.front().is_local() && !has_only_a_share());
}

std::vector<Host> torque_hosts() {
  const auto file = environment("PBS_NODEFILE");
  if (!file || environment("SLURM_JOB_NODELIST")) return {};
  std::vector<Host> hosts = read_host_file(*file);
  count_cores(hosts);
  add_torque_gpus(hosts);
  return hosts;
}

Allocation find_allocation(const std::optional<std::filesystem::path>& host_file) {
  Allocation allocation{Scheduler::slurm, slurm_hosts()};
  if (allocation.hosts.empty()) allocation = {Scheduler::torque, torque_hosts()};
  if (allocation.hosts.empty()) allocation = {};
  if (host_file) {
    std::vector<Host> wanted = read_host_file(*host_file);
    allocation.hosts = allocation.hosts.empty() ? wanted : narrowed(allocation.hosts, wanted);
  }
  std::ranges::stable_partition(allocation.hosts, &Host::is_local);
  return allocation;
}

}  // namespace viaduct
