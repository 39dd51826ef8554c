// The history of all modes in one crossing, and the ranges that enclose its parts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace viaduct {

/// Where the rows of a motion lie among those of a coarser table, in which values are linear.
struct RowMap {
  double first = 0, per_row = 0;

  [[nodiscard]] double operator()(std::size_t row) const {
    return first + per_row * static_cast<double>(row);
  }
};

/// Rows of one value for each mode. A search rules out most of them by the enclosures of their
/// stages, and most of the rest by those of their blocks.
struct ModalRows {
  static constexpr std::size_t block = 16;  ///< rows
  static constexpr std::size_t padding =
      16;  ///< the room that a vector needs after any array's end

  std::size_t rows = 0, width = 0;
  std::vector<float> values;

  /// The first row of each stage, and then the number of rows. It is empty until they are enclosed.
  std::vector<std::size_t> stage_starts;
  std::vector<float> swings;  ///< a row for each stage: how far each mode is from a reference
  /// A row for each block. Each mode stays within its radius of a line from centre − tilt to
  /// centre + tilt.
  std::vector<float> centres, tilts, radii;

  [[nodiscard]] std::size_t blocks() const { return (rows + block - 1) / block; }
  [[nodiscard]] std::size_t stages() const { return stage_starts.size() - 1; }

  /// Leaves the values undefined.
  void resize(std::size_t row_count, std::size_t modes) {
    rows = row_count;
    width = modes;
    values.resize(std::max(values.size(), blocks() * block * width + padding));
    stage_starts.clear();
  }
};

/// The steps of compute/oscillators.inc for some modes, from rest. Each array is padded.
struct Recurrence {
  std::span<const float> gain, damping, stiffness;
  const float* forces;
  std::size_t force_width, force_rows;  ///< the last row goes on for ever
};

/// Fills all rows of the displacements, and as many of the accelerations.
void host_trace(const Recurrence& recurrence, ModalRows& displacements, ModalRows& accelerations);

/// Finds the enclosures of rows whose stages are set. Each holds the row before its first, and a
/// stage's also that after its last. With no reference, the swings are from zero.
void host_enclose(ModalRows& rows, const ModalRows* reference, RowMap map);

}  // namespace viaduct
