// How far each mode of one bridge swings under each train, against the speed.
#include "bridge/screening/resonance_spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

/// A geometric series over the study's speeds, which fills whole vectors. With little damping a
/// resonance peak is most of an effect, and so must be met more closely.
std::vector<double> node_speeds(const Study& study, const BridgeSample& bridge) {
  constexpr double narrowest = 0.0005;
  constexpr double widest =
      std::numbers::ln2 / levels_per_halving / (speed_lanes - 1);  // a batch in a level
  const double lowest = study.speeds_kmh.front();
  const double ratio = study.speeds_kmh.back() / lowest;
  const double width =
      std::clamp(bridge.damping_ratio / 0.01, 0.3, 1.0) *
      resonance_width(bridge.damping_ratio, bridge.highest_frequency(), bridge.speed(lowest),
                      study.longest_train().length() + bridge.model->track_length());
  const auto vectors = static_cast<std::size_t>(std::log(ratio) /
                                                std::clamp(width, narrowest, widest) / speed_lanes);
  std::vector<double> speeds((vectors + 1) * speed_lanes);
  for (double node = 0; double& speed : speeds)
    speed = std::round(1000 * lowest *
                       std::pow(ratio, node++ / static_cast<double>(speeds.size() - 1))) /
            1000;
  return speeds;
}

}  // namespace

ResonanceSpectrum::ResonanceSpectrum(const Study& study, const BridgeSample& bridge,
                                     const ModalBounds& bounds)
    : bridge_(&bridge),
      speeds_kmh_(node_speeds(study, bridge)),
      envelopes_(study.trains.size(),
                 std::vector<float>(bridge.model->modes() * speeds_kmh_.size())) {
  for (std::size_t first = 0; first < speeds_kmh_.size(); first += speed_lanes) {
    SpeedLanes speeds{};
    for (std::size_t i = 0; i < speed_lanes; ++i)
      speeds[i] = static_cast<float>(bridge.speed(speeds_kmh_[first + i]) / bridge.scale);
    for (std::size_t at = 0;
         const SpeedLanes& found : bounds.envelopes(speeds, bridge.damping_ratio)) {
      const std::size_t mode = at / bounds.forcings();
      const auto most = std::span(envelopes_[at++ % envelopes_.size()])
                            .subspan(mode * speeds_kmh_.size() + first, speed_lanes);
      std::ranges::transform(most, found, most.begin(), std::ranges::max);
    }
  }
}

std::vector<float> ResonanceSpectrum::weights(Effect effect) const {
  const ModalModel& model = *bridge_->model;
  const std::vector<double>& modal = model.channels_of(effect)->modal;
  const std::size_t modes = model.modes();
  std::vector<float> weights(modal.size());
  for (std::size_t mode = 0; mode < modes; ++mode) {
    const double factor =
        effect == Effect::acceleration
            ? 1 / bridge_->mass
            : to_si(*bridge_, effect) * flexibility(model, mode, bridge_->damping_ratio);
    for (std::size_t i = mode; i < weights.size(); i += modes)
      weights[i] = static_cast<float>(bridge_->load_factor * factor * std::abs(modal[i]));
  }
  return weights;
}

std::vector<float> ResonanceSpectrum::excesses(int train, std::span<const float> weights,
                                               std::span<const float> rooms) const {
  std::vector<float> most(speeds_kmh_.size());
  host_excesses(envelopes_[train], weights, rooms, most);
  return most;
}

// In steps of theta radians, a mode's swing comes out higher by up to theta^2 / 12 of itself, and
// its crest may fall between two steps, which loses up to theta^2 / 8.
double ResonanceSpectrum::longest_step(int train, std::span<const float> weights,
                                       std::span<const std::size_t> speeds, double error) const {
  constexpr double max_radians = 2;
  const std::size_t modes = bridge_->model->modes();
  double step = HUGE_VAL;
  std::vector<float> curvatures(modes);
  for (std::size_t mode = 0; mode < modes; ++mode) {
    for (std::size_t i = mode; i < weights.size(); i += modes)
      curvatures[mode] = std::max(curvatures[mode], weights[i]);
    curvatures[mode] *= static_cast<float>(std::pow(bridge_->frequency(mode), 2));
  }
  for (const std::size_t speed : speeds) {
    double curvature = 0;
    for (std::size_t mode = 0; mode < modes; ++mode)
      curvature += curvatures[mode] * envelopes_[train][mode * speeds_kmh_.size() + speed];
    const double seconds =
        std::min(max_radians / bridge_->highest_frequency(), std::sqrt(12 * error / curvature));
    step = std::min(step, seconds * bridge_->speed(speeds_kmh_[speed]));
  }
  return step;
}

}  // namespace viaduct::bridge
