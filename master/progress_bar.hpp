// Progress in words, and as a bar on a terminal.
#pragma once

#include <cstdint>
#include <string>

namespace viaduct {

/// How much of a run's work is done, and the time that it has taken.
struct Progress {
  std::int64_t done = 0, total = 1;  ///< crossings, or the kind's own unit
  double seconds = 0;
  std::int64_t resumed = 0;  ///< those that were done before the seconds began
  std::string note;          ///< shown in place of the rate of crossings
};

/// The share done, the rate and the time left.
std::string describe(const Progress& progress);

/// A bar that is redrawn on one line of standard error, which it leaves empty.
class ProgressBar {
 public:
  void draw(const Progress& progress);
  void clear();

 private:
  bool drawn_ = false;
};

}  // namespace viaduct
