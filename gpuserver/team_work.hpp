// A server's part in the matrices that all of them hold together.
#pragma once

#include <optional>

#include "algebra/engine.hpp"
#include "gpuserver/jobs.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// The handler of a server's requests for distributed matrices.
/// The device must outlive it. Its jobs are for one thread, in their order.
class TeamWork {
 public:
  TeamWork(Link link, Device& device) : link_(link), device_(&device) {}

  /// Receives the request. Empty if it is not one of ours.
  Job accept(const Arrival& arrival);
  /// Drops the matrices and leaves the grid, with the other servers.
  Job adjourn();

 private:
  Job job_for(const Arrival& arrival);
  [[nodiscard]] Reply performed(int client, const Outcome& outcome) const;

  Link link_;
  Device* device_;
  std::optional<ServerGrid> grid_;
  std::optional<Engine> engine_;
};

}  // namespace viaduct
