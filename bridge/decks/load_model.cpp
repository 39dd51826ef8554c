// Load Models 71, SW/0 and SW/2, placed where they do the most.
#include "bridge/decks/load_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>

#include "bridge/decks/mesh.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

constexpr double places_per_half_wave = 32;

/// A size of each sign, as in `Extremes`.
using BothSigns = double __attribute__((vector_size(2 * sizeof(double))));

BothSigns larger(BothSigns a, BothSigns b) { return a > b ? a : b; }
BothSigns adverse(double value) { return larger(BothSigns{value, -value}, BothSigns{}); }

/// The load moves along a grid through `anchor`, where the line may have a peak or a jump.
void slide_lm71(const Curves& lines, std::size_t line, double anchor, double longest_step,
                Extremes& extremes) {
  using Load = LoadModel71;
  constexpr double position_tolerance = 1e-7;
  const int half = pieces(Load::spacing / 2, longest_step);  // steps in half a spacing
  const double step = Load::spacing / 2 / half;
  const int window = 2 * Load::axles * half;
  const int first = static_cast<int>(std::floor((lines.start() - anchor) / step));
  const int count = static_cast<int>(std::ceil((lines.end() - anchor) / step)) - first + 1;

  const std::vector<double> at_steps =
      lines.values_along(line, anchor + first * step + position_tolerance, step, count);
  const std::vector<double> between =
      lines.values_along(line, anchor + (first + 0.5) * step, step, count);
  std::vector<BothSigns> heights(count + 2 * window);
  std::vector<BothSigns> areas(heights.size() + 1);
  BothSigns area{};
  for (int i = 0; i < count; ++i) {
    heights[window + i] = adverse(at_steps[i]);
    areas[window + i + 1] = area += step * adverse(between[i]);
  }
  std::fill(areas.end() - window, areas.end(), area);
  BothSigns& at_anchor = heights[window - first];
  at_anchor = larger(at_anchor, adverse(lines.value(line, anchor - position_tolerance)));
  BothSigns most{extremes[0], extremes[1]};
  for (int i = 0; i < count + window; ++i) {
    BothSigns effect = Load::spread_load * (area - areas[i + window] + areas[i]);
    for (int axle = 0; axle < Load::axles; ++axle)
      effect += Load::axle_load * heights[i + (2 * axle + 1) * half];
    most = larger(most, effect);
  }
  extremes = {most[0], most[1]};
}

/// Each length's effect is the difference of the line's integral at its two ends.
void slide_sw(LoadModelSw model, const Curves& lines, std::size_t line, Extremes& extremes) {
  constexpr double step = 0.1;  // of which both lengths are multiples
  const auto length = std::lround(model.length / step);
  const auto pitch = std::lround((model.length + model.gap) / step);
  const int count = pieces(lines.end() - lines.start(), step);
  std::vector<double> areas{0};
  for (const double value : lines.values_along(line, lines.start() + step / 2, step, count))
    areas.push_back(areas.back() + step * value);
  const auto under = [&](long front) {
    return areas[std::clamp<long>(front, 0, count)] -
           areas[std::clamp<long>(front - length, 0, count)];
  };
  for (long front = 0; front < count + pitch + length; ++front) {
    const double effect = model.load * (under(front) + under(front - pitch));
    extremes = {std::max(extremes[0], effect), std::max(extremes[1], -effect)};
  }
}

/// At one output channel, with the load on one track. Each sign of `with_sw0` is at least LM71's.
struct OnTrack {
  Extremes lm71{}, with_sw0{}, sw2{};
};

OnTrack on_track(const OutputChannels& channels, std::size_t line, const Track& track,
                 const InfluenceLines& influence, double step, LoadModels loads) {
  const double x = channels.locations[line].x;
  std::vector<double> anchors = track.passing(x, channels.kinks);
  if (track.ends_move) std::ranges::copy(track.corners(), std::back_inserter(anchors));
  if (anchors.empty()) anchors = {x};
  OnTrack found;
  for (const Curves& lines : influence.as_loaded()) {
    for (const double anchor : anchors)
      slide_lm71(lines, line, std::clamp(anchor, lines.start(), lines.end()), step, found.lm71);
    if (loads.has_sw0) slide_sw(sw0, lines, line, found.with_sw0);
    if (loads.sw2_factor > 0)
      slide_sw({loads.sw2_factor * sw2.load, sw2.length, sw2.gap}, lines, line, found.sw2);
  }
  std::ranges::transform(found.with_sw0, found.lm71, found.with_sw0.begin(), std::ranges::max);
  return found;
}

