// The peak accelerations of measured passages.
#include "bridge/records/peaks.hpp"

#include <algorithm>
#include <cmath>

#include "base/side_by_side.hpp"
#include "bridge/records/filters.hpp"

namespace viaduct::bridge {
namespace {

/// The top of a crest lies between the readings, on the parabola through three of them.
double highest_crest(std::span<const float> values) {
  double peak = std::max(std::abs(values.front()), std::abs(values.back()));
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    if (std::abs(values[i]) < 0.8 * peak) continue;
    const double rise = values[i] - values[i - 1];
    const double fall = values[i] - values[i + 1];
    const double beyond = rise * fall > 0 ? (rise - fall) * (rise - fall) / (8 * (rise + fall)) : 0;
    peak = std::max(peak, std::abs(values[i] + beyond));
  }
  return peak;
}

}  // namespace

void measure_peaks(Record& record, double low_pass_hz, int threads) {
  record.low_pass_hz = low_pass_hz;
  side_by_side(record.passages.size(), threads, [&](std::size_t i, int /*thread*/) {
    MeasuredPassage& passage = record.passages[i];
    passage.peaks.clear();
    passage.is_lower_bound.clear();
    std::vector<float> values;
    for (const Sensor& sensor : record.sensors) {
      values.assign(sensor.values.begin() + passage.stretch.begin,
                    sensor.values.begin() + passage.stretch.end);
      low_pass(values, record.rate_hz, low_pass_hz);
      passage.peaks.push_back(highest_crest(values));
      passage.is_lower_bound.push_back(!sensor.is_usable(passage.stretch));
    }
  });
}

}  // namespace viaduct::bridge
