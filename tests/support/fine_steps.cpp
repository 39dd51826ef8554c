// Any modal deck by the classical Runge-Kutta method with a tiny step.
#include "tests/support/fine_steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <valarray>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {
namespace {

using Modal = std::valarray<double>;

class PeakReader {
 public:
  PeakReader(const Curves& track, const std::vector<double>& points, std::size_t modes)
      : reach_(modes) {
    for (const double x : points) {
      const std::vector<double>& shape = shapes_.emplace_back(track.values(x));
      for (std::size_t m = 0; m < modes; ++m) reach_[m] = std::max(reach_[m], std::abs(shape[m]));
    }
  }

  // Most steps could not beat the peak so far even if all modes had their resonance peaks at one
  // point.
  void keep(double& peak, const Modal& modal) const {
    if ((reach_ * abs(modal)).sum() < peak) return;
    for (const auto& shape : shapes_) {
      peak = std::max(peak,
                      std::abs(std::inner_product(shape.begin(), shape.end(), begin(modal), 0.0)));
    }
  }

 private:
  std::vector<std::vector<double>> shapes_;
  Modal reach_;
};

}  // namespace

ExactPeaks finely_stepped_peaks(const Study& study) {
  const BridgeSample deck = ModalModelCache(study).analyse(study.mean);
  const ModalModel& model = *deck.model;
  const Curves& track = model.tracks.front().shapes;
  const Train& train = study.trains.front();
  const double speed = study.speeds_kmh.front() / 3.6;
  const Modal omega = deck.scale * Modal(model.frequencies.data(), model.modes());

  std::vector<double> points = study.analysis.points;
  for (int i = 0; study.analysis.points.empty() && i < 10 * track.end(); ++i)
    points.push_back(i / 10.0);
  const PeakReader reader(track, points, model.modes());

  // Steps end wherever an axle enters or leaves, so the force is smooth within each.
  std::vector<double> events;
  for (const double x : train.positions)
    events.insert(events.end(), {x / speed, (x + track.end()) / speed});
  events.push_back(deck.crossing_seconds(train, speed));
  std::ranges::sort(events);

  ExactPeaks peaks;
  Modal q(model.modes());
  Modal v(model.modes());
  for (std::size_t e = 0; e + 1 < events.size(); ++e) {
    const double duration = events[e + 1] - events[e];
    const double middle = speed * (events[e] + duration / 2);
    const auto acceleration = [&](double t, const Modal& at, const Modal& rate) {
      Modal a = -omega * (omega * at + 2 * deck.damping_ratio * rate);
      for (std::size_t axle = 0; axle < train.loads.size(); ++axle) {
        if (std::abs(2 * (middle - train.positions[axle]) - track.end()) > track.end()) continue;
        const double x = speed * t - train.positions[axle];
        for (std::size_t m = 0; m < a.size(); ++m) {
          a[m] += train.loads[axle] / deck.mass * track.value(m, std::clamp(x, 0.0, track.end()));
        }
      }
      return a;
    };
    const int steps = static_cast<int>(duration * omega.max() * 16) + 1;
    const double h = duration / steps;
    for (int i = 0; duration > 1e-9 && i <= steps; ++i) {
      const double t = events[e] + i * h;
      const Modal a1 = acceleration(t, q, v);
      reader.keep(peaks.displacement, q);
      reader.keep(peaks.acceleration, a1);
      if (i == steps) break;
      const Modal a2 = acceleration(t + h / 2, q + h / 2 * v, v + h / 2 * a1);
      const Modal a3 = acceleration(t + h / 2, q + h / 2 * v + h * h / 4 * a1, v + h / 2 * a2);
      const Modal a4 = acceleration(t + h, q + h * v + h * h / 2 * a2, v + h * a3);
      q += h * v + h * h / 6 * (a1 + a2 + a3);
      v += h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
    }
  }
  return peaks;
}

}  // namespace viaduct::bridge
