// Upper bounds on a crossing's effects, from its peak acceleration alone.
#include "bridge/solvers/effect_bounds.hpp"

#include <algorithm>

namespace viaduct::bridge {
namespace {

EffectBound bound_of(const OutputChannels& channels, std::span<const Range> at_rest) {
  constexpr double next_to_nothing = 1e-9;
  const bool of_pull = channels.effect == Effect::uplift;
  EffectBound bound;
  for (std::size_t i = 0; i < at_rest.size(); ++i) {
    const double per = of_pull ? 1 / std::max(channels.permanent[i], next_to_nothing) : 1;
    const double size = per * std::max(at_rest[i].high, -at_rest[i].low);
    bound.at_rest = std::max(bound.at_rest, of_pull ? -per * at_rest[i].low : size);
    bound.size = std::max(bound.size, size);
    bound.per_acceleration = std::max(bound.per_acceleration, per * channels.inertia_gains[i]);
  }
  return bound;
}

}  // namespace

ResponseRecovery& EffectBounds::recovery(const BridgeSample& bridge, int train) {
  const Train& stock = study_->trains[train];
  if (!recovery_ || recovery_->model() != bridge.model || &recovery_->train() != &stock)
    recovery_.emplace(*study_, bridge.model, stock);
  return *recovery_;
}

EffectBound EffectBounds::bound(const BridgeSample& bridge, int train, Effect effect) {
  if (std::exchange(structure_, bridge.structure) != bridge.structure) normalised_.clear();
  const auto [known, is_new] = normalised_.try_emplace({bridge.model, train, effect});
  if (is_new) {
    known->second =
        bound_of(*bridge.model->channels_of(effect), recovery(bridge, train).static_ranges(effect));
  }
  const double unit = effect == Effect::uplift ? 1 / bridge.mass : to_si(bridge, effect);
  const auto [at_rest, size, per_acceleration] = known->second;
  return {unit * bridge.load_factor * at_rest, unit * bridge.load_factor * size,
          unit * bridge.mass * per_acceleration};
}

}  // namespace viaduct::bridge
