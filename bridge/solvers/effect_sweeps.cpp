// Examines crossings of constant loads in batches, one in each vector lane.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/watch.hpp"
#include "bridge/solvers/response_recovery.hpp"
#include "compute/subnormals.hpp"

namespace viaduct::bridge {
namespace {

/// Any ranges are those that are known, and `factor` leads to them from the channels' values.
ChannelSweep start_sweep(const OutputChannels& channels, Effect effect,
                         std::span<const Range> ranges, double factor) {
  const std::size_t count = channels.locations.size();
  ChannelSweep sweep{
      nullptr, effect == Effect::acceleration, {}, known_ranges(count, ranges, factor)};
  sweep.weights.assign(count, 1, effect == Effect::uplift ? 0 : 1);
  for (std::size_t i = 0; i < count; ++i)
    sweep.weights.lows[i] = static_cast<float>(channels.weight(i));
  return sweep;
}

/// In the channels' own units. Spare lanes repeat the last.
SpeedLanes in_lanes(const BridgeSample& bridge, const EffectFloor& floor) {
  const double unit = bridge.load_factor * effect_unit(bridge, floor.effect);
  SpeedLanes lanes{};
  for (std::size_t lane = 0; lane < speed_lanes; ++lane)
    lanes[lane] = static_cast<float>(floor.values[std::min(lane, floor.values.size() - 1)] / unit);
  return lanes;
}

double own_step(const BridgeSample& bridge, double speed_kmh) {
  return level_distance(StepLevels(bridge.sweep_rule()).step_level(bridge.speed(speed_kmh)));
}

/// A whole number of them makes a step of the crawl, so that batches share few tables of forces.
double long_step(const BridgeSample& bridge, double speed_kmh, double longest) {
  const double own = own_step(bridge, speed_kmh);
  const double most = bridge.sweep_rule().longest_distance;
  return std::max(own, most / std::ceil(most / std::clamp(longest, own / 2, most)));
}

/// The work of some crossings in their own steps, over that of one in this step.
double saving_of(const BridgeSample& bridge, std::span<const double> speeds_kmh, double step) {
  double crossings = 0;
  for (const double speed_kmh : speeds_kmh) crossings += step / own_step(bridge, speed_kmh);
  return crossings;
}

}  // namespace

std::vector<std::span<const double>> batches_of(const BridgeSample& bridge,
                                                std::span<const double> speeds_kmh) {
  const auto level_of = [&, levels = StepLevels(bridge.sweep_rule())](double speed_kmh) {
    return -levels.step_level(bridge.speed(speed_kmh));
  };
  std::vector<std::span<const double>> batches;
  for (; !speeds_kmh.empty(); speeds_kmh = speeds_kmh.subspan(batches.back().size())) {
    const auto some = speeds_kmh.first(std::min(speed_lanes, speeds_kmh.size()));
    batches.emplace_back(some.begin(),
                         std::ranges::upper_bound(some, level_of(some[0]), {}, level_of));
  }
  return batches;
}

// The highest speeds go first, since their wide ranges spare the others most.
std::vector<std::vector<Extreme>> ResponseRecovery::examine(const BridgeSample& bridge, int train,
                                                            std::span<const double> speeds_kmh,
                                                            std::span<const Effect> effects,
                                                            Profiles* profiles) {
  std::vector<std::vector<Extreme>> found;
  for (auto batches = batches_of(bridge, speeds_kmh); !batches.empty(); batches.pop_back()) {
    if (is_worth_a_sweep(batches.back().size())) {
      std::ranges::move(sweep(bridge, train, batches.back(), effects, profiles),
                        std::back_inserter(found));
      continue;
    }
    for (const double speed_kmh : batches.back())
      found.push_back(examine(bridge, {bridge.sample, train, speed_kmh}, effects, profiles));
  }
  return found;
}

double ResponseRecovery::likely_floor(const BridgeSample& bridge, Effect effect) {
  constexpr double likely_share = 0.85;
  if (effect == Effect::acceleration || effect == Effect::uplift) return 0;
  const ChannelTable& table = reader(ways_.front(), effect).table();
  const auto at_rest = [&](const std::vector<float>& values) {
    const auto [lows, highs] = host_column_ranges(values, 1);
    return std::max(highs[0], -lows[0]);
  };
  return likely_share * bridge.load_factor * to_si(bridge, effect) *
         std::max(at_rest(table.at_rest.lows), at_rest(table.at_rest.highs));
}

// An effect that stays under its likely floor in any crossing is swept again without, so that floor
// changes no result.
std::vector<std::vector<Extreme>> ResponseRecovery::sweep(const BridgeSample& bridge, int train,
                                                          std::span<const double> speeds_kmh,
                                                          std::span<const Effect> effects,
                                                          Profiles* profiles) {
  const double step = own_step(bridge, speeds_kmh.front());
  std::vector<EffectFloor> floors;
  floors.reserve(effects.size());
  for (const Effect effect : effects)
    floors.push_back({effect, std::vector(speeds_kmh.size(), likely_floor(bridge, effect))});
  auto found = sweep_above(bridge, train, speeds_kmh, floors, step, profiles);
  for (std::size_t i = 0; i < effects.size(); ++i) {
    if (std::ranges::none_of(found, [=](const auto& own) { return own[i].value < 0; })) continue;
    std::ranges::fill(floors[i].values, 0);
    const auto again = sweep_above(bridge, train, speeds_kmh, {&floors[i], 1}, step, profiles);
    for (std::size_t lane = 0; lane < found.size(); ++lane) found[lane][i] = again[lane].front();
  }
  return found;
}

std::vector<std::vector<Extreme>> ResponseRecovery::examine_above(
    const BridgeSample& bridge, int train, std::span<const double> speeds_kmh,
    std::span<const EffectFloor> floors, double longest_step, Profiles* profiles) {
  const double step = long_step(bridge, speeds_kmh.front(), longest_step);
  if (is_worth_a_sweep(std::lround(saving_of(bridge, speeds_kmh, step))))
    return sweep_above(bridge, train, speeds_kmh, floors, step, profiles);
  std::vector<Effect> effects(floors.size());
  std::ranges::transform(floors, effects.begin(), &EffectFloor::effect);
  std::vector<std::vector<Extreme>> found;
  found.reserve(speeds_kmh.size());
  for (const double speed_kmh : speeds_kmh)
    found.push_back(examine(bridge, {bridge.sample, train, speed_kmh}, effects, profiles));
  return found;
}

std::vector<std::vector<Extreme>> ResponseRecovery::sweep_above(const BridgeSample& bridge,
                                                                int train,
                                                                std::span<const double> speeds_kmh,
                                                                std::span<const EffectFloor> floors,
                                                                double step, Profiles* profiles) {
  const auto factor = [&](Effect effect) { return bridge.load_factor * to_si(bridge, effect); };
  const auto ranges_of = [&](Effect effect) -> std::span<Range> {
    if (profiles == nullptr || effect == Effect::uplift || !study_->profiles(effect)) return {};
    (*profiles)[effect].resize(model_->channels_of(effect)->locations.size());
    return (*profiles)[effect];
  };
  std::vector<ChannelSweep> sweeps;
  sweeps.reserve(floors.size());
  for (const EffectFloor& floor : floors) {
    sweeps.push_back(start_sweep(*model_->channels_of(floor.effect), floor.effect,
                                 ranges_of(floor.effect), factor(floor.effect)));
    sweeps.back().peaks = in_lanes(bridge, floor);
  }
  sweep_routes(bridge, speeds_kmh, floors, step, sweeps);

  std::vector<std::vector<Extreme>> found(speeds_kmh.size());
  for (auto own = sweeps.begin(); const EffectFloor& floor : floors) {
    const Effect effect = floor.effect;
    widen(ranges_of(effect), own->known, factor(effect));
    const OutputChannels& channels = *model_->channels_of(effect);
    const SpeedLanes least = in_lanes(bridge, floor);
    for (std::size_t lane = 0; lane < found.size(); ++lane) {
      const auto channel = static_cast<std::size_t>(own->channels[lane]);
      const bool is_under = least[lane] > 0 && own->peaks[lane] == least[lane];
      found[lane].push_back(
          {effect,
           is_under ? -1 : factor(effect) * own->peaks[lane] / channels.weight(channel),
           channels.locations[channel],
           {bridge.sample, train, speeds_kmh[lane]}});
    }
    ++own;
  }
  return found;
}

std::vector<SpeedLanes> ResponseRecovery::sweep_routes(const BridgeSample& bridge,
                                                       std::span<const double> speeds_kmh,
                                                       std::span<const EffectFloor> floors,
                                                       double step,
                                                       std::span<ChannelSweep> sweeps) {
  heed_watch();
  [[maybe_unused]] const NoSubnormals quick;
  std::vector<double> speeds(speeds_kmh.size());
  std::ranges::transform(speeds_kmh, speeds.begin(), [&](double own) { return bridge.speed(own); });
  std::vector<SpeedLanes> swings(model_->modes());
  for (Way& way : ways_) {
    for (std::size_t i = 0; i < floors.size(); ++i)
      sweeps[i].table = &reader(way, floors[i].effect).table();
    const std::vector<SpeedLanes> own =
        host_sweep_channels(recurrence_at(bridge, forces(way, step), step, speeds),
                            way.crawl.displacements, row_map({step}, way.crawl.grid), sweeps);
    for (std::size_t m = 0; m < swings.size(); ++m)
      std::ranges::transform(swings[m], own[m], swings[m].begin(), std::ranges::max);
  }
  return swings;
}

// In steps of theta radians, a mode's crest may fall between two steps, which loses up to
// theta^2 / 8 of its swing. A third more covers what the crossing's own steps may add.
std::vector<double> ResponseRecovery::quick_bounds(const BridgeSample& bridge,
                                                   std::span<const double> speeds_kmh,
                                                   EffectFloor floor) {
  constexpr double max_radians = 1.5;
  constexpr double static_error = 0.003;
  constexpr double usual_error = 0.03;  // by which the floors are lowered
  constexpr double least_saving = 1.5;  // for each crossing
  const double step =
      long_step(bridge, speeds_kmh.front(),
                max_radians * bridge.speed(speeds_kmh.front()) / bridge.highest_frequency());
  std::vector<double> bounds(speeds_kmh.size(), HUGE_VAL);
  const double saving = saving_of(bridge, speeds_kmh, step);
  if (saving < least_saving * static_cast<double>(speeds_kmh.size()) ||
      !is_worth_a_sweep(std::lround(saving)))
    return bounds;
  const OutputChannels& channels = *model_->channels_of(floor.effect);
  for (double& value : floor.values) value *= 1 - usual_error;
  ChannelSweep own = start_sweep(channels, floor.effect, {}, 1);
  own.peaks = in_lanes(bridge, floor);
  const std::vector<SpeedLanes> swings =
      sweep_routes(bridge, speeds_kmh, {&floor, 1}, step, {&own, 1});
  std::vector<double> weights(swings.size());
  for (std::size_t i = 0; i < channels.modal.size(); ++i) {
    double& most = weights[i % weights.size()];
    most = std::max(most, std::abs(channels.modal[i]) * channels.weight(i / weights.size()));
  }
  for (std::size_t lane = 0; lane < bounds.size(); ++lane) {
    double most = (1 + static_error) * own.peaks[lane];
    for (std::size_t m = 0; m < weights.size(); ++m) {
      const double theta = bridge.frequency(m) * step / bridge.speed(speeds_kmh[lane]);
      most += weights[m] * swings[m][lane] * theta * theta / 6;
    }
    bounds[lane] = bridge.load_factor * effect_unit(bridge, floor.effect) * most;
  }
  return bounds;
}

}  // namespace viaduct::bridge
