// Memory that all servers of a team use in place, where they share one GPU.
#pragma once

#include <cstddef>
#include <functional>

#include "algebra/team.hpp"
#include "compute/stream.hpp"

namespace viaduct {

/// Whether there are several members, and all their streams are on one GPU.
bool share_one_gpu(const Team& team, Stream& stream);

/// A buffer of a team's first member, which the others have open. All make the same calls.
class CommonMemory {
 public:
  /// So many panels of a matrix pass through it in one round.
  static constexpr int panels_at_once = 8;

  /// The team and the stream must outlive it.
  CommonMemory(const Team& team, Stream& stream) : team_(&team), stream_(&stream) {}

  /// False for all if there is no room, or if any member cannot reach it.
  [[nodiscard]] bool reserve(std::size_t bytes);
  /// Null while there is none.
  [[nodiscard]] void* get() const { return memory_.get(); }
  /// Returns when all members have finished what they were writing or reading.
  void synchronise() const;
  /// Each member queues its work, which the GPU runs after that of the member before. A GPU loses
  /// time whenever it interrupts one process for another.
  void in_turn(const std::function<void()>& queue_work);
  void release();

 private:
  void open_events();

  const Team* team_;
  Stream* stream_;
  Memory memory_;
  std::size_t bytes_ = 0;
  Memory own_event_, event_before_;  // null where the device has none
};

}  // namespace viaduct
