// The modal forces of a train, tabulated by the distance that it has travelled.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "bridge/model/modal_model.hpp"
#include "bridge/model/train.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {

/// A track as a train that runs one way meets it: by the distance from where it enters.
struct Passage {
  Passage(const Track& track, bool runs_backwards);

  [[nodiscard]] double distance_to(double x) const { return backwards ? entry - x : x - entry; }

  bool backwards, ends_move;
  double entry;  ///< its x
  Curves shapes;
  std::vector<double> corners;
};

/// Where the first axle is at each row of a table. Row 0 lies one step before the deck.
struct Grid {
  double step;

  [[nodiscard]] double travelled(double row) const { return (row - 1) * step; }
  [[nodiscard]] double row_at(double distance) const { return distance / step + 1; }
  [[nodiscard]] int row_at_or_after(double distance) const;
  /// How far before that row the distance lies, in steps.
  [[nodiscard]] double lead(double distance) const;
};

/// The sum of each curve at the axles, times their loads: so many rows, of the curves' stride.
std::vector<float> tabulate(const Curves& curves, const Train& train, Grid grid, std::size_t rows);

/// How far a train has travelled, in rising order, each time that an axle enters or leaves: just
/// after, and also just before if its force jumps.
std::vector<double> corner_distances(const Passage& passage, const Train& train);

/// Rows lie `step` metres apart. The values have room for a vector after their end.
ForceTable tabulate_forces(const Passage& passage, const Train& train, double step);

/// A sweep with no lanes, of so many modes, whose shapes are each over its amplitude.
Sweep oscillators_of(const ModalModel& model, std::size_t width,
                     std::span<const double> amplitudes);

/// Calls `take(distance, load)` for each axle that is on a deck of this length.
template <class Take>
void for_axles_on(double length, const Train& train, double travelled, const Take& take) {
  const auto& positions = train.positions;
  for (auto axle = std::ranges::lower_bound(positions, travelled - length);
       axle != positions.end() && *axle <= travelled; ++axle) {
    take(travelled - *axle, train.loads[axle - positions.begin()]);
  }
}

/// Shorter than anything that matters, and longer than rounding.
constexpr double position_tolerance = 1e-6;

}  // namespace viaduct::bridge
