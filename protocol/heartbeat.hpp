// Notices a rank that has stopped answering, and carries any rank's signal to the master.
#pragma once

#include <functional>
#include <thread>

#include "protocol/link.hpp"

namespace viaduct {

/// A detector of ranks that have stopped answering.
/// The ranks form a ring, in which a thread of each tells the next that it lives. A long task is
/// therefore no cause for alarm, and the master does no more than any other rank.
class Heartbeat {
 public:
  /// The link is for this alone. `on_silence` is called on its thread, and does not return.
  Heartbeat(Link link, double patience_seconds, std::function<void()> on_silence);
  // Its end waits for that of the rank before it.

 private:
  std::jthread thread_;
};

}  // namespace viaduct
