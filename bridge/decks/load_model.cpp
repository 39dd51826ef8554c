// Load Models 71 and SW/0, placed where they do the most.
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
void slide_sw0(const Curves& lines, std::size_t line, Extremes& extremes) {
  using Load = LoadModelSw0;
  constexpr double step = 0.1;  // of which both lengths are multiples
  const auto length = std::lround(Load::length / step);
  const auto pitch = std::lround((Load::length + Load::gap) / step);
  const int count = pieces(lines.end() - lines.start(), step);
  std::vector<double> areas{0};
  for (const double value : lines.values_along(line, lines.start() + step / 2, step, count))
    areas.push_back(areas.back() + step * value);
  const auto under = [&](long front) {
    return areas[std::clamp<long>(front, 0, count)] -
           areas[std::clamp<long>(front - length, 0, count)];
  };
  for (long front = 0; front < count + pitch + length; ++front) {
    const double effect = Load::load * (under(front) + under(front - pitch));
    extremes = {std::max(extremes[0], effect), std::max(extremes[1], -effect)};
  }
}

/// At one output channel, with the load on one track.
Extremes on_track(const OutputChannels& channels, std::size_t line, const Track& track,
                  const InfluenceLines& influence, double step, bool is_continuous) {
  const double x = channels.locations[line].x;
  std::vector<double> anchors = track.passing(x, channels.kinks);
  if (track.ends_move) std::ranges::copy(track.corners(), std::back_inserter(anchors));
  if (anchors.empty()) anchors = {x};
  Extremes extremes{};
  for (const Curves& lines : influence.as_loaded()) {
    for (const double anchor : anchors)
      slide_lm71(lines, line, std::clamp(anchor, lines.start(), lines.end()), step, extremes);
    if (is_continuous) slide_sw0(lines, line, extremes);
  }
  return extremes;
}

}  // namespace

// The locations with the highest bounds go first, and so spare the others. With all tracks loaded,
// one side of a symmetric deck stands for both.
StaticExtreme under_load_models(const ModalModel& model, const OutputChannels& channels,
                                std::span<const InfluenceLines> influences, bool is_continuous,
                                bool everywhere) {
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
                 : load_model_bounds(influences, is_continuous, model.resolution.half_wave);
  std::vector<std::size_t> order(lines);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t line) {
    return everywhere ? 0 : severity(bounds[line], line);
  });

  if (!everywhere && std::ranges::any_of(model.symmetries, &Mirror::of_sides))
    std::erase_if(order, [&](std::size_t line) { return channels.locations[line].offset > 0; });

  const double step = model.resolution.half_wave / places_per_half_wave;
  StaticExtreme most{.location = {}, .ranges = std::vector<Range>(everywhere ? lines : 0)};
  double worst = -1;
  for (const std::size_t line : order) {
    if (!everywhere && margin * severity(bounds[line], line) < worst) break;
    Extremes together{};
    for (auto influence = influences.begin(); const Track& track : model.tracks) {
      const Extremes alone = on_track(channels, line, track, *influence++, step, is_continuous);
      together = {together[0] + alone[0], together[1] + alone[1]};
      if (!everywhere) continue;
      most.on_one_track = std::max({most.on_one_track, alone[0], alone[1]});
      most.ranges[line].widen({static_cast<float>(-alone[1]), static_cast<float>(alone[0])});
    }
    if (severity(together, line) <= worst) continue;
    worst = severity(together, line);
    most.on_all_tracks = size_of(together);
    most.location = channels.locations[line];
  }
  return most;
}

}  // namespace viaduct::bridge
