// A footing is 2B wide and 2L long, with L ≥ B and r = L/B, and it lies at the depth D.
#include "bridge/model/soil.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {

Footing footing_on(const HalfSpace& soil, const FootingBlock& block, bool radiates) {
  const auto [g, nu, density] = soil;
  const bool is_long_along = block.length >= block.width;
  const double b = std::min(block.length, block.width) / 2;
  const double l = std::max(block.length, block.width) / 2;
  const double r = l / b;
  const double d = block.depth;

  const double vertical = g * b / (1 - nu) * (3.1 * std::pow(r, 0.75) + 1.6) *
                          (1 + (0.25 + 0.25 / r) * std::pow(d / b, 0.8));
  const double sliding = g * b / (2 - nu) *
                         (6.8 * std::pow(r, 0.65) + (is_long_along ? 2.4 : 0.8 * r + 1.6)) *
                         (1 + (0.33 + 1.34 / (1 + r)) * std::pow(d / b, 0.8));
  const auto rocking = [&, unit = g * b * b * b / (1 - nu)](bool about_long_axis) {
    return unit * (about_long_axis ? 3.2 * r + 0.8 : 3.73 * std::pow(r, 2.4) + 0.27) *
           (1 + d / b + 1.6 * std::pow(d / b, 2) / (0.35 + std::pow(r, about_long_axis ? 1 : 4)));
  };

  // A face sends out shear waves as it slides, and waves ψ times as fast as it presses.
  const double psi = nu < 0.5 ? std::min(2.5, std::sqrt(2 * (1 - nu) / (1 - 2 * nu))) : 2.5;
  const double impedance = radiates ? std::sqrt(g * density) : 0;
  const double base = block.length * block.width;
  return {.vertical = {vertical, block.mass,
                       impedance * (psi * base + 2 * d * (block.length + block.width))},
          .along = {sliding, block.mass,
                    impedance * (base + 2 * d * (block.length + psi * block.width))},
          .pitch = {rocking(!is_long_along), block.mass * block.length * block.length / 12},
          .roll = {rocking(is_long_along), block.mass * block.width * block.width / 12}};
}

}  // namespace viaduct::bridge
