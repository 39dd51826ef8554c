// Coaches on a simple span by sine modes and Runge and Kutta's rule.
#include "tests/support/coupled_span.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <valarray>

namespace viaduct::bridge {
namespace {

using Vector = std::valarray<double>;

constexpr double span = 20, modal_mass = 6000 * span / 2, wheel = 1800;
constexpr double centres = 17.375, wheelbase = 2.5;
constexpr int modes = 3;

double wave(int mode) { return (mode + 1) * std::numbers::pi / span; }
double frequency(int mode) { return wave(mode) * wave(mode) * std::sqrt(7e9 / 6000); }

/// The unknowns are the modes, each bogie's bounce and pitch, and then each body's.
struct Equations {
  int coaches;
  double speed, height;
  double unloading = 0;

  [[nodiscard]] int bodies() const { return modes + 2 * (coaches + 1); }
  [[nodiscard]] int size() const { return bodies() + 2 * coaches; }

  /// Given a guess at the modes' accelerations.
  void add_axle(double t, int axle, const Vector& x, const Vector& v, const Vector& guess,
                Vector& a) {
    const int bogie = modes + axle / 2 * 2;
    const double arm = axle % 2 == 0 ? wheelbase / 2 : -wheelbase / 2;
    const double at = speed * t - (bogie - modes) * centres / 2 - (wheelbase / 2 - arm);
    std::array rail{-height * std::sin(at / 2), -height * speed / 2 * std::cos(at / 2),
                    height * speed * speed / 4 * std::sin(at / 2)};
    const int on_deck = at >= 0 && at <= span ? modes : 0;
    for (int m = 0; m < on_deck; ++m) {
      const double shape = std::sin(wave(m) * at);
      const double slope = speed * wave(m) * std::cos(wave(m) * at);
      rail[0] += shape * x[m];
      rail[1] += shape * v[m] + slope * x[m];
      rail[2] += shape * (guess[m] - std::pow(speed * wave(m), 2) * x[m]) + 2 * slope * v[m];
    }
    const double spring = 2.4e6 * (x[bogie] + arm * x[bogie + 1] - rail[0]) +
                          20e3 * (v[bogie] + arm * v[bogie + 1] - rail[1]);
    a[bogie] -= spring / 3500;
    a[bogie + 1] -= spring * arm / 1715;
    const int ends_carried = axle < 2 || axle >= 2 * coaches ? 1 : 2;
    const double weight = 9.81 * (ends_carried * 47'800 / 4.0 + 1750 + wheel);
    const double contact = weight + spring - wheel * rail[2];
    unloading = std::max(unloading, 1 - contact / weight);
    for (int m = 0; m < on_deck; ++m) a[m] += std::sin(wave(m) * at) * contact / modal_mass;
  }

  // The wheels are so light beside the deck that each pass gains a digit.
  Vector accelerations(double t, const Vector& x, const Vector& v) {
    Vector a(size());
    for (int pass = 0; pass < 5; ++pass) {
      const Vector guess = std::exchange(a, Vector(size()));
      unloading = 0;
      for (int m = 0; m < modes; ++m) a[m] = -frequency(m) * (frequency(m) * x[m] + 0.02 * v[m]);
      for (int axle = 0; axle < 2 * coaches + 2; ++axle) add_axle(t, axle, x, v, guess, a);
    }
    for (int end = 0; end < 2 * coaches; ++end) {
      const int body = bodies() + end / 2 * 2;
      const int bogie = modes + (end + 1) / 2 * 2;
      const double arm = end % 2 == 0 ? centres / 2 : -centres / 2;
      const double spring = 0.7e6 * (x[body] + arm * x[body + 1] - x[bogie]) +
                            40e3 * (v[body] + arm * v[body + 1] - v[bogie]);
      a[body] -= spring / 47'800;
      a[body + 1] -= spring * arm / 1'957'888;
      a[bogie] += spring / 3500;
    }
    return a;
  }
};

}  // namespace

RoutePeaks coupled_span(int coaches, double speed, double height) {
  constexpr double dt = 2e-4;
  Equations equations{coaches, speed, height};
  Vector x(equations.size());
  Vector v = x;
  RoutePeaks peaks;
  const auto raise = [](float& peak, double value) {
    peak = std::max(peak, static_cast<float>(std::abs(value)));
  };
  const double end =
      (span + coaches * centres + wheelbase) / speed + 6 * std::numbers::pi / frequency(0);
  for (int step = height > 0 ? -50'000 : 0; step * dt < end; ++step) {
    const double t = step * dt;
    const Vector a1 = equations.accelerations(t, x, v);
    if (step >= 0) {
      raise(peaks.displacement, x[0] - x[2]);
      raise(peaks.acceleration, a1[0] - a1[2]);
      raise(peaks.wheel_unloading, equations.unloading);
      for (int body = equations.bodies(); body < equations.size(); body += 2) {
        raise(peaks.vehicle_acceleration,
              std::abs(a1[body]) + std::abs(a1[body + 1]) * centres / 2);
      }
    }
    const Vector a2 = equations.accelerations(t + dt / 2, x + dt / 2 * v, v + dt / 2 * a1);
    const Vector a3 =
        equations.accelerations(t + dt / 2, x + dt / 2 * (v + dt / 2 * a1), v + dt / 2 * a2);
    const Vector a4 = equations.accelerations(t + dt, x + dt * (v + dt / 2 * a2), v + dt * a3);
    x += dt * (v + dt / 6 * (a1 + a2 + a3));
    v += dt / 6 * (a1 + 2.0 * (a2 + a3) + a4);
  }
  return peaks;
}

}  // namespace viaduct::bridge
