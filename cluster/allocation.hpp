// The hosts, cores and GPUs that a job has been given.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace viaduct {

/// Either name may have its domain after it.
bool same_host(const std::string& a, const std::string& b);

/// One machine of a job, with the cores and GPUs that the job may use on it.
struct Host {
  std::string name;
  std::optional<int> cores, gpus;  ///< absent: all that it has
  /// For its CUDA_VISIBLE_DEVICES, where the scheduler does not set that itself.
  std::optional<std::string> visible_gpus;
  std::string place;  ///< where it was named, for a message

  /// Whether this process runs on it, as far as names tell.
  [[nodiscard]] bool is_local() const;
};

/// The batch system that runs a job.
/// A job of OpenPBS is found as one of TORQUE's is, and only asks for its resources otherwise.
enum class Scheduler { slurm, torque, openpbs, none };

/// The hosts that a job has been given, and the scheduler that gave them.
struct Allocation {
  Scheduler scheduler = Scheduler::none;
  std::vector<Host> hosts;  ///< this one first, if it is among them; none means this one alone

  /// Whether this process has all of it, so that its own children can be the ranks.
  [[nodiscard]] bool is_local() const;
};

/// Inside a scheduler's job, a host file can only narrow what the job was given.
Allocation find_allocation(const std::optional<std::filesystem::path>& host_file);

/// From PBS_NODEFILE and PBS_GPUFILE; none outside a job of TORQUE or OpenPBS.
std::vector<Host> torque_hosts();

}  // namespace viaduct
