// The script of a batch job that saves before its time limit, and queues again.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/allocation.hpp"

namespace viaduct {

/// What a batch job asks of its scheduler: nodes, cores, GPUs, memory and time.
struct JobRequest {
  Scheduler scheduler = Scheduler::slurm;
  int nodes = 1, gpus_per_node = 0;
  std::optional<int> cores_per_node;  ///< absent: whole nodes, which only SLURM can give
  int seconds = 3600;
  int requeues = 20;
  std::optional<int> mebibytes_per_node;
  std::string queue, statistics, gpu_type, constraint;  ///< empty: the site's default
  std::vector<std::string> modules, directives;
};

/// "90" minutes, "1:30:00", or "2-12:00:00" with days. Anything else is an InputError.
int parse_time_limit(const std::string& text);

/// "64G" or "500 MB", in powers of 1,024 as schedulers count. Anything else is an InputError.
int parse_mebibytes(const std::string& text);

/// Quoted, where a shell would read it as more than one word of text.
std::string shell_word(std::string text);

/// The command runs in the folder. Whatever they hold stays text.
std::string job_script(const JobRequest& request, std::string_view name,
                       const std::filesystem::path& folder,
                       const std::vector<std::string>& command);

/// Returns what the scheduler says, which holds the job's number.
std::string submit_job(Scheduler scheduler, std::string_view script);

}  // namespace viaduct
