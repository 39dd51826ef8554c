// A sweep as a device sees it: tables of modal force, and the oscillators that they drive.
// Time is counted in steps, so one table serves every speed and every bridge of one shape.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/aligned.hpp"

namespace viaduct {

/// One train's modal forces, in rows of `Sweep::width()` values.
/// First come `steps` rows, of which the last is zero. Then come `corners` rows for the moments
/// between steps when an axle enters or leaves, each led by two more values: the next step's
/// number, and how far before that step the moment lies.
struct ForceTable {
  int steps = 0;
  int corners = 0;
  AlignedFloats values;

  void serialize(auto& archive) { archive(steps, corners, values); }
};

/// A table, and the range of lanes that it drives.
struct Run {
  std::shared_ptr<ForceTable> forces;
  int first_lane = 0;
  int lanes = 0;

  void serialize(auto& archive) { archive(forces, first_lane, lanes); }
};

/// The kernel is compiled for these numbers of modes; others are padded with idle modes.
constexpr std::array kernel_widths{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256};
constexpr int max_modes = kernel_widths.back();

constexpr int kernel_width(int modes) { return *std::ranges::lower_bound(kernel_widths, modes); }

/// Calls `job.operator()<width>()`, for one of the widths.
template <const auto& Widths, class Job>
void with_width(int width, const Job& job) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    ((width == Widths[I] ? job.template operator()<Widths[I]>() : void()), ...);
  }
  (std::make_index_sequence<Widths.size()>());
}

/// Crossings by moving loads, one in each lane, with the modes and force tables that they share.
/// A region of points is skipped where the sizes of its modes show that it holds no peak. In the
/// others, every fourth point is a coarse point, and two of those may rule out the group between.
struct Sweep {
  static constexpr std::size_t points_per_group = 4, points_per_region = 33;

  std::vector<float> frequency_ratios;  ///< of each mode to the first
  std::vector<float> extra_damping;     ///< of each mode: its ratio above its lane's
  std::vector<float> shapes;            ///< as `set_shapes` leaves them
  std::vector<float> phase_steps;       ///< of each lane: radians of the first mode in a step
  std::vector<float> damping_ratios;    ///< of each lane
  /// Of each lane, or of none: a peak below its floor is not wanted, and may be given as the floor.
  std::vector<float> displacement_floors, acceleration_floors;
  std::vector<Run> runs;
  int points = 0;

  [[nodiscard]] int width() const { return static_cast<int>(frequency_ratios.size()); }
  /// From a row of modes for each point, none above 1 in size. Each region has its first point, and
  /// then each group with its far coarse point first. After all points come two rows for each
  /// region: each mode's largest size, and how far it can lie off the chord of a group.
  void set_shapes(std::span<const float> rows);

  /// The result holds two peaks for each: run after run, the displacements of its lanes and then
  /// the accelerations of its lanes.
  [[nodiscard]] std::size_t crossings() const {
    std::size_t count = 0;
    for (const Run& run : runs) count += run.lanes;
    return count;
  }

  void serialize(auto& archive) {
    archive(frequency_ratios, extra_damping, shapes, phase_steps, damping_ratios, runs, points);
  }
};

}  // namespace viaduct
