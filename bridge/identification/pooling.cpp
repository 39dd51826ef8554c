// Sorting observations into modes, and their weighted means.
#include "bridge/identification/pooling.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>

#include "bridge/identification/pairing.hpp"

namespace viaduct::bridge {
namespace {

/// What no number of passages takes away, as shares of the value: the error of a logger's clock and
/// of the method.
constexpr double least_frequency_error = 3e-4, least_damping_error = 0.025;

/// A mean, and the scatter between its parts beyond their own errors.
struct Pooled {
  Uncertain mean;
  double scatter = 0;
};

// By DerSimonian and Laird (1986). A scatter that few passages show is itself unsure, so the error
// grows with Student's t, and ±1.96 of it stays an interval of 95 %.
Pooled pool(std::span<const Uncertain> parts, double least_share) {
  struct Sums {
    double weights = 0, squares = 0, mean = 0, misfit = 0;
  };
  const auto sums_with = [&](double scatter) {
    const auto weight = [&](Uncertain part) {
      return 1 / (std::pow(part.sd, 2) + std::pow(least_share * part.value, 2) + scatter * scatter);
    };
    Sums sums;
    for (const Uncertain part : parts) {
      sums.weights += weight(part);
      sums.squares += std::pow(weight(part), 2);
      sums.mean += weight(part) / sums.weights * (part.value - sums.mean);
    }
    for (const Uncertain part : parts)
      sums.misfit += weight(part) * std::pow(part.value - sums.mean, 2);
    return sums;
  };
  const auto freedom = static_cast<double>(parts.size() - 1);
  const Sums alike = sums_with(0);
  const double scatter = freedom > 0 ? std::sqrt(std::max(0.0, alike.misfit - freedom) /
                                                 (alike.weights - alike.squares / alike.weights))
                                     : 0;
  const Sums sums = sums_with(scatter);
  double sd = 1 / std::sqrt(sums.weights);
  if (scatter > 0) {
    const double widening = quantile(boost::math::students_t(freedom + 2), 0.975) / 1.96;
    sd *= widening;
  }
  return {{sums.mean, std::max(sd, least_share * std::abs(sums.mean))}, scatter};
}

Pooled pool(std::span<const ModeObservation> parts, Uncertain ModeObservation::*figure,
            double least_share) {
  std::vector<Uncertain> figures(parts.size());
  std::ranges::transform(parts, figures.begin(), figure);
  return pool(figures, least_share);
}

// Each shape is scaled to fit the mean of those before it, so records with different sensors join
// by those that they share.
std::vector<Uncertain> pool_shapes(std::vector<ModeObservation> parts) {
  constexpr double least_sd = 0.005;
  std::ranges::stable_sort(parts, {}, &ModeObservation::shape_sd);
  std::vector<double> mean = parts.front().shape;
  std::vector<std::vector<Uncertain>> at_sensors(mean.size());
  std::vector<Uncertain> shape(mean.size(), {NAN, NAN});
  for (const ModeObservation& part : parts) {
    const double scale = fitting_scale(part.shape, mean);
    for (std::size_t i = 0; i < mean.size() && scale != 0; ++i) {
      if (std::isnan(part.shape[i])) continue;
      at_sensors[i].push_back(
          {scale * part.shape[i], std::abs(scale) * std::hypot(part.shape_sd, least_sd)});
      shape[i] = pool(at_sensors[i], 0).mean;
      mean[i] = shape[i].value;
    }
  }
  const double largest =
      std::ranges::max(mean, {}, [](double own) { return std::isnan(own) ? 0 : std::abs(own); });
  for (auto& [value, sd] : shape) value /= largest, sd /= std::abs(largest);
  return shape;
}

/// Under 1 if the two may be one mode. Frost can move a frequency by over a tenth.
double distance(const ModeObservation& one, const ModeObservation& other) {
  constexpr double widest_shift = 0.15, least_assurance = 0.75;
  return std::hypot(std::log(one.frequency_hz.value / other.frequency_hz.value) / widest_shift,
                    (1 - assurance(one.shape, other.shape)) / (1 - least_assurance));
}

/// Each mode takes at most one observation of a source.
void assign(std::span<const ModeObservation> source, std::vector<IdentifiedMode>& modes) {
  const auto partners =
      nearest_pairs(source.size(), modes.size(), [&](std::size_t i, std::size_t mode) {
        return distance(modes[mode].observations.front(), source[i]);
      });
  for (std::size_t i = 0; i < source.size(); ++i)
    (partners[i] ? modes[*partners[i]] : modes.emplace_back()).observations.push_back(source[i]);
}

}  // namespace

// The sources with the most modes go first, since they part those that lie close together. What
// only one of several passages shows is not believed.
std::vector<IdentifiedMode> pool_modes(std::vector<std::vector<ModeObservation>> sources) {
  std::erase_if(sources, [](const auto& source) { return source.empty(); });
  std::ranges::stable_sort(sources, std::greater(), &std::vector<ModeObservation>::size);
  const auto decays = std::ranges::count_if(
      sources, [](const auto& source) { return source.front().passage.has_value(); });
  std::vector<IdentifiedMode> modes;
  for (const std::vector<ModeObservation>& source : sources) assign(source, modes);
  std::erase_if(modes, [&](const IdentifiedMode& mode) {
    constexpr std::ptrdiff_t one_in = 10;
    return std::ssize(mode.observations) <
               (decays < 3 ? 1 : std::max<std::ptrdiff_t>(2, decays / one_in)) &&
           std::ranges::all_of(mode.observations,
                               [](const auto& one) { return one.passage.has_value(); });
  });
  for (IdentifiedMode& mode : modes) {
    std::ranges::sort(mode.observations, {}, [](const ModeObservation& one) {
      return std::pair(one.record, one.passage);
    });
    const std::vector<ModeObservation> parts = mode.counted();
    const Pooled hz = pool(parts, &ModeObservation::frequency_hz, least_frequency_error);
    const Pooled percent = pool(parts, &ModeObservation::damping_percent, least_damping_error);
    mode = {
        hz.mean,          percent.mean, hz.scatter, percent.scatter, pool_shapes(mode.observations),
        mode.observations};
  }
  std::ranges::sort(modes, {}, [](const IdentifiedMode& mode) { return mode.frequency_hz.value; });
  return modes;
}

}  // namespace viaduct::bridge
