// The command lines of our own mpiexec.
#pragma once

#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "cluster/allocation.hpp"
#include "cluster/host_layout.hpp"

namespace viaduct {

/// How the launcher's layout, and the file of hosts to spawn on, reach what it starts.
constexpr const char* layout_variable = "VIADUCT_LAYOUT";
constexpr const char* spawn_hosts_variable = "VIADUCT_SPAWN_HOSTS";

/// Replaces this process with the mpiexec that matches the MPI library.
[[noreturn]] void become_mpiexec(std::vector<std::string> arguments);

/// A builder of the commands that start ranks on the hosts of a layout. The commands name files
/// that live as long as it does.
class Mpiexec {
 public:
  /// Puts the layout into this process's environment.
  Mpiexec(const Allocation& allocation, HostLayout host_layout);

  /// Runs the program once on each host, whose number is its rank.
  [[nodiscard]] std::vector<std::string> once_on_each(const std::vector<std::string>& program);
  /// The master alone, which is to spawn the others.
  [[nodiscard]] std::vector<std::string> master_alone(const std::vector<std::string>& master);
  [[nodiscard]] std::vector<std::string> all_ranks(const std::vector<std::string>& master);

 private:
  using Words = std::vector<std::string>;

  /// `slots` holds a count for each host, and each program has its options before it.
  Words command(const std::vector<int>& slots, const std::vector<Words>& programs);
  Words start_hydra(const std::vector<int>& slots);
  Words start_open_mpi(const std::vector<int>& slots);
  Words on_loopback();
  std::string host_file(const std::vector<int>& ranks);
  [[nodiscard]] std::vector<int> pool_sizes() const;
  [[nodiscard]] bool is_under_srun() const { return !is_local_ && scheduler_ == Scheduler::slurm; }

  bool is_local_;
  Scheduler scheduler_;
  HostLayout host_layout_;
  std::vector<Descriptor> files_;
};

}  // namespace viaduct
