// Tables whose rows lie so close that the rounding of their digits would pass for roughness.
#pragma once

#include "bridge/model/interpolation.hpp"

namespace viaduct::bridge {

/// Keeps only those of the knots' rows that curves need to pass all others within their noise.
/// A wheel feels a shape's curvature, which grows with the noise over the square of the spacing.
Knots without_noise(Knots knots, std::span<const double> values);

}  // namespace viaduct::bridge
