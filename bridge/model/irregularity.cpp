// The unevenness of a track.
#include "bridge/model/irregularity.hpp"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <kissfft/kissfft.hh>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include <optional>
#include "base/error.hpp"
#include "base/numerics.hpp"
#include "reliability/random.hpp"

namespace viaduct::bridge {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr double usual_spacing = 0.25;
constexpr double near_approach = 200;
constexpr std::uint32_t phase_stream = 0xFFFFFFFF;  // no property's

/// If the points are in equal steps, but that a few may be missing.
std::optional<double> even_step(std::span<const double> x) {
  std::vector<double> steps(x.size() - 1);
  std::ranges::transform(x.subspan(1), x, steps.begin(), std::minus());
  std::ranges::sort(steps);
  double count = 0;
  for (const double step : steps) count += std::round(step / steps[steps.size() / 2]);
  const double usual = (x.back() - x.front()) / count;
  const auto is_whole = [usual](double step) {
    return std::abs(step - std::max(1.0, std::round(step / usual)) * usual) <= 0.02 * usual;
  };
  const bool is_even =
      count <= 1.25 * static_cast<double>(steps.size()) && std::ranges::all_of(steps, is_whole);
  return is_even ? std::optional(usual) : std::nullopt;
}

double level_at(std::span<const double> x, std::span<const double> levels, double at) {
  const std::size_t i = interval_at(x, at) + 1;
  return std::lerp(levels[i - 1], levels[i], (at - x[i - 1]) / (x[i] - x[i - 1]));
}

/// Whether there are about as many points as cells. Between far points, sharpening would make the
/// corners ring.
bool is_dense(std::span<const double> x, double spacing) {
  return std::llround((x.back() - x.front()) / spacing) + 1 < 2 * std::ssize(x);
}

/// How closely each level is known: by how rough the points around it are, and at worst as well as
/// a track can be measured. A wheel feels a dip's curvature, so even a shallow one may count.
std::vector<double> resolutions(std::span<const double> x, std::span<const double> levels) {
  constexpr double finest = 1e-6;
  constexpr double coarsest = 5e-5;
  constexpr std::size_t reach = 8;
  std::vector<double> known(x.size(), finest);
  for (std::size_t i = 1; i + 1 < x.size(); ++i) {
    const double chord =
        std::lerp(levels[i - 1], levels[i + 1], (x[i] - x[i - 1]) / (x[i + 1] - x[i - 1]));
    const double roughness = std::min(4 * std::abs(levels[i] - chord), coarsest);
    for (std::size_t j = i - std::min(i, reach); j < std::min(i + reach + 1, x.size()); ++j)
      known[j] = std::max(known[j], roughness);
  }
  return known;
}

/// The first point that cells of this length would not follow: by over a tenth of the change to its
/// neighbours, and by more than its resolution.
std::optional<double> first_lost_point(std::span<const double> x, std::span<const double> levels,
                                       std::span<const double> resolution, double spacing) {
  for (std::size_t i = 1; i + 1 < x.size(); ++i) {
    const double cell = x.front() + std::floor((x[i] - x.front()) / spacing) * spacing;
    const double s = (x[i] - cell) / spacing;
    const auto at = [&](int step) { return level_at(x, levels, cell + step * spacing); };
    const auto bend = [&](int step) { return at(step - 1) - 2 * at(step) + at(step + 1); };
    // A cubic B-spline lies this far off the chord.
    const double rounding =
        is_dense(x, spacing) ? 0 : (std::pow(1 - s, 3) * bend(0) + s * s * s * bend(1)) / 6;
    const double followed = std::lerp(at(0), at(1), s) + rounding;
    const double change =
        std::max(std::abs(levels[i] - levels[i - 1]), std::abs(levels[i + 1] - levels[i]));
    if (std::abs(followed - levels[i]) > std::max(resolution[i], change / 10)) return x[i];
  }
  return std::nullopt;
}

/// Of the cells that would do for a profile with no short feature.
double widest_spacing(std::span<const double> x) {
  constexpr double finest = 0.05;
  constexpr double widest = 2;
  const auto even = even_step(x);
  const double step = even.value_or((x.back() - x.front()) / static_cast<double>(x.size() - 1));
  if (step > widest) return 2 * finest;  // a drawing, whose corners are meant
  return even ? step * std::ceil(0.999 * finest / step) : std::clamp(step, finest, usual_spacing);
}

double spacing_of(std::span<const double> x, std::span<const double> levels) {
  constexpr double shortest_cell = 2e-3;
  constexpr double max_cells = 2e6;  // a float then still places a wheel within one
  const double own_step = even_step(x).value_or(0);
  const std::vector<double> resolution = resolutions(x, levels);
  for (double spacing = widest_spacing(x);;) {
    const auto lost = first_lost_point(x, levels, resolution, spacing);
    if (!lost) return spacing;
    const bool may_be_own = own_step < 0.999 * spacing && own_step > spacing / 4;
    spacing = may_be_own ? own_step : spacing / 2;
    if (spacing < shortest_cell)
      throw InputError(
          "the feature at x_m = {:g} is too short for a wheel to follow; smooth it over 20 mm or "
          "more",
          *lost);
    if (x.back() - x.front() > max_cells * spacing)
      throw InputError(
          "the feature at x_m = {:g} is too short for so long a profile; cut it to {:.0f} m or "
          "less",
          *lost, max_cells * spacing / 2);
  }
}

/// Undoes the weights 1/6, 4/6, 1/6, which a spline's coefficients have in its mean over a cell.
void sharpen(std::span<double> values) {
  const double pole = std::numbers::sqrt3 - 2;
  for (int pass = 0; pass < 2; ++pass) {
    for (double last = values.front(); double& value : values) {
      last = value = (1 - pole) * value + pole * last;
    }
    std::ranges::reverse(values);
  }
}

}  // namespace

