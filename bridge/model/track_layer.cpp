// Rails on pads, sleepers and ballast, as a wheel feels them.
#include "bridge/model/track_layer.hpp"

#include <cmath>
#include <numbers>

#include "bridge/model/interpolation.hpp"

namespace viaduct::bridge {

// The deflection is exp(-b |x|) (cos b x + sin b |x|), whose square integrates to 3 / (2 b).
TrackLayer::TrackLayer(const Properties& properties) {
  using enum Property;
  const auto given = [&](Property property) { return *properties[property]; };
  const double spacing = given(sleeper_spacing);
  const double sinks = given(pad_stiffness) / (given(pad_stiffness) + given(ballast_stiffness));
  const double per_metre = sinks * given(ballast_stiffness) / spacing;
  wave_number = std::pow(per_metre / (4 * given(rail_stiffness)), 0.25);
  const double length = 1.5 / wave_number;
  this->mass = length * (given(rail_mass) + sinks * sinks * given(sleeper_mass) / spacing);
  bed.stiffness = 2 * per_metre / wave_number;
  bed.damping =
      length / spacing *
      ((1 - sinks) * (1 - sinks) * given(pad_damping) + sinks * sinks * given(ballast_damping));
}

// Out to the deflection's second zero, beyond which lies 0.3 % of the load.
std::vector<LoadShare> TrackLayer::spread() const {
  constexpr int each_side = 14;
  std::vector<LoadShare> shares;
  double sum = 0;
  for (int i = 1 - each_side; i < each_side; ++i) {
    const double phase = 1.75 * std::numbers::pi * i / each_side;
    const double share = std::exp(-std::abs(phase)) * (std::cos(phase) + std::sin(std::abs(phase)));
    shares.push_back({phase / wave_number, share});
    sum += share;
  }
  for (LoadShare& part : shares) part.share /= sum;
  return shares;
}

// The knots lie half a spacing off the shares, so none falls on a jump at the curves' start.
Curves spread_out(const Curves& curves, const std::vector<LoadShare>& shares) {
  const double spacing = shares[1].shift - shares[0].shift;
  const double start = curves.start() - shares.back().shift - spacing / 2;
  const double length = curves.end() - shares.front().shift + spacing / 2 - start;
  std::vector<double> x;
  std::vector<double> sums;
  for (int i = 0; i <= static_cast<int>(std::ceil(length / spacing)); ++i) {
    x.push_back(start + i * spacing);
    for (std::size_t curve = 0; curve < curves.count(); ++curve) {
      double& sum = sums.emplace_back();
      for (const auto [shift, share] : shares) sum += share * curves.value(curve, x.back() + shift);
    }
  }
  return interpolate(smooth_knots(std::move(x)), sums);
}

}  // namespace viaduct::bridge
