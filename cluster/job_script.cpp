// The script of a batch job.
#include "cluster/job_script.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/names.hpp"
#include "cluster/child_process.hpp"

namespace viaduct {
namespace {

constexpr std::string_view slurm_script = R"(#!/bin/bash
#SBATCH --job-name={name}
{resources}#SBATCH --time={time}
#SBATCH --signal=B:USR1@{margin}
#SBATCH --requeue
#SBATCH --open-mode=append
{directives}
{modules}cd {folder} || exit

# SLURM warns this script before the limit, and viaduct then saves its work and exits 75.
time_is_up=false
trap 'time_is_up=true; kill -USR1 "$run"' USR1
{command} &
run=$!
wait "$run"
status=$?
if $time_is_up; then
  wait "$run" # the signal cut the first wait short
  status=$?
  if ((status == 75 && ${{SLURM_RESTART_COUNT:-0}} < {requeues})); then
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"
)";

constexpr std::string_view pbs_script = R"script(#!/bin/bash
#PBS -N {name}
{resources}#PBS -l walltime={time}
#PBS -S /bin/bash
#PBS -j oe
{directives}
script=$(cat "$0")
{modules}cd {folder} || exit

# PBS gives no warning, so timeout does, and viaduct then saves its work and exits 75.
timeout --foreground --preserve-status --signal=USR1 {working} \
  {command}
status=$?
round=${{VIADUCT_ROUND:-0}}
if ((status == 75 && SECONDS >= {working} && round < {requeues})); then
  qsub -v "VIADUCT_ROUND=$((round + 1))" <<<"$script"
fi
exit "$status"
)script";

const auto is_plain = boost::is_from_range('a', 'z') || boost::is_from_range('A', 'Z') ||
                      boost::is_digit() || boost::is_any_of("_-.");

std::string command_text(const std::vector<std::string>& command) {
  constexpr std::size_t width = 90;
  std::string text;
  for (std::size_t line_start = 0; const std::string& word : command) {
    const bool fits = text.size() + word.size() < line_start + width;
    if (!fits) line_start = text.size();
    if (!text.empty()) text += fits ? " " : " \\\n  ";
    text += shell_word(word);
  }
  return text;
}

/// A directive has no quoting. TORQUE takes 15 characters, of which the first is a letter.
std::string job_name(std::string name) {
  std::ranges::replace_if(name, !is_plain, '_');
  if (std::isalpha(name[0]) == 0) name.insert(0, "viaduct_");
  return name.substr(0, 15);
}

/// The value between its texts, or nothing if there is none. It may have those signs too.
std::string setting(std::string_view before, std::string_view option, const std::string& value,
                    std::string_view after, std::string_view signs = "") {
  if (!boost::all(value, is_plain || boost::is_any_of(signs)) || value.starts_with('-'))
    throw InputError("{} {} is not a name that a scheduler takes", option, quote(value));
  return value.empty() ? "" : fmt::format("{}{}{}", before, value, after);
}

std::string directive(std::string_view start, std::string_view option, const std::string& value) {
  return setting(start, option, value, "\n", "@,:+/");
}

/// Each stays one line, which is a comment to the shell.
std::string own_directives(const JobRequest& request) {
  std::string text;
  for (const std::string& line : request.directives) {
    if (!line.starts_with('-') || printable(line) != line) {
      throw InputError(
          "--directive {} must be one line with an option of the scheduler, as in "
          "--directive=--qos=long",
          quote(line));
    }
    text += fmt::format("#{} {}\n", request.scheduler == Scheduler::slurm ? "SBATCH" : "PBS", line);
  }
  return text;
}

/// Only a login shell is sure to know the command module.
std::string module_lines(const JobRequest& request) {
  std::string text =
      request.modules.empty() ? "" : "type module &>/dev/null || source /etc/profile\n";
  for (const std::string& name : request.modules)
    text += setting("module load ", "--module", name, " || exit\n", "@:+/");
  return text;
}

std::string slurm_resources(const JobRequest& request) {
  std::string text =
      fmt::format("#SBATCH --nodes={}\n#SBATCH --ntasks-per-node=1\n", request.nodes);
  text += request.cores_per_node
              ? fmt::format("#SBATCH --cpus-per-task={}\n", *request.cores_per_node)
              : "#SBATCH --exclusive\n";
  if (request.gpus_per_node > 0)
    text += fmt::format("#SBATCH --gres=gpu:{}{}\n",
                        setting("", "--gpu-type", request.gpu_type, ":"), request.gpus_per_node);
  if (request.mebibytes_per_node)
    text += fmt::format("#SBATCH --mem={}M\n", *request.mebibytes_per_node);
  text += setting("#SBATCH --constraint=", "--constraint", request.constraint, "\n", "&|,*[]()");
  return text + directive("#SBATCH --partition=", "--queue", request.queue) +
         directive("#SBATCH --account=", "--account", request.statistics);
}