std::vector<double> Profile::levels(std::int64_t first, std::size_t count) const {
  std::vector<double> heights(count);
  for (std::size_t i = 1; i < count; ++i) {
    const float* c = &slopes[(first + i - 1) % cells()];
    heights[i] = heights[i - 1] - spacing * (c[0] + 4.0 * c[1] + c[2]) / 6;
  }
  const double mean = std::reduce(heights.begin(), heights.end()) / static_cast<double>(count);
  for (double& height : heights) height -= mean;
  return heights;
}

Profile profile_through(std::span<const double> x, std::span<const double> levels) {
  const double spacing = spacing_of(x, levels);
  // The last slope goes on for a little, since a crossing's last step may pass the last point.
  constexpr std::size_t beyond = 8;
  std::vector<double> means(std::llround((x.back() - x.front()) / spacing) + beyond);
  for (std::size_t i = 0; i < means.size(); ++i) {
    const double at = x.front() + static_cast<double>(i) * spacing;
    means[i] = (level_at(x, levels, at) - level_at(x, levels, at + spacing)) / spacing;
  }
  // A gradient shakes no vehicle, but ours start level. So that of their approach is taken out.
  // A bend further back then shakes them no more than it really would.
  const auto cell_at = [&](double at) {
    return means.begin() + std::clamp<std::ptrdiff_t>(std::llround((at - x.front()) / spacing), 0,
                                                      std::ssize(means));
  };
  std::vector<double> approach(cell_at(-near_approach), cell_at(0));
  const double gradient = approach.empty() ? 0 : boost::math::statistics::median(approach);
  for (double& mean : means) mean -= gradient;

  const double run_out = std::ceil(profile_run_out / spacing);
  means.insert(means.begin(), static_cast<std::size_t>(run_out) + 1, means.front());
  if (is_dense(x, spacing)) sharpen(means);
  Profile profile{x.front() - run_out * spacing, spacing, {means.begin(), means.end()}};
  profile.slopes.resize(std::bit_ceil(means.size()) + 2);
  return profile;
}

