// Bayes' rule for one measurement with a normal error.
#pragma once

#include <functional>
#include <optional>

#include "reliability/dependence.hpp"
#include "reliability/vectors.hpp"

namespace viaduct {

struct Measurement {
  double value = 0, sd = 0;
};

/// What the model gives for the measured quantity, or nothing at a point that cannot be.
using Observable = std::function<std::optional<double>(const Normals&)>;

struct Updating {
  Update update;
  double low = 0, high = 0;  ///< what the model gave beforehand, 95 times in 100
  double chance = 0;         ///< of a measurement as far out as this one, on either side
  double blur = 0;  ///< the root mean square of what the other directions add to the quantity
};

/// Exact if the quantity varies along one direction only, as an input does, or a product of powers
/// of lognormal ones. None if it does not vary at all.
std::optional<Updating> update_from(const Measurement& measured, const Observable& quantity,
                                    std::size_t dimensions);

}  // namespace viaduct
