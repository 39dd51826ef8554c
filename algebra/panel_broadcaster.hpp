// Broadcasts panels from one device of a team to the others, by the shortest road.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "algebra/team.hpp"
#include "compute/stream.hpp"

namespace viaduct {

/// The route by which a panel travels between devices. From the longest to the shortest:
/// through the hosts' memory, from device to device within a host, and by NCCL among GPUs that
/// no two servers share.
enum class Transport { mpi, peer, nccl };
constexpr std::array<std::string_view, 3> transport_names{"mpi", "peer", "nccl"};

/// A double-buffered broadcast among a team's devices: one panel is in use while the next arrives.
class PanelBroadcaster {
 public:
  /// The stream must outlive it. It takes no shorter road than `shortest`.
  PanelBroadcaster(std::unique_ptr<Team> team, Stream& stream, Transport shortest);

  [[nodiscard]] const Team& team() const { return *team_; }
  /// The road that the last panel took.
  [[nodiscard]] Transport transport() const;

  /// Makes room for panels of that size, which all members give. False for all if any has none.
  [[nodiscard]] bool reserve(std::size_t bytes);
  /// Gives the root's panel, of which the others know only the shape. It lasts until the next but
  /// one, and the root's must be finished before the call.
  View deliver(const View& panel, int root);
  /// Gives up the room.
  void release();

 private:
  /// False for all if any member has no room.
  bool all_can(const std::function<void()>& allocate) const;
  bool reserve_staging();
  void join_ring();
  /// False for all if it fails for any. The ring is then left, and MPI takes its place.
  bool send_round_ring(const View& own, int root);
  void open_peers(const std::string& ticket);

  std::unique_ptr<Team> team_;
  Stream* stream_;
  Transport shortest_;
  std::size_t bytes_ = 0;
  int next_ = 0;
  Memory panels_, staging_;
  std::vector<Memory> peers_;  // the others' panels, by rank, if all are in reach
  RingBroadcast ring_;
};

}  // namespace viaduct
