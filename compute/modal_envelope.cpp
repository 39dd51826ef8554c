// A mode's envelope with one speed in each vector lane, compiled for every instruction set.
#include "compute/modal_envelope.hpp"

#include <algorithm>
#include <cmath>

#include "compute/subnormals.hpp"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // little gain for a longer build
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/modal_envelope.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace viaduct::HWY_NAMESPACE {
namespace {

#include "compute/host_operations.inc"

constexpr std::size_t lanes = hn::MaxLanes(Vector());

/// A complex number in each lane.
struct Complex {
  Real re, im;
};

HWY_INLINE Complex add_product(Complex a, Real b, Complex c) {
  return {add_product(a.re, b, c.re), add_product(a.im, b, c.im)};
}

HWY_INLINE Complex add_product(Complex a, Complex b, Complex c) {
  return {subtract_product(a.im, b.im, add_product(a.re, b.re, c.re)),
          add_product(a.im, b.re, add_product(a.re, b.im, c.im))};
}

/// What a step of some length does to Z: its factor, and the weights of its impulse and its tilt.
struct Transition {
  Complex turn, of_impulse, of_tilt;
};

/// For each whole number of quanta. The integrals are sums over the quanta's middles.
void tabulate(Complex mu, float quantum, std::span<Transition> table) {
  const Complex zero{splat(0), splat(0)};
  const Complex one{splat(1), splat(0)};
  Complex half_turn = one;  // exp(mu quantum / 2)
  for (int power = 4; power > 0; --power)
    half_turn = add_product(add_product(mu, splat(quantum / 2 / static_cast<float>(power)), zero),
                            half_turn, one);
  table[0] = {one, one, zero};
  Complex sum = zero;
  Complex moment = zero;
  for (std::size_t quanta = 1; quanta < table.size(); ++quanta) {
    const auto count = static_cast<float>(quanta);
    const Complex middle = add_product(table[quanta - 1].turn, half_turn, zero);
    sum = add_product(middle, splat(1), sum);
    moment = add_product(middle, splat(count - 0.5F), moment);
    table[quanta] = {add_product(middle, half_turn, zero), add_product(sum, splat(1 / count), zero),
                     add_product(moment, splat(-12 / (count * count)),
                                 add_product(sum, splat(6 / count), zero))};
  }
}

Real follow(const Forcing& forcing, std::size_t mode, Complex mu, double per_quantum,
            const Transition* table) {
  const ForcingStep* step = &forcing.steps[mode * forcing.ends.size()];
  Complex z{splat(0), splat(0)};
  Real most = splat(0);
  std::ptrdiff_t before = 0;
  for (const double end : forcing.ends) {
    const auto now = static_cast<std::ptrdiff_t>(end * per_quantum);
    const Transition& over = table[now - before];
    Complex gained = add_product(mu, splat(step->jump), {splat(step->kink), splat(0)});
    gained = add_product(over.of_impulse, splat(step->impulse), gained);
    gained = add_product(over.of_tilt, splat(step->tilt), gained);
    z = add_product(over.turn, z, gained);
    most = larger(most, add_product(z.re, z.re, z.im * z.im));
    before = now;
    ++step;
  }
  return root(most);
}

// The steps' ends are rounded to quanta, so that a table holds every exponential. That turns what
// happens there by at most half a quantum's phase, and the errors do not add up along the way.
void follow_all(std::span<const Forcing> forcings, double longest_step, const ModeAtSpeeds& mode,
                SpeedLanes* sizes) {
  constexpr double radians_per_quantum = 0.1;
  constexpr double min_quanta = 8;  // in the longest step
  const double quanta = std::max(min_quanta, std::ceil(std::ranges::max(mode.wavenumbers) *
                                                       longest_step / radians_per_quantum));
  const auto size = static_cast<std::size_t>(quanta) + 2;
  const auto table = hwy::AllocateAligned<Transition>(size);
  const float zeta = mode.damping_ratio;
  for (std::size_t first = 0; first < mode.wavenumbers.size(); first += lanes) {
    const Real kappa = hn::LoadU(Vector(), &mode.wavenumbers[first]);
    const Complex mu{splat(-zeta) * kappa, splat(std::sqrt(1 - zeta * zeta)) * kappa};
    tabulate(mu, static_cast<float>(longest_step / quanta), {table.get(), size});
    for (std::size_t i = 0; i < forcings.size(); ++i)
      hn::StoreU(follow(forcings[i], mode.mode, mu, quanta / longest_step, table.get()), Vector(),
                 &sizes[i][first]);
  }
}

void find_excesses(std::span<const float> envelopes, std::span<const float> weights,
                   std::span<const float> rooms, std::span<float> most) {
  const std::size_t modes = envelopes.size() / most.size();
  for (std::size_t first = 0; first < most.size(); first += lanes) {
    Real largest = splat(-HUGE_VALF);
    for (const float* weight = weights.data(); const float room : rooms) {
      Real sum = splat(-room);
      for (std::size_t m = 0; m < modes; ++m)
        sum = add_product(splat(*weight++), load(&envelopes[m * most.size() + first]), sum);
      largest = larger(largest, sum);
    }
    store(largest, &most[first]);
  }
}

}  // namespace
}  // namespace viaduct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace viaduct {

HWY_EXPORT(follow_all);
HWY_EXPORT(find_excesses);

void host_envelopes(std::span<const Forcing> forcings, double longest_step,
                    const ModeAtSpeeds& mode, std::span<SpeedLanes> sizes) {
  [[maybe_unused]] const NoSubnormals quick;
  HWY_DYNAMIC_DISPATCH(follow_all)(forcings, longest_step, mode, sizes.data());
}

void host_excesses(std::span<const float> envelopes, std::span<const float> weights,
                   std::span<const float> rooms, std::span<float> most) {
  HWY_DYNAMIC_DISPATCH(find_excesses)(envelopes, weights, rooms, most);
}

}  // namespace viaduct
#endif
