// Examines crossings of constant loads in batches, one in each vector lane.
#include <algorithm>
#include <iterator>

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

void ResponseRecovery::sweep(const BridgeSample& bridge, std::span<const double> speeds_kmh,
                             std::span<const Effect> effects, std::span<ChannelSweep> sweeps) {
  [[maybe_unused]] const NoSubnormals quick;
  std::vector<double> speeds(speeds_kmh.size());
  std::ranges::transform(speeds_kmh, speeds.begin(), [&](double own) { return bridge.speed(own); });
  const int step_level = StepLevels(bridge.sweep_rule()).step_level(speeds.front());
  const Grid grid{level_distance(step_level)};
  for (Way& way : ways_) {
    for (std::size_t i = 0; i < effects.size(); ++i)
      sweeps[i].table = &reader(way, effects[i]).table();
    host_sweep_channels(recurrence_at(bridge, forces(way, step_level), grid.step, speeds),
                        way.crawl.displacements, row_map(grid, way.crawl.grid), sweeps);
  }
}

// Where all values are wanted, most of the static one is the floor. An effect that stays on it in
// any crossing is swept again without, so that floor changes no result.
std::vector<std::vector<Extreme>> ResponseRecovery::sweep(const BridgeSample& bridge, int train,
                                                          std::span<const double> speeds_kmh,
                                                          std::span<const Effect> effects,
                                                          Profiles* profiles,
                                                          std::optional<double> floor) {
  constexpr float likely_share = 0.9F;
  const auto factor = [&](Effect effect) { return bridge.load_factor * to_si(bridge, effect); };
  const auto ranges_of = [&](Effect effect) -> std::span<Range> {
    if (profiles == nullptr || effect == Effect::uplift || !study_->profiles(effect)) return {};
    (*profiles)[effect].resize(model_->channels_of(effect)->locations.size());
    return (*profiles)[effect];
  };
  std::vector<ChannelSweep> sweeps;
  std::vector<float> floors;
  for (const Effect effect : effects) {
    float least = 0;
    if (floor) {
      least = static_cast<float>(*floor / (bridge.load_factor * effect_unit(bridge, effect)));
    } else if (effect != Effect::acceleration && effect != Effect::uplift) {
      least = likely_share * largest_size(static_ranges(effect));
    }
    sweeps.push_back(
        start_sweep(*model_->channels_of(effect), effect, ranges_of(effect), factor(effect)));
    sweeps.back().peaks.fill(floors.emplace_back(least));
  }
  sweep(bridge, speeds_kmh, effects, sweeps);

  std::vector<std::vector<Extreme>> found(speeds_kmh.size());
  for (std::size_t i = 0; const Effect effect : effects) {
    ChannelSweep& own = sweeps[i];
    if (!floor && floors[i] > 0 && std::ranges::min(own.peaks) == floors[i]) {
      own.peaks = {};
      sweep(bridge, speeds_kmh, {&effect, 1}, {&own, 1});
    }
    widen(ranges_of(effect), own.known, factor(effect));
    const OutputChannels& channels = *model_->channels_of(effect);
    for (std::size_t lane = 0; lane < found.size(); ++lane) {
      const auto channel = static_cast<std::size_t>(own.channels[lane]);
      found[lane].push_back({effect,
                             factor(effect) * own.peaks[lane] / channels.weight(channel),
                             channels.locations[channel],
                             {bridge.sample, train, speeds_kmh[lane]}});
    }
    ++i;
  }
  return found;
}

}  // namespace viaduct::bridge