Range range_of(const Extremes& both) {
  return {static_cast<float>(-both[1]), static_cast<float>(both[0])};
}

/// The same on all tracks, and the most that any one of them gives.
struct OnAllTracks {
  Extremes alone{}, lm71{}, with_sw0{}, sw2{-HUGE_VAL, -HUGE_VAL};

  /// SW/2 stands on one track only, and LM71 or SW/0 on any other (EN 1991-2, table 6.11).
  void add(const OnTrack& track) {
    for (const std::size_t sign : {0, 1}) {
      alone[sign] = std::max(alone[sign], track.with_sw0[sign]);
      sw2[sign] = std::max(sw2[sign] + track.with_sw0[sign], with_sw0[sign] + track.sw2[sign]);
      lm71[sign] += track.lm71[sign];
      with_sw0[sign] += track.with_sw0[sign];
    }
  }
};

/// From the largest effect of any load model, of LM71 or SW/0, and of LM71 alone.
Traffic governing_of(double of_any, double with_sw0, double lm71) {
  if (of_any > with_sw0) return Traffic::sw2;
  return of_any > lm71 ? Traffic::sw0 : Traffic::lm71;
}

}  // namespace

// The locations with the highest bounds go first, and so spare the others. With all tracks loaded,
// one side of a symmetric deck stands for both.
StaticExtreme under_load_models(const ModalModel& model, const OutputChannels& channels,
                                std::span<const InfluenceLines> influences, LoadModels loads,
                                bool everywhere) {
  everywhere = everywhere || loads.sw2_factor > 0;  // which has no bounds
  constexpr double next_to_nothing = 1e-9;
  constexpr double margin = 1.02;  // for the sums that stand for integrals
  const bool of_pull = channels.effect == Effect::uplift;
  const auto size_of = [&](const Extremes& both) {
    return of_pull ? both[1] : std::ranges::max(both);
  };
  const auto severity = [&](const Extremes& both, std::size_t line) {
    return (size_of(both) + (of_pull ? next_to_nothing : 0)) * channels.weight(line);
  };
  const std::size_t lines = channels.locations.size();
  const std::vector<Extremes> bounds =
      everywhere ? std::vector<Extremes>(lines)
                 : load_model_bounds(influences, loads.has_sw0, model.resolution.half_wave);
  std::vector<std::size_t> order(lines);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t line) {
    return everywhere ? 0 : severity(bounds[line], line);
  });

  if (!everywhere && std::ranges::any_of(model.symmetries, &Mirror::of_sides))
    std::erase_if(order, [&](std::size_t line) { return channels.locations[line].offset > 0; });

  const double step = model.resolution.half_wave / places_per_half_wave;
  StaticExtreme most{.location = {}, .ranges = std::vector<StaticRanges>(everywhere ? lines : 0)};
  double worst = -1;
  for (const std::size_t line : order) {
    if (!everywhere && margin * severity(bounds[line], line) < worst) break;
    OnAllTracks all;
    for (auto influence = influences.begin(); const Track& track : model.tracks)
      all.add(on_track(channels, line, track, *influence++, step, loads));
    if (everywhere) {
      most.on_one_track = std::max(most.on_one_track, std::ranges::max(all.alone));
      most.ranges[line] = {range_of(all.alone), range_of(all.lm71), range_of(all.with_sw0),
                           range_of(all.sw2)};
    }
    const Extremes together{std::max(all.with_sw0[0], all.sw2[0]),
                            std::max(all.with_sw0[1], all.sw2[1])};
    if (severity(together, line) <= worst) continue;
    worst = severity(together, line);
    most.on_all_tracks = size_of(together);
    most.location = channels.locations[line];
    most.traffic = governing_of(most.on_all_tracks, size_of(all.with_sw0), size_of(all.lm71));
  }
  return most;
}

}  // namespace viaduct::bridge
