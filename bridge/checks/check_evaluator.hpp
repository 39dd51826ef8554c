// Sets one bridge's values against the code's limits.
#pragma once

#include "bridge/checks/check.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// The factor for track defects, unless the loads have it already, or the train has felt them.
double defect_factor(const Study& study, const BridgeSample& bridge, int train);

/// Those of the member at x. Its factor for track defects is 1 unless some train needs it, or the
/// track's profile is random: the mean bridge has only one draw of that.
CodeFactors factors_at(const Study& study, const BridgeSample& bridge, double x);

/// Applies the checks' definitions to one sample, with its own limits. The study and the sample
/// must outlive it.
class CheckEvaluator {
 public:
  CheckEvaluator(const Study& study, const BridgeSample& bridge);

  // What a definition may ask:
  [[nodiscard]] const Study& study() const { return *study_; }
  [[nodiscard]] const BridgeSample& bridge() const { return *bridge_; }
  [[nodiscard]] const Limits& limits() const { return bridge_->limits; }
  [[nodiscard]] double property(Property which) const { return *(*bridge_->properties)[which]; }
  [[nodiscard]] const CodeFactors& factors() const { return code_; }
  [[nodiscard]] double first_frequency_hz() const { return bridge_->first_frequency() / two_pi; }
  [[nodiscard]] double defect_factor(int train) const;
  /// Whether a check applies, and the sample's model has what it reads.
  [[nodiscard]] bool can_make(Rule rule) const;
  /// What a check needs of this study. A user's solver gives its deflection as a peak.
  [[nodiscard]] CheckInput source_of(Rule rule) const;

  /// For a check that needs no crossing.
  [[nodiscard]] Check of_deck(Rule rule) const;

  /// For a check of a sweep's peak.
  [[nodiscard]] Check of_peak(Rule rule, double peak, const Crossing& crossing) const;

  /// For a check of an examined crossing: the effect that it reads, and the check itself.
  /// `at_a_crawl` is the train's largest static effect, for a check that is over it.
  [[nodiscard]] Effect effect_of(Rule rule) const;
  [[nodiscard]] Check of_effect(Rule rule, const Extreme& most, double at_a_crawl) const;

  /// A check's limit is that of the study's highest speed. This is how many times as much a line
  /// may have whose highest is another.
  [[nodiscard]] double allowance_at(Rule rule, double speed_kmh) const;

 private:
  [[nodiscard]] Check of_sw2(Rule rule, Extreme most) const;

  const Study* study_;
  const BridgeSample* bridge_;
  CodeFactors code_;
};

}  // namespace viaduct::bridge
