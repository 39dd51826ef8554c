// Sets one bridge's values against the code's limits.
#pragma once

#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// The factor for track defects, unless the loads have it already, or the train has felt them.
double defect_factor(const Study& study, const BridgeSample& bridge, int train);

/// The one definition of each check, for one bridge and its own limits. The verdict, the passing
/// speed and the probability all come from these. The study and the bridge must outlive it.
class CheckEvaluator {
 public:
  CheckEvaluator(const Study& study, const BridgeSample& bridge);

  [[nodiscard]] const BridgeSample& bridge() const { return *bridge_; }

  /// What a check needs of this study. A user's solver gives its deflection as a peak.
  [[nodiscard]] CheckInput source_of(Rule rule) const;

  /// For a check that needs no crossing.
  [[nodiscard]] Check of_deck(Rule rule) const;

  /// For a check of a sweep's peak.
  [[nodiscard]] Check of_peak(Rule rule, double peak, const Crossing& crossing) const;

  /// For a check of an examined crossing: the effect that it reads, and the check itself.
  /// Only `dynamic_increment` needs the train's largest sag at a crawl.
  [[nodiscard]] Effect effect_of(Rule rule) const;
  [[nodiscard]] Check of_effect(Rule rule, const Extreme& most, double static_sag) const;

  /// A check's limit is that of the study's highest speed. This is how many times as much a line
  /// may have whose highest is another.
  [[nodiscard]] double allowance_at(Rule rule, double speed_kmh) const;

 private:
  [[nodiscard]] double twist_allowed(double speed_kmh) const;
  [[nodiscard]] double classified(Effect effect) const;
  [[nodiscard]] Extreme under_lm71(Effect effect) const;
  [[nodiscard]] Check deflection(Rule rule, const Extreme& sag) const;
  [[nodiscard]] Check twist(Rule rule, const Extreme& most) const;

  const Study* study_;
  const BridgeSample* bridge_;
  CodeFactors code_;
};

}  // namespace viaduct::bridge
