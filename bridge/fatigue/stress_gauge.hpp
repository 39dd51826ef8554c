// How the stress at a detail follows from the modes and from the axles on the deck.
#pragma once

#include <vector>

#include "bridge/decks/deck.hpp"
#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {

/// One detail on one bridge. Its stresses are in MPa, under unit factors.
///
/// A detail lies between two of the sections at which the deck gives its moment. By statics, its
/// moment is the line between theirs, plus that of a simple span between them under the axles
/// there.
class StressGauge {
 public:
  /// The bridge has all its effects.
  StressGauge(const Study& study, const BridgeSample& bridge, const FatigueDetail& detail);

  /// The stress in each mode. There is none if the stresses are static.
  [[nodiscard]] const std::vector<float>& weights() const { return weights_; }
  /// The static stress that the modes leave out, in each row of a table of forces.
  [[nodiscard]] std::vector<float> corrections(const Passage& passage, std::size_t track,
                                               const Train& train, Grid grid,
                                               std::size_t rows) const;

  [[nodiscard]] double x() const { return x_; }
  /// The stress range under LM71 with no factors: on all tracks, and on the one that gives most.
  [[nodiscard]] std::array<double, 2> lm71_ranges() const { return lm71_ranges_; }

 private:
  double x_ = 0, to_mpa_;
  double before_ = 0, after_ = 0;  // the distances to the two sections
  std::vector<float> weights_;
  std::vector<Curves> corrections_;               // on each track
  std::vector<std::vector<double>> rail_shifts_;  // the same
  std::array<double, 2> lm71_ranges_{};
};

}  // namespace viaduct::bridge
