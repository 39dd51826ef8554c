// Where a rank's time goes.
#pragma once

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"

namespace viaduct {

/// The seconds that a rank has spent on computing, on waiting and on moving data.
struct Timings {
  double computing = 0, waiting = 0, moving = 0;

  void serialize(auto& archive) { archive(computing, waiting, moving); }
};

/// One thread's timers. Its messages fill in the waiting and the moving, and the rest is computing.
class RankTimers {
 public:
  static RankTimers& own() {
    thread_local RankTimers sheet;
    return sheet;
  }

  /// Since they were last taken.
  Timings take() {
    Timings taken = std::exchange(timings_, {});
    taken.computing =
        std::max(0.0, std::exchange(since_, {}).seconds() - taken.waiting - taken.moving);
    return taken;
  }

  /// Books the time that it lives.
  class Entry {
   public:
    explicit Entry(double Timings::*column) : column_(column) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { own().timings_.*column_ += watch_.seconds(); }

   private:
    double Timings::*column_;
    Stopwatch watch_;
  };

 private:
  Timings timings_;
  Stopwatch since_;
};

}  // namespace viaduct
