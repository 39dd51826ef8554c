// Mindlin plates with free long edges, as finite elements.
#pragma once

#include <optional>
#include <vector>

#include "bridge/decks/mesh.hpp"
#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// The numbers of elements along and across a plate.
struct PlateDivision {
  std::vector<int> slices;  ///< in each stretch
  int across = 0;

  /// At most, since supports hold some.
  [[nodiscard]] double unknowns() const;
  bool operator==(const PlateDivision&) const = default;
};

/// Fine enough for modes up to this circular frequency, where the elements are not counted.
PlateDivision divide_plate(const Structure& given, double frequency, std::optional<int> per_span,
                           std::optional<int> across);

Mesh mesh_plate(const Structure& given, const PlateDivision& division);

}  // namespace viaduct::bridge
