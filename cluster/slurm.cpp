// What SLURM has given a job, from its variables and from scontrol.
#include "cluster/slurm.hpp"

#include <algorithm>
#include <iterator>
#include <regex>
#include <sstream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "cluster/child_process.hpp"
#include "cluster/host_file.hpp"

namespace viaduct {
namespace {

/// Of a list such as "node[1-3],login".
std::vector<std::string> names_in(const std::string& list) {
  if (list.find_first_of("[,") == std::string::npos) return {list};
  const Finished expansion = run_command({"scontrol", "show", "hostnames", list});
  if (expansion.status != 0)
    throw InputError("scontrol cannot list the hosts of SLURM_JOB_NODELIST: {}", expansion.output);
  std::istringstream words(expansion.output);
  return {std::istream_iterator<std::string>(words), {}};
}

/// Such as "gpu:a100:2(IDX:0-1),gpu:1(IDX:3)".
int gpus_in(const std::string& resources) {
  const std::regex some(R"(\bgpu(?::[^:,(]+)?:(\d{1,4})\(IDX)");
  int count = 0;
  for (std::sregex_iterator found(resources.begin(), resources.end(), some), end; found != end;
       ++found)
    count += std::stoi((*found)[1]);
  return count;
}

}  // namespace

std::vector<Host> slurm_hosts() {
  const auto list = environment("SLURM_JOB_NODELIST");
  if (!list || list->empty()) return {};
  const std::vector<int> cores = expand_counts(environment("SLURM_JOB_CPUS_PER_NODE").value_or(""));
  std::vector<Host> hosts;
  for (const std::string& name : names_in(*list)) {
    const std::size_t i = hosts.size();
    hosts.push_back({name,
                     i < cores.size() ? std::optional(cores[i]) : std::nullopt,
                     {},
                     {},
                     "SLURM_JOB_NODELIST"});
  }
  return hosts;
}

// No variable tells the GPUs of the other nodes. scontrol has a line for each set of like nodes.
std::string slurm_gpu_counts() {
  const auto job = environment("SLURM_JOB_ID");
  if (!job) return {};
  std::istringstream lines(run_command({"scontrol", "--details", "show", "job", *job}).output);
  constexpr std::string_view start = "Nodes=";
  std::string counts;
  for (std::string nodes, rest; lines >> nodes && std::getline(lines, rest);) {
    const int gpus = nodes.starts_with(start) ? gpus_in(rest) : 0;
    if (gpus == 0) continue;
    for (const std::string& name : names_in(nodes.substr(start.size())))
      counts += fmt::format(" {}={}", name, gpus);
  }
  return counts;
}

bool has_only_a_share() {
  return environment("SLURM_JOB_ID") && (!environment("SLURMD_NODENAME") ||
                                         environment("SLURM_STEP_NUM_TASKS").value_or("1") != "1");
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
    if (count < 1 || times < 1 || times > max_hosts)
      throw InputError("cannot read SLURM_JOB_CPUS_PER_NODE, which is {}", quote(counts));
    all.insert(all.end(), times, count);
  }
  return all;
}

void hide_foreign_gpus() {
  constexpr std::array signs{"SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE"};

  if (is_set("SLURM_JOB_NODELIST") && std::ranges::none_of(signs, is_set))
    setenv(visible_variable, "", 0);
}

}  // namespace viaduct
