// Maps that take standard normals to their posterior under a smooth likelihood.
#pragma once

#include <optional>

#include "reliability/triangular_map.hpp"

namespace viaduct {

/// Less its parts along orthonormal directions.
Normals projected_off(Normals vector, std::span<const Normals> basis);
/// Whether the vector added a direction to the orthonormal basis.
bool extend(std::vector<Normals>& basis, const Normals& vector);

using LogLikelihood = std::function<double(const Normals&)>;

/// In the order of their use. The likelihood varies only within the orthonormal basis. There are
/// none if they fail their test on fresh points, which reach into the tails.
std::optional<std::vector<TriangularMap>> tabulate_likelihood(const LogLikelihood& log_likelihood,
                                                              const std::vector<Normals>& basis,
                                                              std::size_t inputs);

}  // namespace viaduct
