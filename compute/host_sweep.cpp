// The sweep with one crossing in each vector lane, compiled for every instruction set by Highway.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "compute/host.hpp"
#include "compute/one_peak.hpp"
#include "compute/subnormals.hpp"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/host_sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

/// The scope in which the sweep's kernel is compiled for one number of modes.
template <int MODES>
struct Kernel {
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"
#include "compute/stretch_kernel.inc"
#include "compute/sweep_kernel.inc"
// The host's own:
#include "compute/one_peak_kernel.inc"
};

/// A height that the next lanes' peaks are very likely to pass, given those of the last. It is
/// lower the more these differ.
Real floor_after(Real peaks) {
  const Real least = hn::MinOfLanes(Vector(), peaks);
  const Real height = splat(0.85F) * least * (least / hn::MaxOfLanes(Vector(), peaks));
  return where_above(height, splat(0), height, splat(0));
}

bool any_stayed_on(Real floor, Real peaks) {
  return any_above(where_above(peaks, floor, splat(0), floor), splat(0));
}

/// A run's values from the first of its lanes on. Spare lanes repeat that first one.
Real staged(const std::vector<float>& values, const Run& run, int first) {
  std::array<float, hn::MaxLanes(Vector())> all{};
  all.fill(values[run.first_lane + first]);
  std::copy_n(&values[run.first_lane + first], std::min<int>(all.size(), run.lanes - first),
              all.begin());
  return load(all.data());
}

void put(Real values, const Run& run, int first, float* to) {
  std::array<float, hn::MaxLanes(Vector())> all{};
  store(values, all.data());
  std::copy_n(all.begin(), std::min<int>(all.size(), run.lanes - first), to + first);
}

// Neighbours have like peaks, so the search skips all below a floor. Lanes of which one does not
// pass it run again without, so the floor changes no result.
template <int MODES>
HWY_NOINLINE void sweep_run(const Sweep& sweep, const Run& run, float* peaks) {
  constexpr int lanes = hn::MaxLanes(Vector());
  Real floor_q = splat(0);
  Real floor_a = splat(0);
  for (int first = 0; first < run.lanes;) {
    const auto stage = [&](const std::vector<float>& values)
                           HWY_ATTR { return staged(values, run, first); };
    const bool has_floors = !sweep.acceleration_floors.empty();
    if (has_floors) {
      floor_q = stage(sweep.displacement_floors);
      floor_a = stage(sweep.acceleration_floors);
    }
    Real displacement = floor_q;
    Real acceleration = floor_a;
    Kernel<MODES>::run_crossing(
        stage(sweep.phase_steps), stage(sweep.damping_ratios), sweep.frequency_ratios.data(),
        sweep.extra_damping.data(), sweep.shapes.data(), sweep.points, run.forces->values.data(),
        run.forces->steps, run.forces->corners, &displacement, &acceleration);
    if (!has_floors &&
        (any_stayed_on(floor_q, displacement) || any_stayed_on(floor_a, acceleration))) {
      floor_q = floor_a = splat(0);
      continue;
    }
    put(displacement, run, first, peaks);
    put(acceleration, run, first, peaks + run.lanes);
    floor_q = floor_after(displacement);
    floor_a = floor_after(acceleration);
    first += lanes;
  }
}

void sweep_all(const Sweep& sweep, float* peaks) {
  for (const Run& run : sweep.runs) {
    with_width<kernel_widths>(sweep.width(),
                              [&]<int MODES>() { sweep_run<MODES>(sweep, run, peaks); });
    peaks += std::ptrdiff_t{2} * run.lanes;
  }
}

template <int MODES>
HWY_NOINLINE void sweep_one_peak(const Sweep& sweep, const Run& run, float* peaks) {
  const bool of_acceleration = std::isinf(sweep.displacement_floors.front());
  std::fill_n(peaks, 2 * run.lanes, HUGE_VALF);
  for (int first = 0; first < run.lanes; first += hn::MaxLanes(Vector())) {
    const Real floor =
        staged(of_acceleration ? sweep.acceleration_floors : sweep.displacement_floors, run, first);
    put(Kernel<MODES>::run_one_peak(sweep, *run.forces, staged(sweep.phase_steps, run, first),
                                    staged(sweep.damping_ratios, run, first), of_acceleration,
                                    floor),
        run, first, of_acceleration ? peaks + run.lanes : peaks);
  }
}

void sweep_all_for_one_peak(const Sweep& sweep, float* peaks) {
  for (const Run& run : sweep.runs) {
    with_width<one_peak_widths>(sweep.width(),
                                [&]<int MODES>() { sweep_one_peak<MODES>(sweep, run, peaks); });
    peaks += std::ptrdiff_t{2} * run.lanes;
  }
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(sweep_all);
HWY_EXPORT(sweep_all_for_one_peak);
HWY_EXPORT(target_name);

void host_sweep(const Sweep& sweep, std::span<float> peaks) {
  [[maybe_unused]] const NoSubnormals quick;
  HWY_DYNAMIC_DISPATCH(sweep_all)(sweep, peaks.data());
}

void host_sweep_one_peak(const Sweep& sweep, std::span<float> peaks) {
  [[maybe_unused]] const NoSubnormals quick;
  HWY_DYNAMIC_DISPATCH(sweep_all_for_one_peak)(sweep, peaks.data());
}

std::string host_vector_instructions() {
  const std::string name = HWY_DYNAMIC_DISPATCH(target_name)();
  return name == "AVX3" ? "AVX-512" : name;
}

}  // namespace viaduct
#endif
