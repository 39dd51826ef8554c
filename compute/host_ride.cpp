// The ride with one crossing in each vector lane, compiled for every instruction set by Highway.
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/host.hpp"
#include "compute/subnormals.hpp"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/host_ride.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

using std::floor;
HWY_INLINE float fmin(float a, float b) { return std::min(a, b); }
HWY_INLINE float fmax(float a, float b) { return std::max(a, b); }

constexpr std::ptrdiff_t STRIDE = hn::MaxLanes(Vector());  // NOLINT(*-identifier-naming)
HWY_INLINE Real fetch(const float* rows, int row) {
  return hn::Load(Vector(), rows + row * STRIDE);
}
HWY_INLINE void put(float* rows, int row, Real x) { hn::Store(x, Vector(), rows + row * STRIDE); }

HWY_INLINE float first_lane(Real x) { return hn::GetLane(x); }

using Phases = const std::uint8_t* const*;
HWY_INLINE Real pick(const float* table, Phases phases, int byte) {
  std::array<float, STRIDE> values{};
  for (std::size_t lane = 0; lane < STRIDE; ++lane) values.at(lane) = table[phases[lane][byte]];
  return hn::LoadU(Vector(), values.data());
}

#include "compute/profile_kernel.inc"
#include "compute/vehicle_kernel.inc"

#include "compute/ride_train.inc"

/// The scope in which the vehicle-bridge kernel is compiled for one number of modes.
template <int MODES>
struct Kernel {
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"

#include "compute/ride_kernel.inc"
};

using Rows = decltype(hwy::AllocateAligned<float>(0));

Rows make_rows(std::size_t rows) { return hwy::AllocateAligned<float>(rows * STRIDE); }

/// Up to a vector of lanes with one step and stride. The spare ones repeat the last.
struct Group {
  std::span<const RideLane> lanes;

  [[nodiscard]] const RideLane& operator[](std::size_t lane) const {
    return lanes[std::min(lane, lanes.size() - 1)];
  }

  [[nodiscard]] Real each(float RideLane::*member) const {
    std::array<float, STRIDE> values{};
    for (std::size_t lane = 0; lane < STRIDE; ++lane) values.at(lane) = (*this)[lane].*member;
    return hn::LoadU(Vector(), values.data());
  }

  void gather(const InteractionBatch& ride, float* rows) const {
    for (std::size_t lane = 0; lane < STRIDE; ++lane) {
      const float* column =
          &ride.samples[column_start((*this)[lane].sample, ride.plan.sample_rows)];
      for (std::ptrdiff_t row = 0; row < ride.plan.sample_rows; ++row)
        rows[row * STRIDE + lane] = column[row * TILE];
    }
  }

  [[nodiscard]] std::array<const std::uint8_t*, STRIDE> phases(const InteractionBatch& ride) const {
    std::array<const std::uint8_t*, STRIDE> starts{};
    for (std::size_t lane = 0; lane < STRIDE; ++lane) {
      starts.at(lane) =
          ride.phases.data() + std::ptrdiff_t{ride.plan.harmonics} * (*this)[lane].sample;
    }
    return starts;
  }
};

template <int MODES>
HWY_NOINLINE void ride_group(Scene& scene, Group group, float* record, Real* peaks) {
  scene.step = group[0].step;
  scene.per_step = group[0].per_step;
  scene.speed = group.each(&RideLane::speed);
  scene.time_step = group.each(&RideLane::time_step);
  scene.first_row = group.each(&RideLane::first_row);
  scene.last_row = group.each(&RideLane::last_row);
  const auto first =
      static_cast<int>(std::ranges::min(group.lanes, {}, &RideLane::first_row).first_row);
  const auto last =
      static_cast<int>(std::ranges::max(group.lanes, {}, &RideLane::last_row).last_row);
  start_scene(&scene);
  if (record != nullptr)
    return Kernel<MODES>::record_crossing(&scene, group[0].stride, first, last, record);
  Kernel<MODES>::ride_crossing(&scene, group[0].stride, first, last, peaks);
}

/// The result is the peaks or, if `recording`, the first lane's record.
void ride_all(const InteractionBatch& ride, bool recording, std::span<float> result) {
  const RidePlan& plan = ride.plan;
  const Rows sample = make_rows(plan.sample_rows);
  const Rows profile = make_rows(plan.cells + 2);
  const Rows state = make_rows(plan.state_rows);
  const Rows output = make_rows(RIDE_PEAKS);
  Scene scene{};
  scene.plan = plan;
  scene.shared = ride.shared.data();
  scene.samples = sample.get();
  scene.profiles = profile.get();
  scene.states = state.get();
  if (plan.cells > 0 && plan.harmonics == 0)
    lay_profile(plan, scene.shared, nullptr, profile.get());
  for (std::span<const RideLane> rest = ride.lanes; !rest.empty();) {
    std::size_t count = 1;
    while (count < std::min<std::size_t>(STRIDE, rest.size()) && rest[count].step == rest[0].step &&
           rest[count].stride == rest[0].stride)
      ++count;
    const Group group{rest.first(count)};
    group.gather(ride, sample.get());
    if (plan.harmonics > 0)
      lay_profile(plan, scene.shared, group.phases(ride).data(), profile.get());
    std::array<Real, RIDE_PEAKS> peaks{};
    with_width<ride_widths>(ride_width(plan.modes), [&]<int MODES>() {
      ride_group<MODES>(scene, group, recording ? result.data() : nullptr, peaks.data());
    });
    if (recording) return;
    for (int peak = 0; peak < RIDE_PEAKS; ++peak) put(output.get(), peak, peaks.at(peak));
    for (std::size_t i = 0; i < count * RIDE_PEAKS; ++i) {
      result[i] = output[i % RIDE_PEAKS * STRIDE + i / RIDE_PEAKS];
    }
    rest = rest.subspan(count);
    result = result.subspan(count * RIDE_PEAKS);
  }
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(ride_all);

void host_ride(const InteractionBatch& ride, std::span<float> peaks) {
  [[maybe_unused]] const NoSubnormals quick;
  HWY_DYNAMIC_DISPATCH(ride_all)(ride, false, peaks);
}

std::vector<float> record_ride(const InteractionBatch& ride) {
  [[maybe_unused]] const NoSubnormals quick;
  const std::size_t rows = static_cast<std::size_t>(ride.lanes.front().last_row) + 1;
  std::vector<float> record(rows * (2 * ride.plan.modes + 2));
  HWY_DYNAMIC_DISPATCH(ride_all)(ride, true, record);
  return record;
}

}  // namespace viaduct
#endif
