// The ranges within which a bridge of some type and span lies, for what a register does not say.
// The frequencies are the code's band. No source confirms the masses.
#pragma once

#include <optional>
#include <span>

#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {

/// The least and the greatest value of a property.
struct UsualRange {
  double low = 0, high = 0;

  void serialize(auto& archive) { archive(low, high); }
};

/// Per length of a deck with one track. With no type, the range covers all.
UsualRange usual_mass(std::optional<DeckType> type, double span);
/// In per cent, over all types.
UsualRange usual_damping(double span);
/// The band of EN 1991-2, figure 6.10, but for a deck so light that it would then deflect by more
/// than L/600 under Φ·LM71.
UsualRange usual_frequency_hz(std::span<const double> spans, double mass);

}  // namespace viaduct::bridge
