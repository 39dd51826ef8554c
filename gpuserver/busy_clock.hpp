// The time in which any of several threads is at work.
#pragma once

#include <mutex>
#include <utility>

#include "base/stopwatch.hpp"

namespace viaduct {

/// A stopwatch that runs while at least one of several threads is at work.
class BusyClock {
 public:
  void enter() { change(1); }
  void leave() { change(-1); }

  /// The seconds since they were last taken.
  double take() {
    change(0);
    const std::scoped_lock lock(mutex_);
    return std::exchange(seconds_, 0);
  }

 private:
  void change(int threads) {
    const std::scoped_lock lock(mutex_);
    const double passed = std::exchange(since_, {}).seconds();
    if (threads_ > 0) seconds_ += passed;
    threads_ += threads;
  }

  std::mutex mutex_;
  int threads_ = 0;
  double seconds_ = 0;
  Stopwatch since_;
};

}  // namespace viaduct
