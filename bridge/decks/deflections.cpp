// A mesh's static deflections.
#include "bridge/decks/deflections.hpp"

#include <memory>

namespace viaduct::bridge {

Deflector deflector_of(const Mesh& mesh, StaticSolver solve) {
  return [&mesh, solve = std::move(solve)](std::span<const Weights> loads) {
    const auto vectors = std::make_shared<std::vector<double>>(loads.size() * mesh.unknowns);
    for (double* vector = vectors->data(); const Weights& load : loads) {
      for (const auto& [unknown, weight] : load) vector[unknown] += weight;
      vector += mesh.unknowns;
    }
    solve(*vectors);
    return Deflections{
        [&mesh, vectors](Rail rail) { return deflections_along(mesh, rail, *vectors); },
        [&mesh, vectors](const Weights& weights) {
          std::vector<double> sums;
          for (std::size_t at = 0; at < vectors->size(); at += mesh.unknowns)
            sums.push_back(weighted_sum(weights, std::span(*vectors).subspan(at)));
          return sums;
        }};
  };
}

}  // namespace viaduct::bridge
