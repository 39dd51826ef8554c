// What a server's threads hand to each other.
#pragma once

#include <functional>
#include <memory>
#include <new>
#include <span>

#include "compute/host_stream.hpp"

namespace viaduct {

/// Runs on the MPI thread. Empty when the client waits for nothing.
using Reply = std::function<void()>;
/// Runs on a device thread. Empty to end that thread.
using Job = std::function<Reply()>;

/// For work that other servers may be waiting for, whose failure must end the whole job.
inline Job vital(Job job) {
  return [job = std::move(job)]() -> Reply {
    try {
      return job();
    } catch (...) {
      return [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
  };
}

/// The error that there is no memory for an array in transit.
/// Unlike a want of memory for a message itself, this leaves the conversation in step.
struct NoRoom : std::bad_alloc {};

/// Memory for an array in transit, which nobody pays to clear. A large one has huge pages.
template <class T>
class TransferBuffer {
 public:
  TransferBuffer() = default;
  explicit TransferBuffer(std::size_t count) try
      : count_(count), values_(HostStream().allocate(count * sizeof(T))) {
  } catch (const std::bad_alloc&) {
    throw NoRoom();
  }

  [[nodiscard]] std::span<T> span() const { return {static_cast<T*>(values_.get()), count_}; }

 private:
  std::size_t count_ = 0;
  Memory values_;
};

}  // namespace viaduct
