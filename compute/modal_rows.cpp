// Histories with one mode in each vector lane, compiled for every instruction set.
//
// The last vector of a row runs over into the next row. So the vectors of a row are written from
// the last to the first, and each row before the next.
#include "compute/modal_rows.hpp"

#include <algorithm>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/modal_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

constexpr std::size_t lanes = hn::MaxLanes(Vector());

constexpr std::size_t whole_vectors(std::size_t count) {
  return (count + lanes - 1) / lanes * lanes;
}

// Block by block, so that the vectors of a wide row need not wait for each other.
void trace_all(const Recurrence& steps, ModalRows& displacements, ModalRows& accelerations) {
  const std::size_t width = displacements.width;
  std::vector<float> qs(whole_vectors(width));
  std::vector<float> vs(qs.size());
  float* const of_q = displacements.values.data();
  float* const of_a = accelerations.values.data();
  const float* const forces = steps.forces;
  const std::size_t force_width = steps.force_width;
  const std::size_t last_force = steps.force_rows - 1;
  for (std::size_t first = 0; first < displacements.rows; first += ModalRows::block) {
    for (std::size_t mode = qs.size(); mode > 0;) {
      mode -= lanes;
      const Real gain = load(&steps.gain[mode]);
      const Real damping = load(&steps.damping[mode]);
      const Real stiffness = load(&steps.stiffness[mode]);
      Real q = load(&qs[mode]);
      Real v = load(&vs[mode]);
      for (std::size_t row = first; row < first + ModalRows::block; ++row) {
        const Real force = gain * load(forces + std::min(row, last_force) * force_width + mode);
        const Real a = subtract_product(stiffness, q, subtract_product(damping, v, force));
        store(q, of_q + row * width + mode);
        store(a, of_a + row * width + mode);
        v = v + a;
        q = q + v;
      }
      store(q, &qs[mode]);
      store(v, &vs[mode]);
    }
  }
}

void enclose_block(ModalRows& rows, std::size_t block, std::size_t mode) {
  const float* values = &rows.values[mode];
  const std::size_t width = rows.width;
  const std::size_t first = std::max<std::size_t>(block * ModalRows::block, 1) - 1;
  const std::size_t last = std::min((block + 1) * ModalRows::block, rows.rows) - 1;
  Real low = load(values + first * width);
  Real high = low;
  const Real travel = load(values + last * width) - low;
  const Real rise = travel / splat(static_cast<float>(std::max<std::size_t>(last - first, 1)));
  Real steps = splat(0);
  for (std::size_t row = first + 1; row < last; ++row) {
    steps = steps + splat(1);
    const Real level = subtract_product(steps, rise, load(values + row * width));
    low = smaller(low, level);
    high = larger(high, level);
  }
  store(splat(0.5F) * (high + low + travel), &rows.centres[block * width + mode]);
  store(splat(0.5F) * travel, &rows.tilts[block * width + mode]);
  store(splat(0.5F) * (high - low), &rows.radii[block * width + mode]);
}

void enclose_stage(ModalRows& rows, const ModalRows* reference, RowMap map, std::size_t stage,
                   std::size_t mode) {
  const float* values = &rows.values[mode];
  const std::size_t width = rows.width;
  const std::size_t end = std::min(rows.stage_starts[stage + 1] + 1, rows.rows);
  std::size_t row = std::max<std::size_t>(rows.stage_starts[stage], 1) - 1;
  Real most = splat(0);
  // One straight piece of the reference at a time. It ends at zero.
  for (auto piece = static_cast<std::size_t>(map(row));
       reference != nullptr && piece + 1 < reference->rows && row < end; ++piece) {
    const Real start = load(&reference->values[piece * width + mode]);
    const Real rise = load(&reference->values[(piece + 1) * width + mode]) - start;
    const Real per_row = splat(static_cast<float>(map.per_row)) * rise;
    Real line =
        add_product(splat(static_cast<float>(map(row) - static_cast<double>(piece))), rise, start);
    const auto last =
        static_cast<std::size_t>((static_cast<double>(piece + 1) - map.first) / map.per_row);
    for (; row < std::min(last + 1, end); ++row, line = line + per_row)
      most = larger(most, magnitude(load(values + row * width) - line));
  }
  for (; row < end; ++row) most = larger(most, magnitude(load(values + row * width)));
  store(most, &rows.swings[stage * width + mode]);
}

void enclose_all(ModalRows& rows, const ModalRows* reference, RowMap map) {
  for (std::size_t stage = 0, block = 0; stage < rows.stages(); ++stage) {
    for (std::size_t mode = whole_vectors(rows.width); mode > 0; mode -= lanes)
      enclose_stage(rows, reference, map, stage, mode - lanes);
    for (; block * ModalRows::block < rows.stage_starts[stage + 1]; ++block) {
      for (std::size_t mode = whole_vectors(rows.width); mode > 0; mode -= lanes)
        enclose_block(rows, block, mode - lanes);
    }
  }
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(trace_all);
HWY_EXPORT(enclose_all);

void host_trace(const Recurrence& recurrence, ModalRows& displacements, ModalRows& accelerations) {
  HWY_DYNAMIC_DISPATCH(trace_all)(recurrence, displacements, accelerations);
}

void host_enclose(ModalRows& rows, const ModalRows* reference, RowMap map) {
  rows.swings.resize(rows.stages() * rows.width + ModalRows::padding);
  rows.centres.resize(rows.blocks() * rows.width + ModalRows::padding);
  rows.tilts.resize(rows.centres.size());
  rows.radii.resize(rows.centres.size());
  HWY_DYNAMIC_DISPATCH(enclose_all)(rows, reference, map);
}

}  // namespace viaduct
#endif
