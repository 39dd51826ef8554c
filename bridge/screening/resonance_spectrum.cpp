// How far each mode of one bridge swings under each train, against the speed.
#include "bridge/screening/resonance_spectrum.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bridge/screening/modal_bounds.hpp"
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

ResonanceSpectrum::ResonanceSpectrum(const Study& study, const BridgeSample& bridge)
    : bridge_(&bridge),
      speeds_kmh_(node_speeds(study, bridge)),
      envelopes_(study.trains.size(),
                 std::vector<float>(bridge.model->modes() * speeds_kmh_.size())) {
  const ModalBounds bounds(study, bridge.model);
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

std::vector<float> ResonanceSpectrum::swings(int train, Effect effect) const {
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
  const std::size_t locations = model.channels_of(effect)->locations.size();
  const std::size_t nodes = speeds_kmh_.size();
  std::vector<float> sums(locations * nodes);
  cblas_sgemm(CblasRowMajor, CblasTrans, CblasTrans, nodes, locations, modes, 1,
              envelopes_[train].data(), nodes, weights.data(), modes, 0, sums.data(), locations);
  return sums;
}

}  // namespace viaduct::bridge
