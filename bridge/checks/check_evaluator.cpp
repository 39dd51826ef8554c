// Sets one bridge's values against the code's limits.
#include "bridge/checks/check_evaluator.hpp"

#include <algorithm>
#include <utility>

#include "bridge/checks/track_defects.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

bool needs_defect_factor(const Study& study, int train) {
  return !study.analysis.track_defects && (!study.trains[train].rides() || !has_own_defects(study));
}

/// The largest share of a bilinear bearing's reaction under LM71 that lies beyond its yield force.
double yielded_share(const Study& study, const BridgeSample& bridge, double lm71_factor) {
  const OutputChannels& reactions = *bridge.model->channels_of(Effect::reaction);
  double share = 0;
  for (const BearingOrDamper& part : study.attachments) {
    if (part.kind != BearingOrDamper::Kind::bilinear) continue;
    const double x = bridge.structure->supports[part.support - 1].x;
    const auto distance = [=](const Location& own) { return std::abs(own.x - x); };
    const auto nearest = std::ranges::min_element(reactions.locations, {}, distance);
    const StaticRanges& own = reactions.lm71.ranges[nearest - reactions.locations.begin()];
    const double force = lm71_factor * to_si(bridge, Effect::reaction) *
                         std::max({own.with_sw0.high, -own.with_sw0.low, own.sw2.high});
    share = std::max(share, 1 - *(*bridge.properties)[{Property::yield_force, part.part}] / force);
  }
  return share;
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
  const Effect effect = *check.effect;
  const auto largest_of = [&](const CheckEvaluator& own) -> Extreme {
    if (check.worst_at_rest != nullptr) return check.worst_at_rest(own);
    const StaticExtreme& lm71 = own.bridge_->model->channels_of(effect)->lm71;
    return {
        effect, to_si(*own.bridge_, effect) * lm71.on_all_tracks, lm71.location, {bridge_->sample}};
  };
  Extreme most = largest_of(*this);
  // The load beyond the yield force acts on the yielded deck. That is exact for a simple span.
  if (bridge_->yielded) {
    const double share = yielded_share(*study_, *bridge_, bridge_->limits.lm71_factor * code_.lm71);
    const double yielded = largest_of(CheckEvaluator(*study_, *bridge_->yielded)).value;
    most.value = std::lerp(most.value, std::max(most.value, yielded), share);
  }
  if (check.worst_at_rest != nullptr) return of_effect(rule, most, 0);
  const StaticExtreme& lm71 = bridge_->model->channels_of(effect)->lm71;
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
