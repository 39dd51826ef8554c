// The whole history of the modes in one crossing.
#include "bridge/solvers/motion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/fitted_step.hpp"

namespace viaduct::bridge {
namespace {

/// Each mode's coefficients in the recurrence of compute/oscillators.inc, with a gain that gives
/// the normalised displacement.
struct Coefficients {
  Coefficients(const BridgeSample& bridge, double time_step, std::size_t width)
      : gain(width), damping(width), stiffness(width) {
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

/// Writes a block of rows, four modes wide, and their ranges since the row before.
template <class Row>
void fill_block(ModalRows& modal, std::size_t block, std::size_t mode, const Row& row_at) {
  const std::size_t width = modal.width;
  const std::size_t end = std::min((block + 1) * ModalRows::block, modal.rows);
  float* values = &modal.values[mode];
  Four low = block > 0 ? load_four(values + (block * ModalRows::block - 1) * width) : Four{};
  Four high = low;
  for (std::size_t row = block * ModalRows::block; row < end; ++row) {
    const Four four = row_at(row);
    store_four(four, values + row * width);
    low = lesser(low, four);
    high = greater(high, four);
  }
  store_four((high + low) / 2, &modal.centres[block * width + mode]);
  store_four((high - low) / 2, &modal.radii[block * width + mode]);
}

/// Four of a row's forces. Any beyond the modes are the next row's, and must be given no weight.
Four forces_at(const ForceTable& forces, std::size_t width, std::size_t row, std::size_t mode) {
  return load_four(&forces.values[std::min<std::size_t>(row, forces.steps - 1) * width + mode]);
}

}  // namespace

void ModalRows::resize(std::size_t row_count, std::size_t modes) {
  rows = row_count;
  width = in_fours(modes);
  values.resize(std::max(values.size(), blocks() * block * width));
  centres.resize(blocks() * width);
  radii.resize(blocks() * width);
}

void trace(const BridgeSample& bridge, const ForceTable& forces, double step, double speed,
           Motion& motion) {
  const std::size_t modes = bridge.model->modes();
  const std::size_t given = kernel_width(static_cast<int>(modes));
  motion.grid = {step};
  motion.time_step = step / speed;
  const double free_steps = std::ceil(bridge.free_seconds() / motion.time_step);
  const std::size_t steps = forces.steps - 1 + static_cast<std::size_t>(free_steps);
  ModalRows& displacements = motion.displacements;
  ModalRows& accelerations = motion.accelerations;
  displacements.resize(steps, modes);
  accelerations.resize(steps + forces.corners, modes);
  const std::size_t width = displacements.width;
  const Coefficients all(bridge, motion.time_step, width);

  // Block by block, since a long crossing's rows do not fit the cache.
  std::vector<Four> qs(width / 4);
  std::vector<Four> vs(width / 4);
  for (std::size_t b = 0; b < accelerations.blocks(); ++b) {
    for (std::size_t mode = 0; mode < width; mode += 4) {
      const Four gain = load_four(&all.gain[mode]);
      const Four damping = load_four(&all.damping[mode]);
      const Four stiffness = load_four(&all.stiffness[mode]);
      const float* past = &displacements.values[mode];
      float* a = &accelerations.values[mode];
      Four q = qs[mode / 4];
      Four v = vs[mode / 4];
      const auto advance = [&](std::size_t row) {
        const Four change =
            gain * forces_at(forces, given, row, mode) - damping * v - stiffness * q;
        store_four(change, a + row * width);
        v += change;
        return std::exchange(q, q + v);
      };
      const auto acceleration = [&](std::size_t row) {
        if (row < steps) return load_four(a + row * width);
        const float* corner = &forces.values[forces.steps * given + (row - steps) * (given + 2)];
        const std::size_t next = static_cast<std::size_t>(corner[0]) * width;
        const float back = corner[1];
        Four force{};
        for (std::size_t m = mode; m < std::min(mode + 4, modes); ++m)
          force[m - mode] = corner[2 + m];
        const Four rate = load_four(past + next) - load_four(past + next - width);
        return gain * force - damping * (rate - back * load_four(a + next - width)) -
               stiffness * (load_four(past + next) - back * rate);
      };
      if (b < displacements.blocks()) fill_block(displacements, b, mode, advance);
      fill_block(accelerations, b, mode, acceleration);
      qs[mode / 4] = q;
      vs[mode / 4] = v;
    }
  }
}

// A record starts at the entry, one step after the grid does.
void replay(std::span<const float> record, std::size_t row_width, std::size_t first,
            std::span<const float> factors, ModalRows& rows) {
  rows.resize(record.size() / row_width + 1, factors.size());
  for (std::size_t mode = 0; mode < rows.width; mode += 4) {
    const auto recorded = [&](std::size_t row) {
      const float* from = &record[(std::max<std::size_t>(row, 1) - 1) * row_width + first];
      Four four{};
      for (std::size_t m = mode; m < std::min(mode + 4, factors.size()); ++m)
        four[m - mode] = factors[m] * from[m];
      return four;
    };
    for (std::size_t block = 0; block < rows.blocks(); ++block)
      fill_block(rows, block, mode, recorded);
  }
}

Motion crawl(const ModalModel& model, const ForceTable& forces, double step,
             std::size_t attachments) {
  const std::size_t given = kernel_width(static_cast<int>(model.modes()));
  Motion motion;
  motion.grid = {step};
  ModalRows& rows = motion.displacements;
  rows.resize(forces.steps, model.modes() + attachments);
  for (std::size_t mode = 0; mode < rows.width; mode += 4) {
    Four flexibility{};
    for (std::size_t m = mode; m < std::min(mode + 4, model.modes()); ++m) {
      flexibility[m - mode] = static_cast<float>(std::pow(model.frequencies[m], -2));
    }
    const auto at_rest = [&](std::size_t row) {
      return mode < model.modes() ? flexibility * forces_at(forces, given, row, mode) : Four{};
    };
    for (std::size_t block = 0; block < rows.blocks(); ++block)
      fill_block(rows, block, mode, at_rest);
  }
  return motion;
}

}  // namespace viaduct::bridge
