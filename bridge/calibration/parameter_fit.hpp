// Fitting some fixed properties of a model to its measured modes.
#pragma once

#include <functional>

#include "bridge/calibration/calibration.hpp"
#include "reliability/update.hpp"

namespace viaduct::bridge {

/// What a model gives for each reading, or nothing if no such bridge can be.
using Predictor = std::function<std::optional<std::vector<double>>(const Properties&)>;

/// A factor on all values of one property.
struct FittedFactor {
  Property property{};
  double value = 1;
  double log_sd = 0;  ///< after the fit
  double doubt = 0;   ///< the same before it
};

/// Whether more of it makes a deck heavier.
bool is_mass(Property property);
/// Whether a fit can find it from frequencies and shapes.
bool can_be_fitted(Property property);
Properties with_factor(Properties properties, Property property, double factor);

/// The likeliest factors, given the readings and what is usual for each property.
std::vector<FittedFactor> fit_factors(const Properties& given, std::span<const Property> properties,
                                      std::span<const Measurement> readings,
                                      const Predictor& predict);

}  // namespace viaduct::bridge
