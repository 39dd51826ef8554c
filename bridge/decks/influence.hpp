// Influence lines, and quick upper bounds on what loads do to them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "bridge/model/modal_model.hpp"

namespace viaduct::bridge {

/// An effect's influence lines along one track, one for each of its locations.
struct InfluenceLines {
  Curves central;
  std::vector<Curves> eccentric;  ///< on a deck that twists: with either rail the heavier

  /// Those that the code's load models stand on.
  [[nodiscard]] std::span<const Curves> as_loaded() const {
    return eccentric.empty() ? std::span(&central, 1) : eccentric;
  }
};

/// The largest effect of each sign.
using Extremes = std::array<double, 2>;

/// At each location, under LM71 on all tracks, or under SW/0 if the deck is continuous. They are
/// within a few per cent of the effects.
std::vector<Extremes> load_model_bounds(std::span<const InfluenceLines> influences,
                                        bool is_continuous, double half_wave);

std::vector<SignedLobes> lobes_of(const Curves& lines);

}  // namespace viaduct::bridge
