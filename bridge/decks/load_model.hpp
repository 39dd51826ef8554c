// Load Models 71, SW/0 and SW/2, placed where they do the most.
#pragma once

#include <span>

#include "bridge/decks/influence.hpp"
#include "bridge/model/modal_model.hpp"

namespace viaduct::bridge {

/// The static load models that a deck takes beside LM71.
struct LoadModels {
  bool has_sw0 = false;
  double sw2_factor = 0;  ///< 1/α, since α is put on the others later; 0: no SW/2
};

/// There is an influence for each of the model's tracks. Any part of LM71 that would relieve a
/// location is left out, and no part of SW/0 or SW/2 (EN 1991-2, 6.8.1). Unless `everywhere`, only
/// the value on all tracks is found.
StaticExtreme under_load_models(const ModalModel& model, const OutputChannels& channels,
                                std::span<const InfluenceLines> influences, LoadModels loads,
                                bool everywhere);

}  // namespace viaduct::bridge
