// The hosts, cores and GPUs that a job has been given.
#include "cluster/allocation.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <sstream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "cluster/child_process.hpp"
#include "cluster/host_file.hpp"
#include "formats/input_file.hpp"

namespace viaduct {
namespace {

std::vector<Host> slurm_hosts() {
  const auto list = environment("SLURM_JOB_NODELIST");
  if (!list) return {};
  std::string names = *list;
  if (names.find_first_of("[,") != std::string::npos) {
    const Finished expansion = run_command({"scontrol", "show", "hostnames", *list});
    if (expansion.status != 0) {
      throw InputError("scontrol cannot list the hosts of SLURM_JOB_NODELIST: {}",
                       expansion.output);
    }
    names = expansion.output;
  }
  const std::vector<int> cores = expand_counts(environment("SLURM_JOB_CPUS_PER_NODE").value_or(""));
  std::vector<Host> hosts;
  std::istringstream words(names);
  for (std::string name; words >> name;) {
    const std::size_t i = hosts.size();
    hosts.push_back({name,
                     i < cores.size() ? std::optional(cores[i]) : std::nullopt,
                     {},
                     {},
                     "SLURM_JOB_NODELIST"});
  }
  return hosts;
}

/// Each line is "host-gpu0".
void add_torque_gpus(std::vector<Host>& hosts) {
  const auto file = environment("PBS_GPUFILE");
  const auto chosen = environment(visible_variable);
  if (chosen && (chosen->empty() || !file)) return;
  for (Host& host : hosts) {
    host.gpus = 0;
    host.visible_gpus = "";
  }
  std::ifstream lines(file.value_or(""));  // a job with no GPU may be told of a file that is absent
  for (std::string line; lines >> line;) {
    const std::size_t dash = line.rfind("-gpu");
    const auto host = std::ranges::find_if(
        hosts, [&](const Host& known) { return same_host(known.name, line.substr(0, dash)); });
    if (dash == std::string::npos || host == hosts.end()) {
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

std::vector<Host> torque_hosts() {
  const auto file = environment("PBS_NODEFILE");
  if (!file || environment("SLURM_JOB_NODELIST")) return {};
  std::vector<Host> hosts = read_host_file(*file);
  for (Host& host : hosts) host.cores = host.cores.value_or(1);  // it has a line for each core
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

std::vector<int> expand_counts(std::string_view counts) {
  std::vector<int> all;
  std::istringstream items{std::string(counts)};
  for (std::string item; std::getline(items, item, ',');) {
    std::ranges::replace_if(
        item, [](char c) { return c == '(' || c == 'x' || c == ')'; }, ' ');
    int count = 0;
    int times = 1;
    std::istringstream(item + " 1") >> count >> times;
    if (count < 1 || times < 1 || times > most_hosts)
      throw InputError("cannot read SLURM_JOB_CPUS_PER_NODE, which is {}", quote(counts));
    all.insert(all.end(), times, count);
  }
  return all;
}

void hide_foreign_gpus() {
  constexpr std::array signs{"SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE"};
  const auto is_set = [](const char* name) { return environment(name).has_value(); };
  if (is_set("SLURM_JOB_NODELIST") && std::ranges::none_of(signs, is_set))
    setenv(visible_variable, "", 0);
}

}  // namespace viaduct
