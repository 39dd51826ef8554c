// The speed of a known train, from the rhythm that its axles leave in a record.
//
// At the speed v, a linear bridge answers with the spectrum X(f) = H(f)·S(f/v). H is its answer to
// one axle, and S(k) = Σ P·exp(-2πi·k·x) belongs to the axle loads P at the positions x. H is
// smooth but for its resonances. S has the harmonics of the coach length, and between them ripples
// from the train's length. So the ripples of log|X| are those of log|S| at the right speed alone,
// and the logarithm keeps a resonance from counting for more than any other ripple.
#include "bridge/records/train_speed.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/side_by_side.hpp"
#include "bridge/records/filters.hpp"
#include "bridge/records/power_spectrum.hpp"

namespace viaduct::bridge {
namespace {

constexpr double lowest_rhythm_hz = 0.5, highest_rhythm_hz = 30;
/// The track smooths out shorter waves.
constexpr double shortest_wave_m = 1.2;
constexpr std::size_t most_sensors = 4;

/// The logarithm of a spectrum, less its smooth part, at even steps from 0.
struct Ripples {
  double step = 0;
  std::vector<double> values;
  std::vector<double> weights;  ///< from 0 where the spectrum is lowest, and so mere noise, up to 1
};

std::vector<double> running_mean(std::span<const double> values, std::size_t reach) {
  std::vector<double> sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  std::vector<double> means(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t begin = i - std::min(i, reach);
    const std::size_t end = std::min(i + reach + 1, values.size());
    means[i] = (sums[end] - sums[begin]) / static_cast<double>(end - begin);
  }
  return means;
}

/// `width` is that of the widest ripple. Noise fills the deepest troughs, so they are cut off.
Ripples ripples_of(std::vector<double> powers, double step, double highest, double width) {
  powers.resize(std::min(powers.size(), static_cast<std::size_t>(highest / step)));
  const double least = 1e-16 * std::ranges::max(powers) + 1e-300;
  for (double& power : powers) power = std::log(power + least);
  const std::vector<double> trend =
      running_mean(powers, static_cast<std::size_t>(width / 2 / step));
  const double noise = std::ranges::min(trend);
  Ripples ripples{step, powers, powers};
  for (std::size_t i = 0; i < powers.size(); ++i) {
    ripples.values[i] = std::clamp(powers[i] - trend[i], -3.0, 3.0);
    ripples.weights[i] = std::pow(1 - std::exp(noise - trend[i]), 3);
  }
  return ripples;
}

/// By wavenumber.
Ripples ripples_of(const Train& train) {
  constexpr double cell = 0.05;
  const std::size_t size =
      std::bit_ceil(static_cast<std::size_t>(16 * (train.length() + 10) / cell));
  std::vector<float> loads(size);
  for (std::size_t axle = 0; axle < train.loads.size(); ++axle) {
    const auto at = static_cast<std::size_t>(train.positions[axle] / cell);
    const double beyond = train.positions[axle] / cell - static_cast<double>(at);
    loads[at] += static_cast<float>((1 - beyond) * train.loads[axle]);
    loads[at + 1] += static_cast<float>(beyond * train.loads[axle]);
  }
  return ripples_of(PowerSpectrum(size).of(loads), 1 / (cell * static_cast<double>(size)),
                    1 / shortest_wave_m, 1.0 / 30);
}

void fade_in(auto first, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    const double sine =
        std::sin(std::numbers::pi / 2 * static_cast<double>(k) / static_cast<double>(count));
    *first++ *= static_cast<float>(sine * sine);
  }
}

/// By frequency, as the mean of the sensors that vibrate most.
Ripples ripples_of(const Record& record, const MeasuredPassage& passage) {
  std::vector<std::size_t> sensors(record.sensors.size());
  std::iota(sensors.begin(), sensors.end(), 0);
  std::ranges::stable_sort(sensors, std::greater(),
                           [&](std::size_t i) { return passage.peaks[i]; });
  sensors.resize(std::min(sensors.size(), most_sensors));

  const auto factor =
      static_cast<std::size_t>(std::max(1.0, record.rate_hz / (3.5 * highest_rhythm_hz)));
  const std::size_t count =
      std::min(passage.stretch.size(), static_cast<std::size_t>(200 * record.rate_hz));
  const std::size_t size = std::bit_ceil(2 * (count / factor) + 256);
  const double step = record.rate_hz / static_cast<double>(factor * size);
  const PowerSpectrum spectrum(size);
  Ripples mean{step, {}, {}};
  for (const std::size_t i : sensors) {
    std::vector<float> values = decimated(
        std::span(record.sensors[i].values).subspan(passage.stretch.begin, count), factor);
    // A decay that is cut off, this train's or the last one's, would spread over all frequencies.
    fade_in(values.rbegin(), values.size() / 4);
    fade_in(values.begin(),
            std::min(values.size(), static_cast<std::size_t>(0.7 * record.rate_hz) / factor));
    const Ripples own = ripples_of(spectrum.of(values), step, highest_rhythm_hz, 2);
    mean.values.resize(own.values.size());
    mean.weights.resize(own.values.size());
    for (std::size_t k = 0; k < own.values.size(); ++k) {
      mean.weights[k] += own.weights[k] + 1e-9;
      mean.values[k] += own.weights[k] / mean.weights[k] * (own.values[k] - mean.values[k]);
    }
  }
  return mean;
}

/// How well one speed fits.
struct Match {
  double speed = 0;
  double correlation = 0;
  double significance = 0;  ///< Fisher's z, in standard deviations of a chance correlation
};

Match match_at(double speed, const Ripples& measured, const Ripples& train, double length) {
  const auto first = static_cast<std::size_t>(lowest_rhythm_hz / measured.step);
  const double stride = measured.step / speed / train.step;
  const std::size_t end =
      std::min(measured.values.size(),
               static_cast<std::size_t>(static_cast<double>(train.values.size() - 1) / stride));
  double product = 0, measured_squares = 1e-300, train_squares = 1e-300;
  double weights = 0, weight_squares = 1e-300;
  for (std::size_t i = first; i < end; ++i) {
    const double expected = train.values[std::lround(static_cast<double>(i) * stride)];
    const double weight = measured.weights[i];
    product += weight * measured.values[i] * expected;
    measured_squares += weight * measured.values[i] * measured.values[i];
    train_squares += weight * expected * expected;
    weights += weight;
    weight_squares += weight * weight;
  }
  const double correlation = product / std::sqrt(measured_squares) / std::sqrt(train_squares);
  // The lines of a signal that lasts for the time T are independent if they are 1/T apart.
  const double lines = weights * weights / weight_squares * measured.step * length / speed;
  return {speed, correlation, std::atanh(std::clamp(correlation, -0.99, 0.99)) * std::sqrt(lines)};
}

std::optional<double> matching_speed_kmh(const Ripples& measured, const Ripples& train,
                                         double length, double duration) {
  std::vector<Match> matches;
  // Each step moves the highest ripples by a fifth of their width.
  for (double speed = std::max(slowest_found_kmh / 3.6, length / duration);
       speed < fastest_found_kmh / 3.6;) {
    matches.push_back(match_at(speed, measured, train, length));
    speed *=
        1 + std::min(0.002, 0.2 * std::max(shortest_wave_m, speed / highest_rhythm_hz) / length);
  }
  if (matches.empty()) return std::nullopt;
  const Match best = std::ranges::max(matches, {}, &Match::significance);
  double rival = 0;
  for (const Match& match : matches) {
    if (std::abs(match.speed / best.speed - 1) > 0.01) rival = std::max(rival, match.significance);
  }
  if (best.significance < 4.3 || best.correlation < 0.4 || best.significance < 1.4 * rival)
    return std::nullopt;
  return std::round(36 * best.speed) / 10;
}

}  // namespace

void find_speeds(Record& record, const Train& train, int threads) {
  if (record.passages.empty() || train.loads.size() < 2) return;
  const Ripples of_train = ripples_of(train);
  side_by_side(record.passages.size(), threads, [&](std::size_t i, int /*thread*/) {
    MeasuredPassage& passage = record.passages[i];
    if (passage.speed_kmh) return;
    passage.speed_kmh = matching_speed_kmh(ripples_of(record, passage), of_train, train.length(),
                                           record.time_s(passage.stretch.size()));
  });
}

}  // namespace viaduct::bridge
