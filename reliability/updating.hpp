// Bayes' rule for measurements with normal errors.
#pragma once

#include <functional>
#include <optional>

#include "reliability/dependence.hpp"

namespace viaduct {

/// What the model gives for the measured quantity at these values of the inputs, or nothing for a
/// bridge that cannot be.
using Observable = std::function<std::optional<double>(std::span<const double> values)>;

/// What a measurement says of the inputs, and how well the model explains it.
struct Updating {
  std::optional<Update> update;  ///< absent if the posterior could not be made accurate
  double low = 0, high = 0;      ///< what the model gave beforehand, 95 times in 100
  double chance = 0;             ///< of a measurement as far out as this one, on either side
};

/// None if no input changes the quantity. It calls the observable some tens of times for a product
/// of powers, and otherwise some hundreds. Of two measurements, that which depends on fewer inputs
/// must come first.
std::optional<Updating> update_from(const Measurement& measured, const Observable& quantity,
                                    std::span<const Distribution> inputs, const Dependence& prior);

/// The same for several quantities, all of them above 0.
using Observables =
    std::function<std::optional<std::vector<double>>(std::span<const double> values)>;

/// For measurements that narrow no input to less than about a fifth of its prior. Sharper ones must
/// be in the prior already. None if the posterior could not be made accurate.
std::optional<Update> update_from_several(std::span<const Measurement> measured,
                                          const Observables& quantities,
                                          std::span<const Distribution> inputs,
                                          const Dependence& prior);

}  // namespace viaduct
