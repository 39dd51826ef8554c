// Accelerations as a logger on a simple span would record them. It shares no code with the solvers.
#pragma once

#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "bridge/model/train_catalogue.hpp"
#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// Sensors at the middle and a quarter of a span of 20 m and 20 t/m, with modes at 4 and 16 Hz.
struct SimulatedRecord : Record {
  explicit SimulatedRecord(double seconds, double its_rate_hz = 200)
      : Record{"simulated", its_rate_hz, {}, {}, {}} {
    const std::vector<float> rest(static_cast<std::size_t>(seconds * rate_hz));
    sensors = {{"middle", rest, {}}, {"quarter", rest, {}}};
  }

  /// Each mode is stepped exactly, with its force held over a step.
  SimulatedRecord& with_train(double from_s, double speed_kmh, double damping = 0.01) {
    constexpr double span = 20, modal_mass = 2e5, pi = std::numbers::pi;
    const Train train = built_in_trains("HSLM-A1").front();
    for (const int mode : {1, 2}) {
      const double omega = 2 * pi * 4 * mode * mode;
      const std::complex<double> root =
          omega * std::complex(-damping, std::sqrt(1 - damping * damping));
      const std::complex<double> turn = std::exp(root / rate_hz / 2.0);
      std::complex<double> state;
      for (auto i = static_cast<std::size_t>(from_s * rate_hz); i < size(); ++i) {
        const double front = (time_s(i) - from_s) * speed_kmh / 3.6;
        double force = 0;
        for (std::size_t axle = 0; axle < train.loads.size() && front < train.length() + span;
             ++axle) {
          const double x = front - train.positions[axle];
          if (x > 0 && x < span)
            force += train.loads[axle] / modal_mass * std::sin(mode * pi * x / span);
        }
        state = turn * state + (turn - 1.0) / root * force;
        const double acceleration = force + (root * root * state).imag() / root.imag();
        state = turn * state + (turn - 1.0) / root * force;
        sensors[0].values[i] += static_cast<float>(acceleration * std::sin(mode * pi / 2));
        sensors[1].values[i] += static_cast<float>(acceleration * std::sin(mode * pi / 4));
      }
    }
    return *this;
  }

  SimulatedRecord& with_noise(float rms) {
    std::mt19937 random(1);  // NOLINT(*-random-generator-seed): the tests must repeat
    std::normal_distribution<float> noise(0, rms);
    for (Sensor& sensor : sensors) {
      for (float& value : sensor.values) value += noise(random);
    }
    return *this;
  }

  SimulatedRecord& rounded_to(float step) {
    for (Sensor& sensor : sensors) {
      for (float& value : sensor.values) value = step * std::round(value / step);
    }
    return *this;
  }
};

}  // namespace viaduct::bridge
