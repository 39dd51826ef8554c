// The even step that lies behind a column of time stamps, and where readings are missing from it.
#pragma once

#include <span>
#include <vector>

namespace viaduct::logger {

/// Rows between which no reading is missing. The end is not among them.
struct Run {
  std::size_t begin = 0, end = 0;
  double start = 0;  ///< the time of its first row, free of the stamp's jitter
};

/// In the stamps' own unit.
struct StampFit {
  double step = 0;  ///< 0 if the stamps do not rise
  double tick = 0;  ///< their usual rise, which is over the step if several rows share a stamp
  std::vector<Run> runs{};
  bool is_even = true;  ///< else they stray from the step by more than jitter or rounding explains
};

StampFit fit_stamps(std::span<const double> stamps);

}  // namespace viaduct::logger
