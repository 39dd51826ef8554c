// Where a train arrives while the bridge still rings from the one before.
//
// The amplitude cannot tell, since it also falls and rises under one train. But a free decay has
// only a few frequencies, while each axle that enters or leaves excites all. So the median of a
// short spectrum is high just while a train is on the bridge.
#include "bridge/records/train_arrivals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

#include "base/numerics.hpp"
#include "bridge/records/filters.hpp"
#include "bridge/records/power_spectrum.hpp"

namespace viaduct::bridge {
namespace {

constexpr double window_s = 2, lowest_line_hz = 1, highest_line_hz = 20;
/// In power, between a bridge under a train and one without.
constexpr double contrast = 20;

/// Blackman and Harris's, whose side lobes are 92 dB down.
std::vector<float> low_leakage_window(std::size_t size) {
  std::vector<float> window(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double angle = two_pi * static_cast<double>(i) / static_cast<double>(size);
    window[i] = static_cast<float>(0.35875 - 0.48829 * std::cos(angle) +
                                   0.14128 * std::cos(2 * angle) - 0.01168 * std::cos(3 * angle));
  }
  return window;
}

/// The median power of a window's spectrum, summed over the sensors.
struct BroadbandLevel {
  std::size_t centre = 0;
  double power = 0;
  double total = 0;  ///< of all its lines
};

/// Windows with a gap are left out, since its edges also have all frequencies.
std::vector<BroadbandLevel> broadband_levels(std::span<const Sensor* const> sensors,
                                             ReadingRange stretch, double rate_hz) {
  const auto factor = static_cast<std::size_t>(std::max(1.0, rate_hz / (3.5 * highest_line_hz)));
  const double rate = rate_hz / static_cast<double>(factor);
  const std::vector<float> window = low_leakage_window(static_cast<std::size_t>(window_s * rate));
  const std::size_t hop = window.size() / 10;
  const std::size_t size = std::bit_ceil(window.size());
  const PowerSpectrum spectrum(size);
  const auto line_at = [&](double hz) {
    return std::lround(std::min(hz / rate, 0.45) * static_cast<double>(size));
  };

  std::vector<BroadbandLevel> levels;
  std::vector<float> piece(window.size());
  for (const Sensor* sensor : sensors) {
    const std::vector<float> values = decimated(sensor->during(stretch), factor);
    // A decay that sinks below the converter's step loses even its rounding noise.
    const double rounding = std::pow(sensor->resolution, 2) / 12 / static_cast<double>(factor) *
                            std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
    for (std::size_t at = 0; at + window.size() <= values.size(); at += hop) {
      const ReadingRange own{stretch.begin + at * factor,
                             stretch.begin + (at + window.size()) * factor};
      if (sensor == sensors.front()) levels.push_back({own.begin + own.size() / 2});
      std::ranges::transform(window, std::span(values).subspan(at), piece.begin(),
                             std::multiplies());
      std::vector<double> powers = spectrum.of(piece);
      const std::span band(powers.begin() + line_at(lowest_line_hz),
                           powers.begin() + line_at(highest_line_hz));
      std::ranges::nth_element(band, band.begin() + std::ssize(band) / 2);
      levels[at / hop].total += std::accumulate(band.begin(), band.end(), 0.0);
      levels[at / hop].power +=
          sensor->has_gap(own) ? NAN : std::max(band[band.size() / 2], rounding);
    }
  }
  std::erase_if(levels, [](const BroadbandLevel& level) { return std::isnan(level.power); });
  return levels;
}

/// Whether a train has come and gone in these levels. Its regular coaches may excite much less than
/// its two ends do, so a short burst and a lull are only its front.
bool has_left(std::span<const BroadbandLevel> levels, double noise, double rate_hz) {
  constexpr double shortest_passage_s = 3.3, longest_lull_s = 12;
  const double highest = std::ranges::max(levels, {}, &BroadbandLevel::power).power;
  const double present = levels.back().power / 2;  // it may have begun to rise
  if (present >= highest / contrast || present > std::max(5 * noise, 1e-4 * highest)) return false;
  const auto is_busy = [=](const BroadbandLevel& level) {
    return level.power > highest / contrast;
  };
  const std::size_t first = std::ranges::find_if(levels, is_busy)->centre;
  const auto [last, power, total] = *std::ranges::find_if(levels | std::views::reverse, is_busy);
  if (levels.back().total > 0.8 * total) return false;  // it does not decay, as at resonance
  return static_cast<double>(last - first) > shortest_passage_s * rate_hz ||
         static_cast<double>(levels.back().centre - last) > longest_lull_s * rate_hz;
}

}  // namespace

std::vector<std::size_t> later_arrivals(std::span<const Sensor* const> sensors,
                                        ReadingRange stretch, double rate_hz) {
  const std::vector<BroadbandLevel> levels = broadband_levels(sensors, stretch, rate_hz);
  std::vector<std::size_t> arrivals;
  if (levels.empty()) return arrivals;
  const double noise = std::ranges::min(levels, {}, &BroadbandLevel::power).power;
  auto train = levels.begin();  // where the present one came
  auto calm = train;            // the last level that was near the lowest since its highest
  double highest = 0;
  double lowest = 0;
  for (auto level = train; level != levels.end(); ++level) {
    // A hundredth of a train's amplitude is no train, even in a record with no noise.
    const bool has_risen = level->power > contrast * lowest && level->power > 1e-4 * highest;
    if (has_risen && highest > 0 && has_left({train, calm + 1}, noise, rate_hz)) {
      arrivals.push_back(calm->centre);
      train = calm;
      highest = 0;
    }
    if (has_risen || level->power > highest) lowest = level->power;
    highest = std::max(highest, level->power);
    lowest = std::min(lowest, level->power);
    if (level->power < 4 * lowest) calm = level;
  }
  return arrivals;
}

}  // namespace viaduct::bridge
