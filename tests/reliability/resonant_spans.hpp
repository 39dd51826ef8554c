// Simple spans with real resonances, whose probability of failure is known by quadrature.
#pragma once

#include <map>
#include <numbers>

#include "reliability/distribution.hpp"
#include "reliability/limit_state.hpp"
#include "tests/support/studies.hpp"

namespace viaduct::bridge {

/// A simple span's peak acceleration is (load / mass) F(v / f, ζ), for speed v, first frequency f
/// and damping ζ. This is log F, from the solver's sweeps, on a grid over log(v / f) and log ζ.
class Signature {
 public:
  static constexpr int wavelengths = 560, dampings = 6;
  static constexpr double shortest_m = 2.2, wavelength_step = 0.005;
  static constexpr double min_percent = 0.3, damping_step = 0.6;

  /// Of the worst of the trains, for a mass of 1 kg/m.
  Signature(double span_m, const std::vector<int>& hslm_a) : rows_(dampings) {
    for (int i = 0; i < dampings; ++i) {
      rows_[i].assign(wavelengths, 0);
      for (const int train : hslm_a) {
        std::ranges::transform(rows_[i], sweep(span_m, train, i), rows_[i].begin(),
                               [](double a, double b) { return std::max(a, b); });
      }
    }
  }

  /// The highest log F from the first speed up to each, with the peaks between the speeds.
  [[nodiscard]] std::vector<double> envelope(const std::vector<double>& speeds_kmh, double hz,
                                             double percent) const {
    const double level = std::clamp(std::log(std::max(percent / min_percent, 1.0)) / damping_step,
                                    0.0, dampings - 1.001);
    const int row = static_cast<int>(level);
    const double* lower = rows_[row].data();
    const double* upper = rows_[row + 1].data();
    const auto at = [&](int i) { return lower[i] + (level - row) * (upper[i] - lower[i]); };
    std::vector<double> highest(speeds_kmh.size());
    double so_far = 0;
    for (int next = -1, speed = 0; const double kmh : speeds_kmh) {
      const double place = std::clamp(std::log(kmh / 3.6 / hz / shortest_m) / wavelength_step, 0.0,
                                      wavelengths - 1.001);
      const int node = static_cast<int>(place);
      if (next < 0) next = node + 1;
      for (; next <= node; ++next) so_far = std::max(so_far, at(next));
      so_far = std::max(so_far, at(node) + (place - node) * (at(node + 1) - at(node)));
      highest[speed++] = so_far;
    }
    return highest;
  }

  /// The wavelengths v / f of the peaks that stand a third above all that lies well below them.
  [[nodiscard]] std::vector<double> resonances_m() const {
    constexpr int apart = 20;
    const std::vector<double>& row = rows_[dampings / 2];
    std::vector<double> found;
    for (auto own = row.begin() + 2 * apart; own < row.end() - apart; ++own) {
      if (std::max_element(row.begin(), own + apart) == own &&
          *own > *std::max_element(row.begin(), own - apart) + 0.3)
        found.push_back(shortest_m * std::exp(wavelength_step * (own - row.begin())));
    }
    return found;
  }

 private:
  static const std::vector<double>& sweep(double span_m, int train, int level) {
    constexpr double hz = 4;  // of the reference span
    static std::map<std::tuple<double, int, int>, std::vector<double>> known;
    std::vector<double>& row = known[{span_m, train, level}];
    if (!row.empty()) return row;
    Study study = crossing_study({span_m}, 1, {span_m / 2}, "HSLM-A" + std::to_string(train), 0);
    study.mean.set(Property::stiffness, reference_stiffness * std::pow(span_m / 20, 4));
    study.mean.set(Property::damping, min_percent * std::exp(damping_step * level));
    study.speeds_kmh.resize(wavelengths);
    for (int i = 0; double& kmh : study.speeds_kmh)
      kmh = 3.6 * hz * shortest_m * std::exp(wavelength_step * i++);
    const Peaks peaks = simulate(study);
    for (const float peak : peaks.accelerations) row.push_back(std::log(reference_mass * peak));
    return row;
  }

  std::vector<std::vector<double>> rows_;  // by damping
};

/// Its inputs are the stiffness, the mass and the load, which are lognormal; the damping; and some
/// that change nothing.
struct ResonantSpan {
  Signature signature;
  std::vector<double> speeds_kmh;
  double hz = 0;                                      ///< the median
  double stiffness_sd = 0, mass_sd = 0, load_sd = 0;  ///< of their logarithms
  Distribution damping_percent;
  std::size_t dimensions = 4;
  double log_limit = 0;  ///< of the acceleration, times the median mass, over the median load

  [[nodiscard]] double frequency_sd() const { return std::hypot(stiffness_sd, mass_sd) / 2; }

  /// The span must outlive it.
  [[nodiscard]] LimitState limit_state() const {
    const auto speeds = static_cast<int>(speeds_kmh.size());
    return {dimensions, speeds, false, [this, speeds](std::span<const Trial> trials) {
              std::vector<Response> all;
              for (const auto& [u, noise] : trials) {
                const std::vector<double> heights = signature.envelope(
                    speeds_kmh, hz * std::exp((stiffness_sd * u[0] - mass_sd * u[1]) / 2),
                    damping_percent.at(u[3]));
                const double bar = log_limit + mass_sd * u[1] - load_sd * u[2];
                const auto at = [&](int i) {
                  return static_cast<float>(std::exp(heights[i] - bar));
                };
                int first_failing = 0;
                while (first_failing < speeds && heights[first_failing] <= bar) ++first_failing;
                all.push_back(
                    {at(speeds - 1), first_failing, first_failing > 0 ? at(first_failing - 1) : 0});
              }
              return all;
            }};
  }
};

/// The midpoint rule over the frequency and the damping. Given those, log(load / mass) is normal.
class SpanQuadrature {
 public:
  explicit SpanQuadrature(const ResonantSpan& span) {
    constexpr double reach = 7, fine = 0.025, coarse = 0.25;
    const double covariance = std::pow(span.mass_sd, 2) / 2 / span.frequency_sd();
    sd_ =
        std::sqrt(std::pow(span.mass_sd, 2) + std::pow(span.load_sd, 2) - std::pow(covariance, 2));
    const int levels =
        span.damping_percent.at(1) > span.damping_percent.at(0) ? 2 * reach / coarse : 1;
    for (int i = 0; i < 2 * reach / fine; ++i) {
      const double z = (i + 0.5) * fine - reach;
      for (int j = 0; j < levels; ++j) {
        const double y = (j + 0.5) * coarse - reach;
        const double weight = density(z) * fine * (levels > 1 ? density(y) * coarse : 1);
        if (weight < 1e-15) continue;
        std::vector<double> heights =
            span.signature.envelope(span.speeds_kmh, span.hz * std::exp(span.frequency_sd() * z),
                                    span.damping_percent.at(y));
        for (double& height : heights) height += covariance * z;
        cells_.emplace_back(weight, std::move(heights));
      }
    }
  }

  [[nodiscard]] double probability(std::size_t speed, double log_limit) const {
    double sum = 0;
    for (const auto& [weight, heights] : cells_)
      sum += weight * normal_cdf((heights[speed] - log_limit) / sd_);
    return sum;
  }

 private:
  static double density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

  double sd_;
  std::vector<std::pair<double, std::vector<double>>> cells_;
};

}  // namespace viaduct::bridge
