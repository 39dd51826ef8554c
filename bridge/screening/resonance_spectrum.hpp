// How far each mode of one bridge swings under each train, against the speed.
#pragma once

#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// The modes' envelopes at speeds so close that no resonance peak hides between them. The bridge
/// must outlive it.
class ResonanceSpectrum {
 public:
  ResonanceSpectrum(const Study& study, const BridgeSample& bridge);

  [[nodiscard]] const std::vector<double>& speeds_kmh() const { return speeds_kmh_; }

  /// The most that the deck's motion adds to an effect, in SI units: by speed, and then by
  /// location.
  [[nodiscard]] std::vector<float> swings(int train, Effect effect) const;

 private:
  const BridgeSample* bridge_;
  std::vector<double> speeds_kmh_;
  std::vector<std::vector<float>> envelopes_;  // of each train, by mode and speed, on any route
};

}  // namespace viaduct::bridge
