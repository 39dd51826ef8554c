// Sets one bridge's values against the code's limits.
#include "bridge/checks/check_evaluator.hpp"

#include <algorithm>
#include <utility>

#include "bridge/checks/track_defects.hpp"
#include "bridge/checks/yielding.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

bool needs_defect_factor(const Study& study, int train) {
  return !study.analysis.track_defects && (!study.trains[train].rides() || !has_own_defects(study));
}

}  // namespace

double defect_factor(const Study& study, const BridgeSample& bridge, int train) {
  return needs_defect_factor(study, train) ? code_factors(study, bridge).track_defects : 1;
}

CodeFactors factors_at(const Study& study, const BridgeSample& bridge, double x) {
  CodeFactors code = code_factors(study, bridge, x);
  bool has_factor = study.way.irregularity.has_value();
  for (int train = 0; train < std::ssize(study.trains); ++train)
    has_factor = has_factor || needs_defect_factor(study, train);
  if (!has_factor) code.track_defects = 1;
  return code;
}

CheckEvaluator::CheckEvaluator(const Study& study, const BridgeSample& bridge)
    : study_(&study), bridge_(&bridge), code_(code_factors(study, bridge)) {}

double CheckEvaluator::defect_factor(int train) const {
  return needs_defect_factor(*study_, train) ? code_.track_defects : 1;
}

bool CheckEvaluator::can_make(Rule rule) const {
  const CheckDefinition& check = definition_of(rule);
  if (check.worst_at_rest != nullptr) {
    const OutputChannels* channels = bridge_->model->channels_of(*check.effect);
    if (channels == nullptr || channels->lm71.ranges.empty()) return false;
  }
  return check.applies(*study_);
}

CheckInput CheckEvaluator::source_of(Rule rule) const {
  const CheckDefinition& check = definition_of(rule);
  return !study_->capabilities().gives_history && check.peak == Quantity::displacement
             ? CheckInput::peaks
             : check.source;
}

Check CheckEvaluator::of_deck(Rule rule) const {
  const CheckDefinition& check = definition_of(rule);
  if (!check.effect) return of_peak(rule, 0, {bridge_->sample});
  // The factors and the limits stay those of the elastic deck.
  const bool has_phi = rule != Rule::end_step && rule != Rule::end_displacement;
  const std::optional<BridgeSample> yielded = yielded_under_lm71(
      *study_, *bridge_, bridge_->limits.lm71_factor * (has_phi ? code_.lm71 : 1));
  const BridgeSample& deck = yielded ? *yielded : *bridge_;
  if (check.worst_at_rest != nullptr)
    return of_effect(rule, check.worst_at_rest(yielded ? CheckEvaluator(*study_, deck) : *this), 0);
  const Effect effect = *check.effect;
  const StaticExtreme& lm71 = deck.model->channels_of(effect)->lm71;
  const Extreme most{
      effect, to_si(deck, effect) * lm71.on_all_tracks, lm71.location, {bridge_->sample}};
  Check found = lm71.traffic == Traffic::sw2 ? of_sw2(rule, most) : of_effect(rule, most, 0);
  found.traffic = lm71.traffic;
  return found;
}

// The deck holds SW/2's effect divided by α, which it does not take. A formula shows the true one.
Check CheckEvaluator::of_sw2(Rule rule, Extreme most) const {
  BridgeSample without_alpha = *bridge_;
  most.value *= std::exchange(without_alpha.limits.lm71_factor, 1);
  return CheckEvaluator(*study_, without_alpha).of_effect(rule, most, 0);
}

Check CheckEvaluator::of_peak(Rule rule, double peak, const Crossing& crossing) const {
  const auto [value, limit, terms] =
      definition_of(rule).compare(*this, {{}, peak, Location::unknown(), crossing});
  return {rule, value, limit, crossing, {}, false, terms};
}

// Where a deck gives no moment, its deflection stands for that.
Effect CheckEvaluator::effect_of(Rule rule) const {
  const Effect effect = *definition_of(rule).effect;
  return effect == Effect::moment && !study_->layout.traits().gives_forces ? Effect::sag : effect;
}

Check CheckEvaluator::of_effect(Rule rule, const Extreme& most, double at_a_crawl) const {
  const CheckDefinition& check = definition_of(rule);
  Extreme read = most;
  if (check.is_over_static) read.value /= at_a_crawl;
  const auto [value, limit, terms] = check.compare(*this, read);
  return {rule, value, limit, most.crossing, most.location, false, terms};
}

double CheckEvaluator::allowance_at(Rule rule, double speed_kmh) const {
  const auto limit_at = definition_of(rule).limit_at;
  return limit_at == nullptr
             ? 1
             : limit_at(*this, speed_kmh) / limit_at(*this, study_->speeds_kmh.back());
}

}  // namespace viaduct::bridge
