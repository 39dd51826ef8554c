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

struct Host {
  std::string name;
  std::optional<int> cores, gpus;  ///< absent: all that it has
  /// For its CUDA_VISIBLE_DEVICES, where the scheduler does not set that itself.
  std::optional<std::string> visible_gpus;
  std::string place;  ///< where it was named, for a message

  /// Whether this process runs on it, as far as names tell.
  [[nodiscard]] bool is_local() const;
};

enum class Scheduler { slurm, torque, none };

struct Allocation {
  Scheduler scheduler = Scheduler::none;
  std::vector<Host> hosts;  ///< this one first, if it is among them; none means this one alone

  [[nodiscard]] bool is_local() const {
    return hosts.empty() || (hosts.size() == 1 && hosts.front().is_local());
  }
};

/// Inside a scheduler's job, a host file can only narrow what the job was given.
Allocation find_allocation(const std::optional<std::filesystem::path>& host_file);

/// From PBS_NODEFILE and PBS_GPUFILE; none outside a job of TORQUE's.
std::vector<Host> torque_hosts();

/// SLURM's "72(x2),36" is 72, 72 and 36.
std::vector<int> expand_counts(std::string_view counts);

/// Where SLURM has given this job no GPU, hides those that its host has from this process.
void hide_foreign_gpus();

}  // namespace viaduct
