// The whole history of the modes in one crossing.
#include "bridge/solvers/motion.hpp"

#include <algorithm>
#include <cmath>

#include "compute/channel_scan.hpp"
#include "compute/fitted_step.hpp"

namespace viaduct::bridge {
namespace {

/// Each mode's coefficients in the recurrence of compute/oscillators.inc, with a gain that gives
/// the normalised displacement.
struct Coefficients {
  Coefficients(const BridgeSample& bridge, double time_step)
      : gain(bridge.model->modes() + ModalRows::padding), damping(gain), stiffness(gain) {
    const ModalModel& model = *bridge.model;
    for (std::size_t m = 0; m < model.modes(); ++m) {
      const FittedStep fitted = fitted_step(bridge.damping_ratio + model.extra_damping[m],
                                            bridge.frequency(m) * time_step);
      damping[m] = static_cast<float>(fitted.damping);
      stiffness[m] = static_cast<float>(fitted.stiffness);
      gain[m] = static_cast<float>(stiffness[m] / std::pow(model.frequencies[m], 2));
    }
  }

  std::vector<float> gain, damping, stiffness;
};

/// Until the free vibration has ended.
std::size_t rows_of(const BridgeSample& bridge, const ForceTable& forces, double time_step) {
  return forces.steps - 1 + static_cast<std::size_t>(std::ceil(bridge.free_seconds() / time_step));
}

/// The motion is smooth at a corner, so it is traced back from the step after.
void add_corners(const Recurrence& steps, std::size_t corners, Motion& motion) {
  const std::size_t width = motion.displacements.width;
  const float* corner = steps.forces + steps.force_rows * steps.force_width;
  float* row = &motion.accelerations.values[motion.displacements.rows * width];
  for (; corners > 0; --corners, corner += steps.force_width + 2, row += width) {
    const std::size_t before = (static_cast<std::size_t>(corner[0]) - 1) * width;
    const float* q = &motion.displacements.values[before];
    const float* a = &motion.accelerations.values[before];
    const float back = corner[1];
    for (std::size_t m = 0; m < width; ++m) {
      const float rate = q[width + m] - q[m];
      row[m] = steps.gain[m] * corner[2 + m] - steps.damping[m] * (rate - back * a[m]) -
               steps.stiffness[m] * (q[width + m] - back * rate);
    }
  }
}

}  // namespace

void trace(const BridgeSample& bridge, const ForceTable& forces, double step, double speed,
           Motion& motion) {
  const std::size_t modes = bridge.model->modes();
  motion.grid = {step};
  motion.time_step = step / speed;
  const std::size_t steps = rows_of(bridge, forces, motion.time_step);
  motion.displacements.resize(steps, modes);
  motion.accelerations.resize(steps + forces.corners, modes);
  const Coefficients all(bridge, motion.time_step);
  const Recurrence recurrence{all.gain,
                              all.damping,
                              all.stiffness,
                              forces.values.data(),
                              static_cast<std::size_t>(kernel_width(static_cast<int>(modes))),
                              static_cast<std::size_t>(forces.steps)};
  host_trace(recurrence, motion.displacements, motion.accelerations);
  add_corners(recurrence, forces.corners, motion);
}

LaneRecurrence recurrence_at(const BridgeSample& bridge, const ForceTable& forces, double step,
                             std::span<const double> speeds) {
  const std::size_t modes = bridge.model->modes();
  const std::vector<SpeedLanes> idle(modes);
  LaneRecurrence steps{idle,
                       idle,
                       idle,
                       {},
                       forces.values.data(),
                       static_cast<std::size_t>(kernel_width(static_cast<int>(modes))),
                       static_cast<std::size_t>(forces.steps),
                       static_cast<std::size_t>(forces.corners),
                       rows_of(bridge, forces, step / std::ranges::max(speeds))};
  for (std::size_t lane = 0; lane < speed_lanes; ++lane) {
    const double time_step = step / speeds[std::min(lane, speeds.size() - 1)];
    steps.to_acceleration[lane] = static_cast<float>(std::pow(time_step, -2));
    const Coefficients own(bridge, time_step);
    for (std::size_t m = 0; m < modes; ++m) {
      steps.gain[m][lane] = own.gain[m];
      steps.damping[m][lane] = own.damping[m];
      steps.stiffness[m][lane] = own.stiffness[m];
    }
  }
  return steps;
}

// A record starts at the entry, one step after the grid does.
void replay(std::span<const float> record, std::size_t row_width, std::size_t first,
            std::span<const float> factors, ModalRows& rows) {
  rows.resize(record.size() / row_width + 1, factors.size());
  for (std::size_t row = 0; row < rows.rows; ++row) {
    std::ranges::transform(factors,
                           record.subspan((std::max<std::size_t>(row, 1) - 1) * row_width + first),
                           &rows.values[row * rows.width], std::multiplies());
  }
}

double crawl_step(const ModalModel& model, const Train& train) {
  constexpr double max_corrections = 2e7;  // 80 MB
  std::size_t channels = 0;
  for (const OutputChannels& effect : model.effects)
    channels = std::max(channels, effect.locations.size());
  return std::max(
      model.resolution.half_wave / StepRule::per_half_wave,
      (train.length() + model.track_length()) * static_cast<double>(channels) / max_corrections);
}

Motion crawl(const ModalModel& model, const ForceTable& forces, double step,
             std::size_t attachments) {
  const std::size_t given = kernel_width(static_cast<int>(model.modes()));
  Motion motion;
  motion.grid = {step};
  ModalRows& rows = motion.displacements;
  rows.values = std::vector<float>((forces.steps + ChannelTable::rows_per_stage) *
                                       (model.modes() + attachments) +
                                   ModalRows::padding);
  rows.resize(forces.steps, model.modes() + attachments);
  for (std::size_t m = 0; m < model.modes(); ++m) {
    const auto flexibility = static_cast<float>(std::pow(model.frequencies[m], -2));
    for (std::size_t row = 0; row < rows.rows; ++row)
      rows.values[row * rows.width + m] = flexibility * forces.values[row * given + m];
  }
  return motion;
}

// The stage after the crawl's last holds all free vibration.
void enclose_displacements(Motion& motion, const Motion& at_rest) {
  ModalRows& rows = motion.displacements;
  const RowMap map = row_map(motion.grid, at_rest.grid);
  rows.stage_starts = {0};
  for (std::size_t end = 0; end < at_rest.displacements.rows;) {
    end += ChannelTable::rows_per_stage;
    const auto start =
        static_cast<std::size_t>(std::ceil((static_cast<double>(end) - map.first) / map.per_row));
    if (start < rows.rows) rows.stage_starts.push_back(start);
  }
  rows.stage_starts.push_back(rows.rows);
  host_enclose(rows, &at_rest.displacements, map);
}

void enclose_accelerations(Motion& motion) {
  constexpr std::size_t rows_per_stage = 8 * ModalRows::block;
  ModalRows& rows = motion.accelerations;
  rows.stage_starts.clear();
  for (std::size_t start = 0; start < rows.rows; start += rows_per_stage)
    rows.stage_starts.push_back(start);
  rows.stage_starts.push_back(rows.rows);
  host_enclose(rows, nullptr, {});
}

}  // namespace viaduct::bridge
