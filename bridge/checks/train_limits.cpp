// What each train alone may do on a bridge.
#include "bridge/checks/train_limits.hpp"

#include <algorithm>

namespace viaduct::bridge {
namespace {

/// No driver holds a speed within a narrower window.
constexpr double narrowest_window_kmh = 5;

}  // namespace

void AccelerationCurve::raise(SpeedBand band, float peak) {
  peaks.resize(steps);
  const auto step_of = [&](double speed_kmh) {
    const double share =
        (speed_kmh - speeds.from_kmh) / std::max(speeds.to_kmh - speeds.from_kmh, 1e-9);
    return static_cast<std::size_t>(std::clamp(steps * share, 0.0, steps - 1.0));
  };
  for (std::size_t step = step_of(band.from_kmh); step <= step_of(band.to_kmh); ++step)
    peaks[step] = std::max(peaks[step], peak);
}

void TrainLimit::add_failing(SpeedBand band) {
  std::erase_if(failing, [&](SpeedBand other) {
    if (other.from_kmh >= band.to_kmh + narrowest_window_kmh ||
        other.to_kmh <= band.from_kmh - narrowest_window_kmh)
      return false;
    band = {std::min(band.from_kmh, other.from_kmh), std::max(band.to_kmh, other.to_kmh)};
    return true;
  });
  failing.insert(std::ranges::upper_bound(failing, band.from_kmh, {}, &SpeedBand::from_kmh), band);
}

std::vector<SpeedBand> TrainLimit::windows(double highest_kmh) const {
  std::vector<SpeedBand> gaps;
  for (std::size_t i = 0; i < failing.size(); ++i) {
    const double end =
        std::min(i + 1 < failing.size() ? failing[i + 1].from_kmh : HUGE_VAL, highest_kmh);
    if (end >= failing[i].to_kmh + narrowest_window_kmh) gaps.push_back({failing[i].to_kmh, end});
  }
  return gaps;
}

void TrainLimit::merge(const TrainLimit& other) {
  if (other.passing_kmh < passing_kmh) {
    passing_kmh = other.passing_kmh;
    rule = other.rule;
    is_by_probability = other.is_by_probability;
  }
  for (const SpeedBand band : other.failing) add_failing(band);
  studied_kmh = std::min(studied_kmh, other.studied_kmh);
  if (curve.peaks.empty()) curve = other.curve;
  if (curve.speeds == other.curve.speeds)
    std::ranges::transform(curve.peaks, other.curve.peaks, curve.peaks.begin(), std::ranges::max);
}

void merge(const std::vector<TrainLimit>& others, std::vector<TrainLimit>& limits) {
  for (const TrainLimit& other : others) {
    const auto known = std::ranges::find(limits, other.train, &TrainLimit::train);
    known == limits.end() ? limits.push_back(other) : known->merge(other);
  }
}

}  // namespace viaduct::bridge
