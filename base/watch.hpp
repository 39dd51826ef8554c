// How a caller follows work in its own process, and stops it.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "base/error.hpp"

namespace viaduct {

/// What the work and its caller share, from any threads. The library's clients know its layout.
struct Watch {
  std::atomic<std::int32_t> stop = 0;
  std::atomic<float> share = 0;  ///< of the work that is done
};

/// Puts the calling thread's work under a watch, or under none, for as long as it lives.
class Watched {
 public:
  explicit Watched(Watch* watch) : outer_(std::exchange(current_, watch)) {}
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() { current_ = outer_; }

  static Watch* current() { return current_; }

 private:
  static inline thread_local Watch* current_ = nullptr;
  Watch* outer_;
};

inline bool is_abandoned() {
  return Watched::current() != nullptr && Watched::current()->stop != 0;
}

/// Throws if this thread's work is to stop. Every loop that may take a second calls it.
inline void heed_watch() {
  if (is_abandoned()) throw Stopped("stopped");
}

/// The share never falls, although work may turn out larger than it seemed.
inline void show_share(double share) {
  if (Watch* const watch = Watched::current(); watch != nullptr && share > watch->share)
    watch->share = static_cast<float>(share);
}

/// The same work for another thread, which will be under this thread's watch.
template <class Work>
auto under_this_watch(Work work) {
  return [work, watch = Watched::current()](auto... arguments) {
    const Watched watched(watch);
    return work(arguments...);
  };
}

}  // namespace viaduct
