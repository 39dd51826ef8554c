// From a logger's channels to sensors that can be used, and the faults that they had.
#include "bridge/records/cleaning.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "base/side_by_side.hpp"
#include "bridge/records/bad_readings.hpp"
#include "bridge/records/baseline.hpp"

namespace viaduct::bridge {
namespace {

/// A straight line over this time is near enough to a vibration of 30 Hz.
constexpr double longest_interpolated_s = 0.0051;
/// The code's low-pass filter rings for about this long.
constexpr double ringing_s = 0.1;
constexpr std::size_t most_listed = 10;

/// What was found in one channel.
struct Findings {
  std::vector<ReadingRange> spikes, clipped, gaps;
  float clipped_at = 0;  ///< the least distance from the baseline
  RemovedBaseline baseline;
  bool is_dead = false;
};

/// In order, with those that are within `apart` of each other made one.
std::vector<ReadingRange> joined(std::vector<ReadingRange> stretches, std::size_t apart) {
  std::ranges::sort(stretches, {}, &ReadingRange::begin);
  std::vector<ReadingRange> all;
  for (const ReadingRange& stretch : stretches) {
    if (all.empty() || stretch.begin > all.back().end + apart) all.push_back(stretch);
    all.back().end = std::max(all.back().end, stretch.end);
  }
  return all;
}

/// It is empty or constant, or only rises or falls.
bool shows_no_vibration(std::span<const float> values) {
  std::size_t turns = 0;
  float last_step = 0;
  for (std::size_t i = 1; i < values.size() && turns < 3; ++i) {
    const float step = values[i] - values[i - 1];
    if (!(std::abs(step) > 0)) continue;
    if (step * last_step < 0) ++turns;
    last_step = step;
  }
  return turns < 3;
}

Findings clean_sensor(Sensor& sensor, double rate_hz) {
  const std::span<float> values = sensor.values;
  Findings found;
  const StepSizes steps = step_sizes(values);
  sensor.resolution = steps.least;
  found.spikes = remove_spikes(values, steps.mean);
  found.is_dead = shows_no_vibration(values);
  if (found.is_dead) return found;
  found.clipped = find_clipping(values, steps.least);
  blank_held_values(values, found.clipped, steps.least);
  found.gaps = find_gaps(values);

  std::vector<ReadingRange> unusable = found.clipped;
  for (const ReadingRange& gap : found.gaps) {
    const bool is_short = static_cast<double>(gap.size()) <= longest_interpolated_s * rate_hz;
    if (!is_short || !interpolate_gap(values, gap)) unusable.push_back(gap);
  }
  const auto ringing = static_cast<std::size_t>(ringing_s * rate_hz);
  for (ReadingRange& stretch : unusable) {
    stretch = {stretch.begin - std::min(stretch.begin, ringing),
               std::min(stretch.end + ringing, values.size())};
  }
  sensor.unusable = joined(std::move(unusable), 0);
  found.baseline = remove_baseline(values, rate_hz);
  if (!found.clipped.empty()) found.clipped_at = std::abs(values[found.clipped[0].begin]);
  return found;
}

/// One fault for each of the first stretches, and one for all the rest. `what` follows the sensor.
void list_faults(Record& record, const std::string& kind, const std::string& sensor,
                 std::span<const ReadingRange> stretches, std::string_view what) {
  for (std::size_t i = 0; i < std::min(stretches.size(), most_listed); ++i) {
    const std::size_t count = i + 1 < most_listed ? 1 : stretches.size() - i;
    const double from = record.time_s(stretches[i].begin);
    const double to = record.time_s(stretches[i + count - 1].end);
    const std::string when =
        count > 1 ? fmt::format("{} more times from {:.3f} s to {:.3f} s", count, from, to)
        : stretches[i].size() == 1 ? fmt::format("at {:.3f} s", from)
                                   : fmt::format("from {:.3f} s to {:.3f} s", from, to);
    record.faults.push_back(
        {kind, sensor, from, to,
         fmt::format("{} {} {}", sensor.empty() ? "every sensor" : quote(sensor), what, when)});
  }
}

void note_dead(Record& record, const std::string& sensor, std::string_view sign) {
  record.faults.push_back(
      {"dead", sensor, 0, record.time_s(record.size()),
       fmt::format("{} is dead, and was left out: it {}", quote(sensor), sign)});
}

void note_findings(Record& record, const std::string& sensor, const Findings& found) {
  if (found.is_dead) return note_dead(record, sensor, "shows no vibration");
  list_faults(record, "gap", sensor, found.gaps, "has a gap");
  list_faults(record, "clipping", sensor,
              joined(found.clipped, static_cast<std::size_t>(2 * record.rate_hz)),
              fmt::format("is clipped at {:.3g} m/s²", found.clipped_at));
  list_faults(record, "spike", sensor, found.spikes, "had a spike, which was removed,");
  const auto [drift, quiet_rms, peak] = found.baseline;
  // Clipping on one side shifts the mean.
  if (drift < 3 * quiet_rms || drift < (found.clipped.empty() ? 0.01 : 0.1) * peak) return;
  record.faults.push_back(
      {"drift", sensor, 0, record.time_s(record.size()),
       fmt::format("{} had a drift of {:.2g} m/s², which was removed", quote(sensor), drift)});
}

/// Takes out of each live channel's gaps those that all have.
std::vector<ReadingRange> take_common_gaps(std::span<Findings> findings) {
  const auto before = [](const ReadingRange& a, const ReadingRange& b) {
    return std::pair(a.begin, a.end) < std::pair(b.begin, b.end);
  };
  std::optional<std::vector<ReadingRange>> common;
  for (const Findings& found : findings) {
    if (found.is_dead) continue;
    if (!common) common = found.gaps;
    std::erase_if(*common, [&](const ReadingRange& gap) {
      return !std::ranges::binary_search(found.gaps, gap, before);
    });
  }
  if (!common || findings.size() == 1) return {};
  for (Findings& found : findings)
    std::erase_if(found.gaps, [&](const ReadingRange& gap) {
      return std::ranges::binary_search(*common, gap, before);
    });
  return *common;
}

void remove_sensor(Record& record, std::size_t sensor) {
  record.sensors.erase(record.sensors.begin() + sensor);
  for (MeasuredPassage& passage : record.passages) {
    passage.peaks.erase(passage.peaks.begin() + sensor);
    passage.is_lower_bound.erase(passage.is_lower_bound.begin() + sensor);
  }
}

double mean_square(std::span<const float> values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return sum / static_cast<double>(values.size());
}

/// Its loudest second of the passage is like its quiet ones.
bool is_steady(std::span<const float> values, std::size_t second) {
  std::vector<double> powers;
  for (; values.size() >= second; values = values.subspan(second))
    powers.push_back(mean_square(values.first(second)));
  std::ranges::sort(powers);
  return powers.size() > 3 && powers.back() < 3 * powers[powers.size() / 4];
}

}  // namespace

void clean(Record& record, int threads) {
  std::vector<Findings> findings(record.sensors.size());
  side_by_side(findings.size(), threads, [&](std::size_t i, int /*thread*/) {
    findings[i] = clean_sensor(record.sensors[i], record.rate_hz);
  });
  list_faults(record, "gap", "", take_common_gaps(findings), "has a gap");
  for (std::size_t i = 0; i < findings.size(); ++i)
    note_findings(record, record.sensors[i].name, findings[i]);
  for (std::size_t i = findings.size(); i-- > 0;) {
    if (findings[i].is_dead) remove_sensor(record, i);
  }
}

void remove_deaf_sensors(Record& record) {
  const auto second = static_cast<std::size_t>(record.rate_hz);
  for (std::size_t i = record.sensors.size(); i-- > 0 && !record.passages.empty();) {
    const auto misses = [&](const MeasuredPassage& passage) {
      return passage.peaks[i] < 0.1 * std::ranges::max(passage.peaks) &&
             is_steady(record.sensors[i].during(passage.stretch), second);
    };
    if (!std::ranges::all_of(record.passages, misses)) continue;
    note_dead(record, record.sensors[i].name, "shows only noise while trains pass");
    remove_sensor(record, i);
  }
}

}  // namespace viaduct::bridge
