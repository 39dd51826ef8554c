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

CheckInput CheckEvaluator::source_of(Rule rule) const {
  return rule == Rule::deflection && study_->solver ? CheckInput::peaks : name_of(rule).source;
}

Check CheckEvaluator::of_deck(Rule rule) const {
  const Crossing alone{bridge_->sample};
  const double hz = bridge_->first_frequency() / two_pi;
  switch (rule) {
    case Rule::lm71_deflection:
      return deflection(rule, under_lm71(Effect::sag));
    case Rule::lm71_twist:
      return twist(rule, under_lm71(Effect::twist));
    case Rule::lm71_uplift: {
      Check check = uplift_check(*bridge_, under_lm71(Effect::uplift));
      check.rule = rule;
      return check;
    }
    case Rule::frequency_band_lower:
      return {rule, hz, lowest_usual_frequency_hz(code_.determinant_length), alone, {}};
    case Rule::frequency_band_upper:
      return {rule, hz, highest_usual_frequency_hz(code_.determinant_length), alone, {}};
    default:
      const double allowed = code_.additional_damping_percent;
      return {rule, study_->analysis.additional_damping ? allowed : 0, allowed, alone, {}};
  }
}

// Where the place of a displacement is not known, it may be in the shortest span.
Check CheckEvaluator::of_peak(Rule rule, double peak, const Crossing& crossing) const {
  const Limits& limits = bridge_->limits;
  Check check{rule, peak, limits.acceleration, crossing, {}};
  if (rule == Rule::track_defects && needs_defect_factor(*study_, crossing.train))
    check.value *= code_.track_defects;
  if (rule == Rule::comfort) check.limit = limits.comfort;
  if (rule == Rule::wheel_unloading) check.limit = limits.wheel_unloading;
  if (rule == Rule::deflection)
    check.limit = bridge_->structure->shortest_span() / limits.span_over_deflection;
  return check;
}

// An imported deck has no moment, so its dynamic factor is that of deflection.
Effect CheckEvaluator::effect_of(Rule rule) const {
  if (rule == Rule::twist) return Effect::twist;
  if (rule == Rule::uplift) return Effect::uplift;
  if (rule == Rule::dynamic_factor_shear) return Effect::shear;
  return rule == Rule::dynamic_factor && !study_->layout.is_imported() ? Effect::moment
                                                                       : Effect::sag;
}

Check CheckEvaluator::of_effect(Rule rule, const Extreme& most, double static_sag) const {
  if (rule == Rule::deflection) return deflection(rule, most);
  if (rule == Rule::twist) return twist(rule, most);
  if (rule == Rule::uplift) return uplift_check(*bridge_, most);
  const Crossing& crossing = most.crossing;
  if (rule == Rule::dynamic_increment) {
    const double by_annex =
        dynamic_increment(bridge_->speed(crossing.speed_kmh), code_.determinant_length,
                          bridge_->first_frequency() / two_pi);
    return {rule, most.value / static_sag, 1 + by_annex, crossing, most.spot};
  }
  const double lm71 =
      classified(most.effect) * bridge_->model->gauges_of(most.effect)->lm71.on_one_track;
  const double defects = needs_defect_factor(*study_, crossing.train) ? code_.track_defects : 1;
  return {rule, most.value * defects / lm71, code_.lm71, crossing, most.spot};
}

double CheckEvaluator::allowance_at(Rule rule, double speed_kmh) const {
  return is_of_twist(rule) ? twist_allowed(speed_kmh) / twist_allowed(study_->speeds_kmh.back())
                           : 1;
}

double CheckEvaluator::twist_allowed(double speed_kmh) const {
  return bridge_->limits.twist.value_or(twist_limit(bridge_->speed_factor * speed_kmh));
}

double CheckEvaluator::classified(Effect effect) const {
  return study_->limits.lm71_factor * to_si(*bridge_, effect);
}

Extreme CheckEvaluator::under_lm71(Effect effect) const {
  const StaticExtreme& most = bridge_->model->gauges_of(effect)->lm71;
  return {
      effect, code_.lm71 * classified(effect) * most.on_all_tracks, most.spot, {bridge_->sample}};
}

Check CheckEvaluator::deflection(Rule rule, const Extreme& sag) const {
  const double span = bridge_->structure->span_at(sag.spot.x);
  return {rule, sag.value * span, span / bridge_->limits.span_over_deflection, sag.crossing,
          sag.spot};
}

Check CheckEvaluator::twist(Rule rule, const Extreme& most) const {
  return {rule, most.value, twist_allowed(study_->speeds_kmh.back()), most.crossing, most.spot};
}

}  // namespace viaduct::bridge
