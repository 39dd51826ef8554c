// A simple span under moving loads in closed form.
//
// Between two events, at which an axle enters or leaves, mode n is driven by Im(F exp(i W t)) with
// W = n pi v / L. It answers with Im(F H exp(i W t)) + Re(C exp(p t)), where p is its pole and C
// makes the motion continuous. The motion is read at each event, and 200 times in a period.
#include "tests/support/exact_span.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace viaduct::bridge {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

struct Mode {
  Complex pole, forcing_rate;
  Complex forced, free;  // at the present time

  [[nodiscard]] double derivative(int order) const {
    Complex a = forced;
    Complex b = free;
    for (int i = 0; i < order; ++i) a *= forcing_rate, b *= pole;
    return a.imag() + b.real();
  }

  void drive(Complex force) {
    const double q = derivative(0);
    const double rate = derivative(1);
    forced = force / ((forcing_rate - pole) * (forcing_rate - std::conj(pole)));
    const double rest = q - forced.imag();
    const double rest_rate = rate - (forced * forcing_rate).imag();
    free = {rest, (rest * pole.real() - rest_rate) / pole.imag()};
  }
};

using Shapes = std::vector<std::vector<double>>;  // by mode, then by point

double largest_sum(const Shapes& shapes, const std::vector<Mode>& modes, int order) {
  thread_local std::vector<double> sums;
  sums.assign(shapes.front().size(), 0);
  for (std::size_t n = 0; n < modes.size(); ++n) {
    const double value = modes[n].derivative(order);
    for (std::size_t p = 0; p < sums.size(); ++p) sums[p] += value * shapes[n][p];
  }
  const auto [least, most] = std::ranges::minmax(sums);
  return std::max(-least, most);
}

void coast(std::vector<Mode>& modes, double duration, const Shapes& shapes, ExactPeaks& peaks) {
  const double fastest = std::max(std::abs(modes.back().pole), 3 * std::abs(modes.front().pole));
  const int readings = static_cast<int>(duration * fastest / (2 * pi) * 200) + 1;
  std::vector<std::pair<Complex, Complex>> turns(modes.size());
  std::ranges::transform(modes, turns.begin(), [dt = duration / readings](const Mode& mode) {
    return std::pair(std::exp(mode.forcing_rate * dt), std::exp(mode.pole * dt));
  });
  for (int i = 0; i < readings; ++i) {
    for (std::size_t n = 0; n < modes.size(); ++n) {
      modes[n].forced *= turns[n].first;
      modes[n].free *= turns[n].second;
    }
    peaks.displacement = std::max(peaks.displacement, largest_sum(shapes, modes, 0));
    peaks.acceleration = std::max(peaks.acceleration, largest_sum(shapes, modes, 2));
  }
}

}  // namespace

ExactPeaks exact_span_peaks(const Study& study) {
  const double span = study.layout.ends_and_supports.back();
  const double mass = *study.mean[Property::mass];
  const double zeta = *study.mean[Property::damping] / 100;
  const double speed = study.speeds_kmh.front() / 3.6;
  const double first = std::pow(pi / span, 2) * std::sqrt(*study.mean[Property::stiffness] / mass);
  const Train& train = study.trains.front();
  std::vector<double> points = study.analysis.points;
  for (int i = 1; study.analysis.points.empty() && i < 200; ++i) points.push_back(span * i / 200);

  std::vector<Mode> modes;
  Shapes shapes;
  for (int n = 1; n <= *study.analysis.modes; ++n) {
    const Complex pole = first * n * n * Complex(-zeta, std::sqrt(1 - zeta * zeta));
    modes.push_back({pole, {0, n * pi * speed / span}, 0, 0});
    shapes.emplace_back();
    for (const double x : points) shapes.back().push_back(std::sin(n * pi * x / span));
  }
  std::vector<double> events = train.positions;
  for (const double position : train.positions) events.push_back(position + span);
  events.push_back(events.back() + 3 * speed * 2 * pi / first);
  std::ranges::sort(events);

  ExactPeaks peaks;
  for (std::size_t e = 0; e + 1 < events.size(); ++e) {
    const double middle = (events[e] + events[e + 1]) / 2;
    for (Mode& mode : modes) {
      Complex force = 0;
      for (std::size_t axle = 0; axle < train.loads.size(); ++axle) {
        if (std::abs(middle - train.positions[axle] - span / 2) > span / 2) continue;
        force += 2 * train.loads[axle] / (mass * span) *
                 std::exp(mode.forcing_rate * (events[e] - train.positions[axle]) / speed);
      }
      mode.drive(force);
    }
    coast(modes, (events[e + 1] - events[e]) / speed, shapes, peaks);
  }
  return peaks;
}

}  // namespace viaduct::bridge
