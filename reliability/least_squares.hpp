// Linear regression.
#pragma once

#include "reliability/vectors.hpp"

namespace viaduct {

/// The multiples of the columns whose sum is nearest to the values. A column that the earlier ones
/// all but give has no part in it.
std::vector<double> least_squares(std::vector<Normals> columns, Normals values);

}  // namespace viaduct
