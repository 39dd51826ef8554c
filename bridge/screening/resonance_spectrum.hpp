// How far each mode of one bridge swings under each train, against the speed.
#pragma once

#include <span>
#include <vector>

#include "bridge/screening/modal_bounds.hpp"

namespace viaduct::bridge {

/// The modes' envelopes at speeds so close that no resonance peak hides between them. The bridge
/// must outlive it.
class ResonanceSpectrum {
 public:
  ResonanceSpectrum(const Study& study, const BridgeSample& bridge, const ModalBounds& bounds);

  [[nodiscard]] const std::vector<double>& speeds_kmh() const { return speeds_kmh_; }

  /// What each mode's envelope adds to an effect at most, in SI units: by location and mode.
  [[nodiscard]] std::vector<float> weights(Effect effect) const;

  /// For each speed, the most by which the deck's motion may pass the room at any location.
  [[nodiscard]] std::vector<float> excesses(int train, std::span<const float> weights,
                                            std::span<const float> rooms) const;

  /// The longest step, as a distance, that changes an effect by no more than the error at any of
  /// some speeds. They are given by their numbers.
  [[nodiscard]] double longest_step(int train, std::span<const float> weights,
                                    std::span<const std::size_t> speeds, double error) const;

 private:
  const BridgeSample* bridge_;
  std::vector<double> speeds_kmh_;
  std::vector<std::vector<float>> envelopes_;  // of each train, by mode and speed, on any route
};

}  // namespace viaduct::bridge
