// A ride as a device sees it: one train of vehicles, one way over decks of one shape.
#pragma once

#include <algorithm>
#include <array>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "compute/sweep.hpp"

namespace viaduct {

#include "compute/ride_layout.inc"

/// The kernel is compiled for these numbers of modes. Only its search for peaks pays for padding.
constexpr std::array ride_widths{3, 8, 32, max_modes};

constexpr int ride_width(int modes) { return *std::ranges::lower_bound(ride_widths, modes); }

/// Where a column starts, in tiles of so many rows. Its rows lie TILE apart.
constexpr std::size_t column_start(std::size_t column, std::size_t rows) {
  return column / TILE * TILE * rows + column % TILE;
}

constexpr std::size_t tiled_size(std::size_t columns, std::size_t rows) {
  return (columns + TILE - 1) / TILE * TILE * rows;
}

/// Crossings with vehicle-bridge interaction, one in each lane, packed for a device.
/// The result holds RIDE_PEAKS values for each lane in turn.
struct InteractionBatch {
  RidePlan plan{};
  std::vector<float> shared;
  std::vector<float> samples;        ///< in tiles
  std::vector<std::uint8_t> phases;  ///< by sample and harmonic
  std::vector<RideLane> lanes;       ///< those with one step and stride lie together

  [[nodiscard]] int profiles() const {
    return plan.harmonics > 0 ? static_cast<int>(phases.size()) / plan.harmonics : 1;
  }

  void serialize(auto& archive) { archive(plan, shared, samples, phases, lanes); }
};

void serialize(auto& archive, RidePlan& plan) {
  auto& [ratios, damping, shapes, breaks, cubics, positions, behind, coaches, modes, points, pieces,
         axles, vehicles, sample_rows, state_rows, layer, cells, harmonics, profile, entry,
         per_metre] = plan;
  archive(ratios, damping, shapes, breaks, cubics, positions, behind, coaches, modes, points,
          pieces, axles, vehicles, sample_rows, state_rows, layer, cells, harmonics, profile, entry,
          per_metre);
}

void serialize(auto& archive, RideLane& lane) {
  archive(lane.sample, lane.stride, lane.step, lane.per_step, lane.speed, lane.time_step,
          lane.first_row, lane.last_row);
}

}  // namespace viaduct
