// The points at which a team of threads tests whether a stretch can hold a peak.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "compute/modules/gpu_teams.hpp"
#include "compute/sweep.hpp"

namespace viaduct {

/// A sweep's probes, in patches. In each round of a search, each member of a team takes one patch.
/// Where the coarse points say enough of the others, a patch has the nine of a region and then its
/// chord errors. Otherwise every point is a probe, and a patch has eight.
class Probes {
 public:
  int spacing = 1;  ///< in points
  /// Reading the shapes limits the search, so a float holds the upper halves of two rows' values.
  /// They lie by round, by the member that steps the modes, by pair and by patch, in fours.
  std::vector<float> pairs;

  Probes() = default;
  explicit Probes(const Sweep& sweep) {
    const Teams teams(sweep.width());
    const int members = teams.members;
    if (sweep.points > in_patch() * members && is_dense(sweep)) spacing = Sweep::points_per_group;
    for (int patch = 0; patch * in_patch() < sweep.points; ++patch) {
      const int round = patch / members;
      pairs.resize(4 * pairs_in_patch * members * members * (round + 1));
      for (int m = 0; m < sweep.width(); ++m) {
        const Column column = column_of(sweep, patch, m);
        for (std::size_t pair = 0; pair < pairs_in_patch; ++pair) {
          const std::size_t row = (round * members + m / teams.modes) * pairs_in_patch + pair;
          pairs[4 * (row * members + patch % members) + m % teams.modes] =
              paired(column.at(2 * pair), column.at(2 * pair + 1));
        }
      }
    }
  }

 private:
  static constexpr std::size_t pairs_in_patch = 5;
  using Column = std::array<float, 2 * pairs_in_patch>;

  [[nodiscard]] int in_patch() const { return spacing > 1 ? int{Sweep::points_per_region} : 8; }

  /// One mode's value in each row of a patch.
  [[nodiscard]] Column column_of(const Sweep& sweep, int patch, int mode) const {
    const auto in_row = [&](std::size_t row) { return sweep.shapes[row * sweep.width() + mode]; };
    const int first = patch * in_patch();
    Column column{};
    for (int probe = 0; probe * spacing < in_patch(); ++probe) {
      const int point = first + std::max(0, (probe - 1) * spacing + 1);
      if (point < sweep.points) column.at(probe) = in_row(point);
    }
    // The factor makes up for the half that is cut off.
    if (spacing > 1) column.back() = 1.01F * in_row(sweep.points + 2 * patch + 1);
    return column;
  }

  static bool is_dense(const Sweep& sweep) {
    const std::size_t width = sweep.width();
    float largest = 0;
    float chord_errors = 0;
    for (std::size_t i = sweep.points * width; i < sweep.shapes.size(); ++i)
      ((i / width - sweep.points) % 2 == 0 ? largest : chord_errors) += sweep.shapes[i];
    return 8 * chord_errors < largest;
  }

  static float paired(float upper, float lower) {
    const auto half_of = [](float x) { return std::bit_cast<std::uint32_t>(x) >> 16U; };
    return std::bit_cast<float>(half_of(upper) << 16U | half_of(lower));
  }
};

}  // namespace viaduct
