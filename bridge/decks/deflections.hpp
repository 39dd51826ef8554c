// A mesh's static deflections, as far as influence lines need them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bridge/decks/mesh.hpp"

namespace viaduct::bridge {

/// Under each of some loads. They need not be known at every unknown.
struct Deflections {
  std::function<Curves(Rail)> along;
  std::function<std::vector<double>(const Weights&)> weighted_sums;
};

using Deflector = std::function<Deflections(std::span<const Weights> loads)>;

/// Replaces vectors of loads, which lie end to end, with the deflections that they cause.
using StaticSolver = std::function<void(std::span<double> loads)>;

/// Solves for every unknown. The mesh must outlive the deflections.
Deflector deflector_of(const Mesh& mesh, StaticSolver solve);

}  // namespace viaduct::bridge
