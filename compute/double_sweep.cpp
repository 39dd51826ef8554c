// The sweep in double precision, and as plain as can be: it sums every point at every step.
#include <algorithm>
#include <numbers>

#include "base/clones.hpp"
#include "compute/fitted_step.hpp"
#include "compute/host.hpp"

namespace viaduct {
namespace {

constexpr int abreast = 4;  // GCC takes a wider vector apart where registers are this wide
using Lanes = double __attribute__((vector_size(abreast * sizeof(double))));

/// One mode of several crossings, as in oscillators.inc.
struct alignas(sizeof(Lanes)) Swing {
  Lanes gain, damping, stiffness;
  Lanes q{}, v{}, a{};
};

Swing swing_of(const Sweep& sweep, int mode, std::span<const int, abreast> lanes) {
  Swing swing{};
  for (int i = 0; i < abreast; ++i) {
    const double zeta = double{sweep.damping_ratios[lanes[i]]} + sweep.extra_damping[mode];
    const double theta = double{sweep.phase_steps[lanes[i]]} * sweep.frequency_ratios[mode];
    const auto [damping, stiffness] = fitted_step(zeta, theta);
    swing.damping[i] = damping;
    swing.stiffness[i] = stiffness;
    swing.gain[i] = theta > 0 ? swing.stiffness[i] / (theta * theta) : 0;
  }
  return swing;
}

/// The peak displacements and accelerations so far, with one crossing in each lane.
struct alignas(sizeof(Lanes)) Tops {
  Lanes q{}, a{};
};

[[gnu::always_inline]] inline void keep_top(Lanes& peaks, const Lanes& values) {
  const Lanes sizes = values < 0 ? -values : values;
  peaks = sizes < peaks ? peaks : sizes;
}

FOR_EACH_PROCESSOR void take_step(std::span<Swing> modes, const float* force,
                                  std::span<const float> shapes, Tops& tops) {
  for (Swing& s : modes) {
    s.a = double{*force++} - s.damping * s.v - s.stiffness * s.q;
    s.v += s.a;
    s.q += s.v;
  }
  for (auto shape = shapes.begin(); shape != shapes.end();) {
    Tops sums;
    for (const Swing& s : modes) {
      const Lanes weight = double{*shape++} * s.gain;
      sums.q += weight * s.q;
      sums.a += weight * s.a;
    }
    keep_top(tops.q, sums.q);
    keep_top(tops.a, sums.a);
  }
}

FOR_EACH_PROCESSOR void search_corner(std::span<const Swing> modes, const float* corner,
                                      std::span<const float> shapes, Tops& tops) {
  const double back = corner[1];
  for (auto shape = shapes.begin(); shape != shapes.end();) {
    Lanes sum{};
    for (const float* force = corner + 2; const Swing& s : modes) {
      sum += double{*shape++} * s.gain *
             (double{*force++} - s.damping * (s.v - back * s.a) - s.stiffness * (s.q - back * s.v));
    }
    keep_top(tops.a, sum);
  }
}

void sweep_lanes(const Sweep& sweep, const Run& run, int first, float* peaks) {
  const std::size_t width = sweep.width();
  std::array<int, abreast> lanes{};  // the spare ones repeat the last
  for (int i = 0; i < abreast; ++i) lanes[i] = run.first_lane + std::min(first + i, run.lanes - 1);
  std::vector<Swing> modes(width);
  for (int m = 0; m < sweep.width(); ++m) modes[m] = swing_of(sweep, m, lanes);

  const auto shapes = std::span(sweep.shapes).first(sweep.points * width);
  const ForceTable& table = *run.forces;
  Tops tops;
  int row = 0;
  const auto advance = [&] {
    take_step(modes, &table.values[std::min(row++, table.steps - 1) * width], shapes, tops);
  };
  for (int c = 0; c < table.corners; ++c) {
    const float* corner = &table.values[table.steps * width + c * (width + 2)];
    while (row < static_cast<int>(corner[0])) advance();
    search_corner(modes, corner, shapes, tops);
  }

  const int exit = row;
  for (bool ringing = true; ringing;) {
    const int done = row - exit;
    advance();
    ringing = false;
    for (int i = 0; i < std::min(abreast, run.lanes - first); ++i) {
      if (done * double{sweep.phase_steps[lanes[i]]} >= 6 * std::numbers::pi) continue;
      peaks[first + i] = static_cast<float>(tops.q[i]);
      peaks[run.lanes + first + i] = static_cast<float>(tops.a[i]);
      ringing = true;
    }
  }
}

}  // namespace

void double_sweep(const Sweep& sweep, std::span<float> peaks) {
  for (const Run& run : sweep.runs) {
    for (int first = 0; first < run.lanes; first += abreast)
      sweep_lanes(sweep, run, first, peaks.data());
    peaks = peaks.subspan(std::size_t{2} * run.lanes);
  }
}

}  // namespace viaduct
