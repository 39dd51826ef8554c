// How likely a way of failing can be, if trials have seen little or nothing of it.
//
// With no assumption, n trials show no more than p < 3.7 / n. Each bound here states the one that
// takes it further.
#pragma once

#include <optional>

#include "reliability/limit_state.hpp"

namespace viaduct {

/// Counts the failures of scouts: trials from N(0, s² I), where s is the spread.
///
/// If the safe region is convex, and a share q of the scouts fail, then p ≤ Φ(s Φ⁻¹(q)) in any
/// number of dimensions (Landau and Shepp, 1970). A half-space reaches that bound.
class ScoutCount {
 public:
  /// Scouts fail this much less often in a right-angled wedge, where two inputs must both be
  /// unfavourable, than in a half-space of the same probability, down to about 1e-8.
  static constexpr double wedge = 4;

  /// The spread that lets a few hundred scouts show that the target is met.
  static double spread_for(std::optional<double> target);

  ScoutCount(int speeds, double spread) : spread_(spread), onsets_(speeds + 1) {}

  void add(const Response& response);

  [[nodiscard]] double spread() const { return spread_; }
  [[nodiscard]] std::int64_t failing_by(int speed) const;
  /// Of a region in which so many scouts fell, and which is `narrowness` times as hard for a scout
  /// to hit as a half-space.
  [[nodiscard]] double bound(std::int64_t hits, double narrowness = wedge) const;

 private:
  double spread_;
  std::vector<std::int64_t> onsets_;
  std::int64_t scouts_ = 0, impossible_ = 0;
};

/// A model of the rare failures that noise causes.
/// Noise cannot be inflated, so scouts do not see its tail. That tail is taken to be Gumbel's in
/// the logarithm of the utilisation, which is heavier than that of a random response's peak.
class NoiseTail {
 public:
  static constexpr std::int64_t trials = 96;

  /// From pairs of trials that differ only in their noise. None if the noise causes so little of
  /// the variance that failures need no rare draw of it.
  static std::optional<NoiseTail> of(const LimitState& state, std::uint64_t seed);

  void add(const Response& response, double weight);
  /// Of the failures at this speed that other draws of the noise might have given.
  [[nodiscard]] double bound(int speed) const;

 private:
  NoiseTail(int speeds, double scale) : scale_(scale), near_misses_(speeds + 1) {}

  double scale_;
  std::vector<double> near_misses_;  // by onset: the largest weight × margin^(1 / scale)
  std::int64_t count_ = 0;
};

}  // namespace viaduct
