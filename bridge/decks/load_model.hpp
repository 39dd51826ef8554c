// Load Models 71 and SW/0, placed where they do the most.
#pragma once

#include <span>

#include "bridge/decks/influence.hpp"
#include "bridge/model/modal_model.hpp"

namespace viaduct::bridge {

/// There is an influence for each of the model's tracks. Any part of LM71 that would relieve a
/// location is left out, and no part of SW/0 (EN 1991-2, 6.8.1), which is for continuous decks.
/// Unless `everywhere`, only the value on all tracks is found.
StaticExtreme under_load_models(const ModalModel& model, const OutputChannels& channels,
                                std::span<const InfluenceLines> influences, bool is_continuous,
                                bool everywhere);

}  // namespace viaduct::bridge
