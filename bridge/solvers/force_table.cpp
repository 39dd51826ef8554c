// The modal forces of a train, tabulated by the distance that it has travelled.
#include "bridge/solvers/force_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "bridge/solvers/axle_sums.hpp"
#include "compute/modal_rows.hpp"

namespace viaduct::bridge {
namespace {

/// Where the ends move, an axle's force jumps as it enters or leaves. Sampling would move the jump
/// to the middle of its step; sharing it between the two rows keeps its impulse and its moment.
void place_jump(const Curves& shapes, Grid grid, double position, double corner, double load,
                float* rows, std::size_t width) {
  const double lead = grid.lead(position + corner);
  float* after = rows + grid.row_at_or_after(position + corner) * width;
  for (const double side : {-1.0, 1.0}) {
    const double x = corner + side * position_tolerance;
    if (x < 0 || x > shapes.end()) continue;
    shapes.add_to(after - width, side * load * lead * lead / 2, x);
    shapes.add_to(after, -side * load * (1 - lead) * (1 - lead) / 2, x);
  }
}

}  // namespace

std::vector<double> corner_distances(const Passage& passage, const Train& train) {
  std::vector<double> distances;
  for (const double position : train.positions) {
    for (const double corner : passage.corners) {
      if (passage.ends_move) distances.push_back(position + corner - position_tolerance);
      distances.push_back(position + corner + position_tolerance);
    }
  }
  std::ranges::sort(distances);
  return distances;
}

Passage::Passage(const Track& track, bool runs_backwards)
    : backwards(runs_backwards),
      ends_move(track.ends_move),
      entry(backwards ? track.shapes.end() : track.shapes.start()),
      shapes(by_distance(track.shapes, backwards)),
      corners(track.corners()) {
  for (double& corner : corners) corner = distance_to(corner);
}

int Grid::row_at_or_after(double distance) const {
  return static_cast<int>(std::ceil(distance / step)) + 1;
}

double Grid::lead(double distance) const { return std::ceil(distance / step) - distance / step; }

std::vector<float> tabulate(const Curves& curves, const Train& train, Grid grid, std::size_t rows) {
  std::vector<float> table(rows * curves.stride());
  add_axles(curves, train, grid, table.data(), curves.stride());
  return table;
}

Sweep oscillators_of(const ModalModel& model, std::size_t width,
                     std::span<const double> amplitudes) {
  const std::size_t modes = model.modes();
  Sweep sweep;
  sweep.frequency_ratios.assign(width, 1);
  sweep.extra_damping.resize(width);
  for (std::size_t m = 0; m < modes; ++m) {
    sweep.frequency_ratios[m] = static_cast<float>(model.frequencies[m] / model.frequencies[0]);
    sweep.extra_damping[m] = static_cast<float>(model.extra_damping[m]);
  }
  const std::vector<double>& shapes = model.points.modal;
  std::vector<float> rows(model.points.locations.size() * width);
  for (std::size_t point = 0; point < model.points.locations.size(); ++point) {
    for (std::size_t m = 0; m < modes; ++m) {
      const double shape = shapes[point * modes + m];
      if (shape != 0) rows[point * width + m] = static_cast<float>(shape / amplitudes[m]);
    }
  }
  sweep.set_shapes(rows);
  return sweep;
}

ForceTable tabulate_forces(const Passage& passage, const Train& train, double step) {
  const Grid grid{step};
  const Curves& shapes = passage.shapes;
  const std::size_t width = kernel_width(static_cast<int>(shapes.count()));
  const std::vector<double> distances = corner_distances(passage, train);
  const int steps = grid.row_at_or_after(distances.back()) + 2;
  ForceTable table{
      steps, static_cast<int>(distances.size()),
      AlignedFloats(steps * width + distances.size() * (width + 2) + ModalRows::padding)};
  float* const rows = table.values.data();
  add_axles(shapes, train, grid, rows, width);
  for (std::size_t axle = 0; passage.ends_move && axle < train.loads.size(); ++axle) {
    for (const double corner : passage.corners)
      place_jump(shapes, grid, train.positions[axle], corner, train.loads[axle], rows, width);
  }

  for (float* row = rows + table.steps * width; const double distance : distances) {
    row[0] = static_cast<float>(grid.row_at_or_after(distance));
    row[1] = static_cast<float>(grid.lead(distance));
    for_axles_on(shapes.end(), train, distance,
                 [&](double x, double load) { shapes.add_to(row + 2, load, x); });
    row += width + 2;
  }
  return table;
}

}  // namespace viaduct::bridge
