// The points and effects of a deck that another program has modelled in three dimensions.
#pragma once

#include "bridge/decks/readings.hpp"

namespace viaduct::bridge {

/// On each track, of one of the deck's effects.
std::vector<InfluenceLines> influences_of(const SpatialDeck& deck, const OutputChannels& effect);

/// The model has its tracks and its resolution. `kept` are its modes' places among the deck's.
void add_spatial_channels(const Structure& structure, const SpatialDeck& deck,
                          std::span<const std::size_t> kept, const Readout& readout,
                          ModalModel& model);

}  // namespace viaduct::bridge
