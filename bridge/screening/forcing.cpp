// A train's modal forces in long steps.
#include "bridge/screening/forcing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numerics.hpp"

namespace viaduct::bridge {
namespace {

constexpr double simultaneous = 1e-4;  // m; events that are closer are one
constexpr double just_after = 1e-6;

/// A curve's value and three derivatives at one end of a piece. Beyond the curves, they are zero.
std::array<double, 4> derivatives(const Curves& curves, std::size_t piece, std::size_t curve,
                                  double s) {
  if (piece >= curves.pieces()) return {};
  const Curves::Cubic c = curves.cubic(piece, curve);
  const double h = curves.breaks()[piece + 1] - curves.breaks()[piece];
  return {evaluate(c, s), slope_of(c, s) / h, (2 * c[2] + 6 * s * c[3]) / (h * h),
          6 * c[3] / (h * h * h)};
}

}  // namespace

// A step follows waves that are longer than itself, whatever lies in it. So a break is kept if it
// excites shorter ones notably, beside the kink at the end of a simple span with this half wave. A
// support does, and the end of an element does not.
ForcingBuilder::ForcingBuilder(Curves shapes, double longest_step)
    : shapes_(std::move(shapes)), longest_step_(longest_step) {
  constexpr double notable = 0.015;
  const double kappa = two_pi / longest_step;
  const double least = notable * std::ranges::max(shapes_.amplitudes()) * std::numbers::pi /
                       (steps_per_half_wave * longest_step);
  for (std::size_t piece = 0; piece <= shapes_.pieces(); ++piece) {
    Kink kink{shapes_.breaks()[piece], {}, {}};
    bool is_kept = piece == 0 || piece == shapes_.pieces();
    for (std::size_t mode = 0; mode < shapes_.count(); ++mode) {
      const auto before = derivatives(shapes_, piece - 1, mode, 1);
      const auto after = derivatives(shapes_, piece, mode, 0);
      double strength = 0;
      for (std::size_t order = 4; order-- > 0;)
        strength = strength / kappa + std::abs(after[order] - before[order]);
      is_kept = is_kept || kappa * strength > least;
      kink.of_value.push_back(static_cast<float>(after[0] - before[0]));
      kink.of_slope.push_back(static_cast<float>(after[1] - before[1]));
    }
    if (is_kept) kinks_.push_back(std::move(kink));
  }
}

std::vector<ForcingBuilder::Event> ForcingBuilder::events_of(const Train& train) const {
  std::vector<Event> events;
  events.reserve(kinks_.size() * train.loads.size());
  for (std::size_t axle = 0; axle < train.loads.size(); ++axle) {
    for (const Kink& kink : kinks_)
      events.push_back(
          {train.positions[axle] + kink.distance, static_cast<float>(train.loads[axle]), &kink});
  }
  std::ranges::sort(events, {}, &Event::travelled);
  return events;
}

std::vector<double> ForcingBuilder::step_ends(std::span<const Event> events) const {
  std::vector<double> ends{just_after};
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (i + 1 < events.size() && events[i + 1].travelled < events[i].travelled + simultaneous)
      continue;
    const double start = ends.back();
    const double end = events[i].travelled + just_after;
    const int steps = static_cast<int>(std::ceil((end - start) / longest_step_));
    for (int step = 1; step <= steps; ++step)
      ends.push_back(step == steps ? end : start + (end - start) * step / steps);
  }
  return ends;
}

Forcing ForcingBuilder::build(const Train& train, std::vector<float>& forces) const {
  const std::vector<Event> events = events_of(train);
  Forcing forcing{step_ends(events), {}};
  const std::vector<double>& ends = forcing.ends;
  const std::size_t stride = shapes_.stride();
  forces.assign(ends.size() * stride, 0);
  std::vector<float> slopes(forces.size());
  for (std::size_t axle = 0; axle < train.loads.size(); ++axle)
    shapes_.add_with_slopes(ends, train.positions[axle], train.loads[axle], forces.data(),
                            slopes.data());

  forcing.steps.resize(shapes_.count() * ends.size());
  auto event = events.begin();
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const auto first = event;
    while (event != events.end() && event->travelled < ends[i]) ++event;
    const auto per_length = static_cast<float>(i > 0 ? 1 / (ends[i] - ends[i - 1]) : 0);
    for (std::size_t mode = 0, at = i * stride; mode < shapes_.count(); ++mode, ++at) {
      ForcingStep& step = forcing.steps[mode * ends.size() + i];
      for (const auto& [travelled, load, kink] : std::span(first, event)) {
        step.jump += load * kink->of_value[mode];
        step.kink += load * kink->of_slope[mode];
      }
      if (i == 0) continue;
      const float slope = slopes[at] - step.kink;
      step.impulse = slope - slopes[at - stride];
      step.tilt = (slope + slopes[at - stride]) / 2 -
                  (forces[at] - step.jump - forces[at - stride]) * per_length;
    }
  }
  return forcing;
}

}  // namespace viaduct::bridge
