// Where a rising function reaches a value.
#pragma once

#include <boost/math/tools/roots.hpp>

namespace viaduct {

/// The nearer end, if the function does not reach it between the two.
double where_reaches(const auto& rising, double value, double from, double to) {
  if (rising(from) >= value) return from;
  if (rising(to) <= value) return to;
  const auto is_narrow = [width = 1e-15 * (to - from)](double a, double b) {
    return b - a < width;
  };
  const auto misfit = [&](double x) { return rising(x) - value; };
  return boost::math::tools::bisect(misfit, from, to, is_narrow).first;
}

}  // namespace viaduct
