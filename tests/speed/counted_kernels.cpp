// The kernels on numbers that count their own arithmetic.
#include "tests/speed/counted_kernels.hpp"

#include <cmath>

#include "compute/modules/gpu_layout.hpp"

namespace viaduct {
namespace {

long operations = 0;

struct Real {
  Real(float its_value = 0) : value(its_value) {}
  float value;
};

template <class T>
T counted(T result) {
  ++operations;
  return result;
}

Real operator+(Real a, Real b) { return counted(a.value + b.value); }
Real operator-(Real a, Real b) { return counted(a.value - b.value); }
Real operator*(Real a, Real b) { return counted(a.value * b.value); }
Real operator/(Real a, Real b) { return counted(a.value / b.value); }
Real add_product(Real a, Real b, Real c) { return counted(std::fma(a.value, b.value, c.value)); }
Real subtract_product(Real a, Real b, Real c) { return add_product(-a.value, b, c); }
Real larger(Real a, Real b) { return counted(std::max(a.value, b.value)); }
Real smaller(Real a, Real b) { return counted(std::min(a.value, b.value)); }
bool any_above(Real a, Real b) { return counted(a.value > b.value); }
Real where_above(Real a, Real b, Real yes, Real no) { return any_above(a, b) ? yes : no; }
Real root(Real x) { return counted(std::sqrt(x.value)); }
Real magnitude(Real x) { return std::abs(x.value); }
Real splat(float x) { return x; }
float first_lane(Real x) { return x.value; }

#define STRIDE \
  std::ptrdiff_t { TILE }
Real fetch(const float* rows, int row) { return rows[row * STRIDE]; }
void put(float* rows, int row, Real x) { rows[row * STRIDE] = x.value; }
using Phases = const std::uint8_t*;
Real pick(const float* table, Phases phases, int byte) { return table[phases[byte]]; }
using std::floor, std::fmax, std::fmin;

#define ROUTINE static inline
#define APART ROUTINE
#define GLOBAL
#define EACH_STEP
#define ROLLED
#define IN_REGISTERS
#define ALIGNED(row) (row)
#define UNROLLED
#define FULLY_UNROLLED
#define RAISE(SPACE, peak, size) (*(peak) = std::max(*(peak), first_lane(size)))
#include "compute/profile_kernel.inc"
#include "compute/vehicle_kernel.inc"

#include "compute/ride_train.inc"

template <int MODES>
struct Kernel {
#include "compute/oscillators.inc"
#include "compute/peak_search.inc"
#include "compute/stretch_kernel.inc"
#include "compute/sweep_kernel.inc"

#include "compute/ride_kernel.inc"

#include "compute/modules/gpu_ride.inc"
#include "compute/modules/gpu_sweep.inc"
};

constexpr std::array counted_widths{3, 32};

double count_with(int width, int stride, const auto& job) {
  if (std::ranges::count(counted_widths, width) == 0)
    throw std::invalid_argument("operations are counted for 3 modes, and for 25 to 32");
  operations = 0;
  with_width<counted_widths>(width, job);
  return static_cast<double>(operations) * stride;
}

}  // namespace

double operations_in(const Sweep& sweep, int stride) {
  const GpuLayout layout(sweep);
  std::vector<float> peaks(2 * sweep.crossings());
  return count_with(sweep.width(), stride, [&]<int MODES>() {
    for (int lane = stride / 2; const RunLayout& run : layout.runs) {
      for (; lane < run.lanes; lane += stride) {
        Kernel<MODES>::sweep_lane(lane, &run.table, layout.inputs.data(), sweep.points,
                                  std::ssize(sweep.phase_steps), peaks.data());
      }
      lane -= run.lanes;
    }
  });
}

double operations_in(const InteractionBatch& ride, int stride) {
  std::vector<float> profiles(tiled_size(ride.profiles(), ride.plan.cells + 2));
  std::vector<float> state(tiled_size(1, ride.plan.state_rows));
  std::array<float, RIDE_PEAKS> peaks{};
  for (int sample = 0; ride.plan.cells > 0 && sample < ride.profiles(); ++sample)
    Kernel<3>::lay_column(sample, ride.plan, ride.shared.data(), ride.phases.data(),
                          profiles.data());
  return count_with(ride_width(ride.plan.modes), stride, [&]<int MODES>() {
    for (std::size_t lane = stride / 2; lane < ride.lanes.size(); lane += stride) {
      const typename Kernel<MODES>::Batch alone{
          ride.plan,         ride.shared.data(), ride.samples.data(), profiles.data(),
          &ride.lanes[lane], state.data(),       peaks.data()};
      for (int vehicle = 0; vehicle < ride.plan.vehicles; ++vehicle)
        Kernel<MODES>::ride_vehicle(alone, 0, vehicle, false);
      Kernel<MODES>::ride_deck(alone, 0);
      for (int vehicle = 0; vehicle < ride.plan.vehicles; ++vehicle)
        Kernel<MODES>::ride_vehicle(alone, 0, vehicle, true);
    }
  });
}

}  // namespace viaduct
