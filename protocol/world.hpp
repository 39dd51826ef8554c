// The life of MPI in one process. However ranks were made, they end up on one communicator.
#pragma once

#include <mpi.h>

#include <filesystem>
#include <optional>
#include <string>

#include "cluster/host_layout.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// MPI's lifetime in this process, and the communicator that holds all ranks of the job.
class World {
 public:
  /// Starts MPI, and joins the master if that spawned this process.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] Link link() const { return Link(communicator_, for_teams_); }

  /// Another among the same ranks, whose messages never meet the first's. Every rank must ask.
  [[nodiscard]] Link second_link() const;

  /// Makes the other ranks host by host, as `program worker` and `program server`. For a master
  /// that is alone. Without a file of mpiexec's that lists those hosts, mpiexec places them.
  void spawn(const std::filesystem::path& program, const HostLayout& host_layout,
             const std::optional<std::string>& host_file);

  /// Ends every rank at once.
  [[noreturn]] static void abort(int status);

 private:
  void merge(MPI_Comm other_side, bool as_child);

  MPI_Comm communicator_ = MPI_COMM_WORLD, for_teams_ = MPI_COMM_NULL;
};

}  // namespace viaduct
