// The command batch.
#include <fmt/core.h>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cluster/allocation.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "master/demand.hpp"
#include "master/rank_counts.hpp"

namespace viaduct {

void batch_command(const Options& options) {
  namespace fs = std::filesystem;
  const JobRequest& request = options.request;
  if (request.scheduler != Scheduler::slurm && !request.cores_per_node)
    throw InputError(
        "TORQUE and OpenPBS must be told how many cores to give; add --cores-per-node");
  if (!request.gpu_type.empty() && request.gpus_per_node == 0)
    throw InputError("--gpu-type needs --gpus-per-node; add that");
  // Faults are found now, and not after a wait in the queue.
  const std::vector<PlannedCase> cases = plan_cases(options);
  useful_workers(cases, options);
  if (options.host_file) find_allocation(options.host_file);
  check_sweeps_have_a_server(options, options.servers.value_or(1));

  Options run = options;
  run.resume = true;
  const std::string script = job_script(request, cases.front().input->source().name,
                                        fs::current_path(), command_line(run));
  if (const auto& file = options.script) {
    if (fs::exists(*file) && read_whole(*file) != script)
      throw InputError("{} exists already; remove it, or choose another name", file->string());
    if (!fs::exists(*file)) write_file(*file, script);
    fs::permissions(*file, fs::perms::owner_exec, fs::perm_options::add);
  } else if (!options.submit) {
    fmt::print("{}", script);
  }
  if (options.submit) fmt::print("{}\n", submit_job(request.scheduler, script));
}

}  // namespace viaduct
