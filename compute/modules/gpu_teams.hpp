// How a GPU's threads share the lanes of a sweep.
#pragma once

#include <algorithm>

namespace viaduct {

/// Each lane has a team of threads, which share its modes. Up to four modes need only one.
struct Teams {
  int modes;    ///< of each member
  int members;  ///< a power of two
  int threads;  ///< in a group, which is small if they must wait for each other

  explicit constexpr Teams(int width)
      : modes(std::min(width, width % 3 == 0 ? 3 : 4)),
        members(width / modes),
        threads(members == 1 ? 128 : std::max(members, 32)) {}

  [[nodiscard]] constexpr int groups_for(int lanes) const {
    const int in_group = threads / members;
    return (lanes + in_group - 1) / in_group;
  }
};

}  // namespace viaduct