double Irregularity::density(double wave_number) const {
  constexpr std::array german{4.032e-7, 1.08e-6};
  constexpr std::array american_cm2{1.2107, 1.0181, 0.6816, 0.5376, 0.2095, 0.0339};
  const double square = wave_number * wave_number;
  const auto form = [square](double low, double high) {
    return high * high / ((square + low * low) * (square + high * high));
  };
  return spectrum < 2 ? german.at(spectrum) * form(0.0206, 0.8246)
                      : 0.25e-4 * american_cm2.at(spectrum - 2) * form(0, 0.8245);
}

// Six cells or more to the shortest wave.
double Irregularity::spacing() const {
  double length = usual_spacing;
  while (6 * length > shortest) length /= 2;
  return length;
}

// Each harmonic has the variance of the part of the band that lies nearest to it.
ProfileDrawer::ProfileDrawer(const Irregularity& irregularity)
    : spacing_(irregularity.spacing()),
      cells_(std::bit_ceil(
          static_cast<std::size_t>(std::max(1000.0, 3 * irregularity.longest) / spacing_))) {
  const double step = turn / (static_cast<double>(cells_) * spacing_);
  const auto density = [&](double wave_number) { return irregularity.density(wave_number); };
  amplitudes_.resize(std::llround(turn / irregularity.shortest / step) + 1);
  for (std::size_t harmonic = 1; harmonic < amplitudes_.size(); ++harmonic) {
    const double wave_number = step * static_cast<double>(harmonic);
    const double low = std::max(wave_number - step / 2, turn / irregularity.longest);
    const double high = std::min(wave_number + step / 2, turn / irregularity.shortest);
    if (high <= low) continue;
    const double variance =
        boost::math::quadrature::gauss<double, 7>::integrate(density, low, high);
    const double half_cell = wave_number * spacing_ / 2;
    const double spline_gain = std::pow(std::sin(half_cell) / half_cell, 3);
    amplitudes_[harmonic] = static_cast<float>(std::sqrt(variance) * wave_number / spline_gain);
  }
}

std::vector<std::uint8_t> ProfileDrawer::phases(std::uint64_t seed, std::int64_t sample) const {
  std::vector<std::uint8_t> bytes((amplitudes_.size() + 15) / 16 * 16);
  std::uint8_t* next = bytes.data();
  for (std::uint32_t block = 0; block < bytes.size() / 16; ++block) {
    for (const std::uint32_t word : random_bits(seed, sample, phase_stream, block)) {
      for (const unsigned shift : {0U, 8U, 16U, 24U}) *next++ = word >> shift;
    }
  }
  bytes.resize(amplitudes_.size());
  return bytes;
}

// Hartley's transform of a harmonic and its mirror is a cosine of any phase.
Profile ProfileDrawer::draw(std::uint64_t seed, std::int64_t sample) const {
  std::vector<float> waves(cells_);
  const std::vector<std::uint8_t> bytes = phases(seed, sample);
  for (std::size_t harmonic = 1; harmonic < amplitudes_.size(); ++harmonic) {
    const auto wave =
        std::polar(amplitudes_[harmonic], static_cast<float>(turn / 256 * bytes[harmonic]));
    waves[harmonic] = wave.real();
    waves[cells_ - harmonic] = wave.imag();
  }
  const std::size_t half = cells_ / 2;
  std::vector<std::complex<float>> sums(half);
  kissfft<float>(half, false).transform_real(waves.data(), sums.data());

  Profile profile{0, spacing_, std::move(waves)};
  std::vector<float>& slopes = profile.slopes;
  slopes[0] = sums[0].real();
  slopes[half] = sums[0].imag();
  for (std::size_t i = 1; i < half; ++i) {
    slopes[i] = sums[i].real() - sums[i].imag();
    slopes[cells_ - i] = sums[i].real() + sums[i].imag();
  }
  slopes.insert(slopes.end(), {slopes[0], slopes[1]});
  return profile;
}

}  // namespace viaduct::bridge
