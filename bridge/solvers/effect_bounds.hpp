// Upper bounds on a crossing's effects, from its peak acceleration alone.
//
// An effect is the static effect of the axles, plus that of the deck's inertia forces. The first
// depends only on the train, and the second is at most a gain times the peak acceleration. So a
// sweep shows which few crossings can decide a check, and only those are examined.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "bridge/solvers/crawl_ranges.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {

/// The coefficients of an upper bound on one effect. An effect is at most `at_rest +
/// per_acceleration a`, where a is the peak acceleration. Loads that differ by a share d from those
/// at rest add up to `d size`. Uplift is given as its utilisation.
struct EffectBound {
  double at_rest = 0, size = 0, per_acceleration = 0;
};

/// A cache of response recoveries and bounds, kept while later bridges have the same structure. The
/// study must outlive it.
class EffectBounds {
 public:
  explicit EffectBounds(const Study& study) : study_(&study) {}

  /// It lasts until another is asked for.
  ResponseRecovery& recovery(const BridgeSample& bridge, int train);

  /// At each location of the normalised structure, under the train at a crawl.
  const std::vector<Range>& static_ranges(const BridgeSample& bridge, int train, Effect effect);

  /// With no train, a rougher one for all, which takes next to no time.
  EffectBound bound(const BridgeSample& bridge, std::optional<int> train, Effect effect);

  /// A close bound on an effect at each of these rising speeds, under constant loads. It need be no
  /// lower than that speed's floor, and is looser or infinite where examining is quicker.
  std::vector<double> close_bounds(const BridgeSample& bridge, int train, Effect effect,
                                   std::span<const double> speeds_kmh,
                                   std::span<const double> floors);

 private:
  EffectBound normalised(const BridgeSample& bridge, std::optional<int> train, Effect effect);
  /// Forgets what is known of any other structure.
  void turn_to(const BridgeSample& bridge);

  const Study* study_;
  std::shared_ptr<const Structure> structure_;
  std::map<std::pair<SharedModel, int>, ResponseRecovery> recoveries_;  // by train too
  std::map<SharedModel, CrawlRanges> crawls_;
  std::map<SharedModel, std::map<std::pair<std::optional<int>, Effect>, EffectBound>> normalised_;
};

}  // namespace viaduct::bridge
