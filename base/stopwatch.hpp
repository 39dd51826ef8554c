// Wall-clock timing.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace viaduct {

/// A timer of the wall-clock seconds since its construction.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The least time that `job` takes in a few tries, which leaves out its first-call costs.
template <class Job>
double best_seconds(int tries, const Job& job) {
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < tries; ++i) {
    const Stopwatch watch;
    job();
    best = std::min(best, watch.seconds());
  }
  return best;
}

}  // namespace viaduct
