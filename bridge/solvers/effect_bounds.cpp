// Upper bounds on a crossing's effects, from its peak acceleration alone.
#include "bridge/solvers/effect_bounds.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace viaduct::bridge {
namespace {

EffectBound bound_of(const OutputChannels& channels, std::span<const Range> at_rest) {
  const bool of_pull = channels.effect == Effect::uplift;
  EffectBound bound;
  for (std::size_t i = 0; i < at_rest.size(); ++i) {
    const double per = channels.weight(i);
    const double size = per * std::max(at_rest[i].high, -at_rest[i].low);
    bound.at_rest = std::max(bound.at_rest, of_pull ? -per * at_rest[i].low : size);
    bound.size = std::max(bound.size, size);
    bound.per_acceleration = std::max(bound.per_acceleration, per * channels.inertia_gains[i]);
  }
  return bound;
}

/// No length of any train weighs more than this and `spread` times that length.
double lumped_load(std::span<const Train> trains, double spread) {
  double most = 0;
  for (const Train& train : trains) {
    double ending_here = 0;
    for (std::size_t i = 0; i < train.loads.size(); ++i) {
      const double gap = i > 0 ? train.positions[i] - train.positions[i - 1] : 0;
      ending_here = train.loads[i] + std::max(0.0, ending_here - spread * gap);
      most = std::max(most, ending_here);
    }
  }
  return most;
}

/// An influence line is a pile of thin layers, and the axles on each piece of a layer weigh no more
/// than a lumped load and a spread one. So an effect is at most lumped · rises + spread · area.
std::vector<Range> rough_ranges(const OutputChannels& channels, std::span<const Train> trains) {
  constexpr std::array spreads{0.0, 20e3, 30e3, 50e3, 80e3, 150e3};  // N/m
  std::array<double, spreads.size()> lumps{};
  std::ranges::transform(spreads, lumps.begin(),
                         [&](double spread) { return lumped_load(trains, spread); });
  const auto effect_of = [&](const Lobes& lobes) {
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < spreads.size(); ++i)
      least = std::min(least, lumps[i] * lobes.rises + spreads[i] * lobes.area);
    return static_cast<float>(least);
  };
  std::vector<Range> ranges(channels.locations.size());
  for (std::size_t i = 0; const auto& [positive, negative] : channels.lobes)
    ranges[i++ % ranges.size()].widen({-effect_of(negative), effect_of(positive)});
  return ranges;
}

}  // namespace

void EffectBounds::turn_to(const BridgeSample& bridge) {
  if (std::exchange(structure_, bridge.structure) == bridge.structure) return;
  recoveries_.clear();
  crawls_.clear();
  normalised_.clear();
}

ResponseRecovery& EffectBounds::recovery(const BridgeSample& bridge, int train) {
  constexpr std::size_t budget = std::size_t{8} << 20U;  // 32 MB
  turn_to(bridge);
  const std::pair key{bridge.model, train};
  std::size_t kept = 0;
  for (const auto& [other, recovery] : recoveries_) kept += other == key ? 0 : recovery.tabulated();
  if (kept > budget) std::erase_if(recoveries_, [&](const auto& one) { return one.first != key; });
  return recoveries_.try_emplace(key, *study_, bridge.model, study_->trains[train]).first->second;
}

const std::vector<Range>& EffectBounds::static_ranges(const BridgeSample& bridge, int train,
                                                      Effect effect) {
  turn_to(bridge);
  return crawls_.try_emplace(bridge.model, *study_, bridge.model).first->second.of(train, effect);
}

// Long steps rule out most speeds, and the others are swept in their own.
std::vector<double> EffectBounds::close_bounds(const BridgeSample& bridge, int train, Effect effect,
                                               std::span<const double> speeds_kmh,
                                               std::span<const double> floors) {
  constexpr double rounding = 1.001;
  std::vector<double> bounds;
  for (std::size_t first = 0; first < speeds_kmh.size(); first += speed_lanes) {
    const std::size_t count = std::min(speed_lanes, speeds_kmh.size() - first);
    std::ranges::copy(recovery(bridge, train)
                          .quick_bounds(bridge, speeds_kmh.subspan(first, count),
                                        {effect, {&floors[first], &floors[first] + count}}),
                      std::back_inserter(bounds));
  }
  std::vector<double> open_kmh;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    if (bounds[i] > floors[i]) open_kmh.push_back(speeds_kmh[i]);
  }
  const auto number_of = [&](double speed_kmh) {
    return std::ranges::lower_bound(speeds_kmh, speed_kmh) - speeds_kmh.begin();
  };
  for (const std::span<const double> batch : batches_of(bridge, open_kmh)) {
    if (!recovery(bridge, train).is_worth_a_sweep(batch.size())) continue;
    EffectFloor least{effect, std::vector<double>(batch.size())};
    std::ranges::transform(batch, least.values.begin(), [&](double speed_kmh) {
      return floors[number_of(speed_kmh)] / (rounding * rounding);
    });
    const auto found =
        recovery(bridge, train).examine_above(bridge, train, batch, {&least, 1}, 0, nullptr);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Extreme& most = found[i].front();
      bounds[number_of(batch[i])] =
          rounding * (most.value < 0 ? least.values[i] : severity(bridge, most));
    }
  }
  return bounds;
}

EffectBound EffectBounds::normalised(const BridgeSample& bridge, std::optional<int> train,
                                     Effect effect) {
  const auto [known, is_new] = normalised_[bridge.model].try_emplace({train, effect});
  EffectBound& bound = known->second;
  if (!is_new) return bound;
  const OutputChannels& channels = *bridge.model->channels_of(effect);
  return bound = bound_of(channels, train ? static_ranges(bridge, *train, effect)
                                          : rough_ranges(channels, study_->trains));
}

EffectBound EffectBounds::bound(const BridgeSample& bridge, std::optional<int> train,
                                Effect effect) {
  turn_to(bridge);
  const double unit = effect_unit(bridge, effect);
  const auto [at_rest, size, per_acceleration] = normalised(bridge, train, effect);
  return {unit * bridge.load_factor * at_rest, unit * bridge.load_factor * size,
          unit * bridge.mass * per_acceleration};
}

}  // namespace viaduct::bridge