/// Its mem is that of the whole job, and a type of GPU is one more property of a node.
std::string torque_nodes(const JobRequest& request) {
  std::string text =
      fmt::format("#PBS -l nodes={}:ppn={}", request.nodes, request.cores_per_node.value());
  if (request.gpus_per_node > 0) text += fmt::format(":gpus={}", request.gpus_per_node);
  text += setting(":", "--gpu-type", request.gpu_type, "") +
          setting(":", "--constraint", request.constraint, "", ":") + "\n";
  if (const auto each = request.mebibytes_per_node)
    text += fmt::format("#PBS -l mem={}mb\n", std::int64_t{*each} * request.nodes);
  return text;
}

std::string openpbs_chunks(const JobRequest& request) {
  if (!request.gpu_type.empty())
    throw InputError(
        "each site of OpenPBS names its types of GPU its own way; write one as in --constraint "
        "gpu_model=a100");
  std::string text = fmt::format("#PBS -l select={0}:ncpus={1}:mpiprocs={1}", request.nodes,
                                 request.cores_per_node.value());
  if (request.gpus_per_node > 0) text += fmt::format(":ngpus={}", request.gpus_per_node);
  if (request.mebibytes_per_node) text += fmt::format(":mem={}mb", *request.mebibytes_per_node);
  return text + setting(":", "--constraint", request.constraint, "", ":=") +
         "\n#PBS -l place=scatter\n";
}

std::string pbs_resources(const JobRequest& request) {
  return (request.scheduler == Scheduler::torque ? torque_nodes(request)
                                                 : openpbs_chunks(request)) +
         directive("#PBS -q ", "--queue", request.queue) +
         directive("#PBS -A ", "--account", request.statistics);
}

}  // namespace

// sbatch refuses a script that holds a carriage return.
std::string shell_word(std::string text) {
  if (!text.empty() && boost::all(text, is_plain || boost::is_any_of("/=,:+@"))) return text;
  boost::replace_all(text, "'", R"('\'')");
  boost::replace_all(text, "\r", R"('$'\r'')");
  return "'" + text + "'";
}

int parse_time_limit(const std::string& text) {
  constexpr int least = 10;
  constexpr std::int64_t most = 366 * 86'400;
  // Two numbers are minutes and seconds to a scheduler, and hours and minutes to most people.
  const std::map<std::string, std::vector<int>> units{
      {"", {60}}, {"::", {3600, 60, 1}}, {"-::", {86'400, 3600, 60, 1}}};
  std::string marks = text;
  std::erase_if(marks, boost::is_digit());
  std::vector<std::string> parts;
  boost::split(parts, text, !boost::is_digit());
  std::int64_t seconds = 0;
  if (units.contains(marks) &&
      std::ranges::all_of(parts, [](auto& part) { return !part.empty() && part.size() < 9; })) {
    for (auto part = parts.begin(); const int unit : units.at(marks))
      seconds += std::stoll(*part++) * unit;
  }
  if (seconds < least || seconds > most) {
    throw InputError("--time is {}; write minutes, H:MM:SS or D-HH:MM:SS, from 10 s to a year",
                     quote(text));
  }
  return static_cast<int>(seconds);
}

int parse_mebibytes(const std::string& text) {
  constexpr double most = 1 << 28;
  const std::map<std::string, double> units{{"m", 1}, {"g", 1 << 10}, {"t", 1 << 20}};
  double count = 0;
  std::string unit(std::from_chars(text.data(), text.data() + text.size(), count).ptr);
  boost::to_lower(unit);
  boost::trim_left(unit);
  boost::trim_right_if(unit, boost::is_any_of("ib"));
  const double mebibytes = units.contains(unit) ? std::ceil(count * units.at(unit)) : 0;
  if (mebibytes >= 1 && mebibytes <= most) return static_cast<int>(mebibytes);
  throw InputError("--memory-per-node is {}; write a size with its unit, such as 500M or 64G",
                   quote(text));
}

std::string job_script(const JobRequest& request, std::string_view name,
                       const std::filesystem::path& folder,
                       const std::vector<std::string>& command) {
  using namespace fmt::literals;
  const bool slurm = request.scheduler == Scheduler::slurm;
  const int seconds = request.seconds;
  const int margin = std::min({120, seconds / 2, std::max(15, seconds / 10)});
  return fmt::format(
      fmt::runtime(slurm ? slurm_script : pbs_script), "name"_a = job_name(std::string(name)),
      "resources"_a = slurm ? slurm_resources(request) : pbs_resources(request),
      "directives"_a = own_directives(request), "modules"_a = module_lines(request),
      "time"_a = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
      "margin"_a = margin, "working"_a = seconds - margin, "requeues"_a = request.requeues,
      "folder"_a = shell_word(folder), "command"_a = command_text(command));
}

std::string submit_job(Scheduler scheduler, std::string_view script) {
  const char* program = scheduler == Scheduler::slurm ? "sbatch" : "qsub";
  const Finished answer = run_command({program}, script);
  if (answer.status != 0)
    throw std::runtime_error(fmt::format("the job was not submitted: {}", answer.output));
  return answer.output;
}

}  // namespace viaduct
