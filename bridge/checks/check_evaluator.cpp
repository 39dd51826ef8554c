// Sets one bridge's values against the code's limits.
#include "bridge/checks/check_evaluator.hpp"

#include <algorithm>

#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

bool needs_defect_factor(const Study& study, int train) {
  return !study.analysis.track_defects && (!study.trains[train].rides() || study.way.is_smooth());
}

}  // namespace

double defect_factor(const Study& study, const BridgeSample& bridge, int train) {
  return needs_defect_factor(study, train) ? code_factors(study, bridge).track_defects : 1;
}

CheckEvaluator::CheckEvaluator(const Study& study, const BridgeSample& bridge)
    : study_(&study), bridge_(&bridge), code_(code_factors(study, bridge)) {}

double CheckEvaluator::defect_factor(int train) const {
  return needs_defect_factor(*study_, train) ? code_.track_defects : 1;
}

double CheckEvaluator::classified(Effect effect) const {
  return study_->limits.lm71_factor * to_si(*bridge_, effect);
}

CheckInput CheckEvaluator::source_of(Rule rule) const {
  const CheckDefinition& check = definition_of(rule);
  return !study_->capabilities().gives_history && check.peak == Quantity::displacement
             ? CheckInput::peaks
             : check.source;
}

Check CheckEvaluator::of_deck(Rule rule) const {
  const std::optional<Effect> effect = definition_of(rule).effect;
  if (!effect) return of_peak(rule, 0, {bridge_->sample});
  const StaticExtreme& lm71 = bridge_->model->channels_of(*effect)->lm71;
  return of_effect(rule,
                   {*effect,
                    code_.lm71 * classified(*effect) * lm71.on_all_tracks,
                    lm71.location,
                    {bridge_->sample}},
                   0);
}

Check CheckEvaluator::of_peak(Rule rule, double peak, const Crossing& crossing) const {
  const auto [value, limit] =
      definition_of(rule).compare(*this, {{}, peak, Location::unknown(), crossing});
  return {rule, value, limit, crossing, {}};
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
  const auto [value, limit] = check.compare(*this, read);
  return {rule, value, limit, most.crossing, most.location};
}

double CheckEvaluator::allowance_at(Rule rule, double speed_kmh) const {
  const auto limit_at = definition_of(rule).limit_at;
  return limit_at == nullptr
             ? 1
             : limit_at(*this, speed_kmh) / limit_at(*this, study_->speeds_kmh.back());
}

}  // namespace viaduct::bridge
