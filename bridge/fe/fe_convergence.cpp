// How far the static effects of a finite-element model have converged.
#include <algorithm>

#include "bridge/decks/spatial_deck.hpp"
#include "bridge/fe/fe_model.hpp"

namespace viaduct::bridge {
namespace {

/// Each location's least and greatest value under one axle on any track.
std::vector<Range> under_one_axle(std::span<const InfluenceLines> influences) {
  std::vector<Range> ranges(influences.front().central.count());
  for (const InfluenceLines& track : influences) {
    for (const double x : track.central.breaks()) {
      for (auto range = ranges.begin(); const double value : track.central.values(x))
        range++->widen({static_cast<float>(value), static_cast<float>(value)});
    }
  }
  return ranges;
}

/// As a share of the first one's size.
double change_between(Range one, Range other) {
  return std::max(std::abs(one.low - other.low), std::abs(one.high - other.high)) /
         std::max<double>(largest_size({&one, 1}), 1e-30);
}

/// The value that a check reads, but for its factors.
double severest(const OutputChannels& channels, const StaticExtreme& lm71) {
  double most = 1e-30;
  for (std::size_t i = 0; i < lm71.ranges.size(); ++i) {
    const auto [low, high] = lm71.ranges[i].with_sw0;
    most = std::max(
        most, channels.weight(i) * std::max(-low, channels.effect == Effect::uplift ? 0 : high));
  }
  return most;
}

/// Halving the modes cannot show local bending that none of them has. Twice this covers every
/// shortfall of modes alone that was found against static solutions (docs/verification.md).
double least_doubt_of_modes(Effect effect) {
  if (effect == Effect::twist) return 0.5;
  return effect == Effect::uplift ? 0.1 : 0.05;
}

}  // namespace

// LM71's spread load hides most of what the modes lack, and a train's single axles do not.
void FeModel::measure_convergence(const Structure& structure, ModalModel& model) {
  const SpatialDeck& whole = *model.imported->spatial;
  const SpatialDeck half = spatial_deck(basis_.halved());
  const bool has_statics = basis_.coverage() >= full_coverage;
  for (auto effect = whole.effects.begin(); const OutputChannels& halved : half.effects) {
    const auto& of_whole = *effect++;
    const OutputChannels& channels = *model.channels_of(halved.effect);
    const std::vector<InfluenceLines> influences = influences_of(half, halved);
    const StaticExtreme rough =
        under_load_models(model, channels, influences, {structure.is_continuous()}, true);
    if (halved.effect != Effect::output) {
      model.imported->unconverged[halved.effect] =
          std::max(std::abs(1 - severest(channels, rough) / severest(channels, channels.lm71)),
                   has_statics ? 0 : least_doubt_of_modes(halved.effect));
      continue;
    }
    const std::vector<Range> fine_axle = under_one_axle(influences_of(whole, of_whole));
    const std::vector<Range> rough_axle = under_one_axle(influences);
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      outputs_[i].change =
          std::max(change_between(channels.lm71.ranges[i].with_sw0, rough.ranges[i].with_sw0),
                   change_between(fine_axle[i], rough_axle[i]));
    }
  }
}

}  // namespace viaduct::bridge
