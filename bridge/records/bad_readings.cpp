// The readings of one channel that cannot be true. A coarse converter repeats values and makes
// steps in a sound signal too, so each test allows for the converter's resolution.
#include "bridge/records/bad_readings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace viaduct::bridge {
namespace {

using Readings = std::span<const float>;

constexpr float no_step = std::numeric_limits<float>::infinity();
/// Fewer wild readings than this are a spike.
constexpr std::size_t shortest_held = 10;

/// The readings from this jump to one back, if no other step near them is nearly as large.
std::optional<ReadingRange> spike_at(Readings values, std::size_t begin) {
  constexpr std::size_t reach = 16;
  constexpr float prominence = 5;
  const auto step_to = [&](std::size_t i) { return values[i] - values[i - 1]; };
  const float jump = step_to(begin);
  const auto is_large = [&](std::size_t i) {
    return std::abs(step_to(i)) * prominence >= std::abs(jump);
  };
  for (std::size_t i = begin - 1; i > 0 && i + reach >= begin; --i) {
    if (is_large(i)) return std::nullopt;
  }
  std::size_t end = begin + 1;
  while (end < values.size() && end + 1 < begin + shortest_held && !is_large(end)) ++end;
  if (end == values.size() || !(std::abs(step_to(end) + jump) < std::abs(jump) / 2))
    return std::nullopt;
  for (std::size_t i = end + 1; i < std::min(end + reach, values.size()); ++i) {
    if (is_large(i)) return std::nullopt;
  }
  return ReadingRange{begin, end};
}

template <class Holds>
std::vector<ReadingRange> runs_where(Readings values, const Holds& holds) {
  std::vector<ReadingRange> runs;
  for (auto at = values.begin(); (at = std::find_if(at, values.end(), holds)) != values.end();) {
    const auto end = std::find_if_not(at, values.end(), holds);
    runs.push_back({static_cast<std::size_t>(at - values.begin()),
                    static_cast<std::size_t>(end - values.begin())});
    at = end;
  }
  return runs;
}

/// Whether far more readings are at the extreme than just below it. Those of a smooth peak, or of a
/// steady sine, are as many on the next levels.
bool is_cut_off(Readings values, std::span<const ReadingRange> tops, float range,
                float resolution) {
  const std::size_t longest = std::ranges::max(tops, {}, &ReadingRange::size).size();
  if (std::max(longest, tops.size()) < 3 || range < 20 * resolution) return false;
  const float extreme = values[tops[0].begin];
  std::vector<float> depths;
  for (const float value : values) {
    if (std::abs(value - extreme) < range / 4) depths.push_back(std::abs(value - extreme));
  }
  std::ranges::sort(depths);
  const auto below = std::ranges::upper_bound(depths, 0.0F);
  if (below == depths.end()) return longest >= 3;
  // Numbers with a few digits are coarser at the peak than near 0.
  const float step = step_sizes(depths).least;
  // Readings that are apart in time share a level by chance more easily than neighbours do.
  const float reach = (longest >= 3 ? 5.5F : 40.5F) * step;
  const auto near = std::ranges::upper_bound(depths, std::max(reach, *below));
  return below - depths.begin() > 2 * (near - below) + 1;
}

/// The chance that a reading is within a step of the one before it, by Laplace's rule.
double chance_of_repeat(Readings values, float resolution) {
  const float near = std::max(1.5F * resolution, 1e-12F);  // a simulated decay ends in zeros
  double repeats = 1;
  for (std::size_t i = 1; i < values.size(); ++i)
    repeats += std::abs(values[i] - values[i - 1]) < near ? 1 : 0;
  return repeats / static_cast<double>(values.size() + 1);
}

/// A simulation starts at rest, with exact zeros. A rounded crest has the same level on both sides.
bool is_held(Readings values, ReadingRange run, float resolution) {
  constexpr std::size_t reach = 64;
  if (run.begin == 0 && values[0] == 0) return false;
  if (run.begin > 0 && run.end < values.size() && values[run.begin - 1] == values[run.end])
    return false;
  // A decay may sink below the converter's step within a few cycles.
  const Readings last = values.first(run.begin).last(std::min<std::size_t>(run.begin, 4));
  const auto is_far = [&](float value) {
    return std::abs(value - values[run.begin]) > 2.5F * resolution;
  };
  if (!last.empty() && std::ranges::none_of(last, is_far)) return false;
  double chance = 0;
  for (const Readings side :
       {values.first(run.begin).last(std::min(run.begin, reach)),
        values.subspan(run.end).first(std::min(values.size() - run.end, reach))}) {
    if (side.size() > 1) chance = std::max(chance, chance_of_repeat(side, resolution));
  }
  return chance < 0.7 && std::pow(chance, static_cast<double>(run.size() - 1)) < 1e-16;
}

}  // namespace

StepSizes step_sizes(std::span<const float> values) {
  float least = no_step;
  double sum = 0;
  std::size_t count = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const float step = std::abs(values[i] - values[i - 1]);
    if (!(step > 0)) continue;
    least = std::min(least, step);
    sum += step;
    ++count;
  }
  if (count == 0) return {};
  return {least, static_cast<float>(sum / static_cast<double>(count))};
}

std::vector<ReadingRange> remove_spikes(std::span<float> values, float mean_step) {
  std::vector<ReadingRange> spikes;
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    const bool is_jump = std::abs(values[i] - values[i - 1]) > 10 * mean_step;
    const auto spike = is_jump ? spike_at(values, i) : std::nullopt;
    if (spike && interpolate_gap(values, *spike)) spikes.push_back(*spike);
  }
  return spikes;
}

std::vector<ReadingRange> find_clipping(std::span<const float> values, float resolution) {
  float lowest = no_step;
  float highest = -no_step;
  for (const float value : values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  std::vector<ReadingRange> clipped;
  if (!(lowest < highest)) return clipped;
  for (const float extreme : {lowest, highest}) {
    // Zero is the extreme of a channel with an offset, if the logger writes it for a lost reading.
    if (extreme == 0) continue;
    const auto tops = runs_where(values, [=](float value) { return value == extreme; });
    if (is_cut_off(values, tops, highest - lowest, resolution))
      clipped.insert(clipped.end(), tops.begin(), tops.end());
  }
  std::ranges::sort(clipped, {}, &ReadingRange::begin);
  return clipped;
}

void blank_held_values(std::span<float> values, std::span<const ReadingRange> clipped,
                       float resolution) {
  std::vector<ReadingRange> held;
  for (ReadingRange run; run.begin < values.size(); run.begin = run.end) {
    run.end = run.begin + 1;
    while (run.end < values.size() && values[run.end] == values[run.begin]) ++run.end;
    if (run.size() >= shortest_held && is_held(values, run, resolution) &&
        !std::ranges::binary_search(clipped, run.begin, {}, &ReadingRange::begin))
      held.push_back(run);
  }
  for (const ReadingRange& run : held)
    std::ranges::fill(values.subspan(run.begin, run.size()), NAN);
}

std::vector<ReadingRange> find_gaps(std::span<const float> values) {
  return runs_where(values, [](float value) { return std::isnan(value); });
}

bool interpolate_gap(std::span<float> values, ReadingRange gap) {
  if (gap.begin == 0 || gap.end == values.size()) return false;
  const float before = values[gap.begin - 1];
  const float step = (values[gap.end] - before) / static_cast<float>(gap.size() + 1);
  for (std::size_t i = 0; i < gap.size(); ++i)
    values[gap.begin + i] = before + step * static_cast<float>(i + 1);
  return true;
}

}  // namespace viaduct::bridge
