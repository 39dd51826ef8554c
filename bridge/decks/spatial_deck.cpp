// The points and effects of a deck that another program has modelled in three dimensions.
#include "bridge/decks/spatial_deck.hpp"

#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

OutputChannels with_modes(OutputChannels channels, std::span<const std::size_t> kept) {
  const std::vector<double> all = std::exchange(channels.modal, {});
  for (std::size_t row = 0; row < all.size(); row += all.size() / channels.locations.size()) {
    for (const std::size_t mode : kept) channels.modal.push_back(all[row + mode]);
  }
  return channels;
}

}  // namespace

std::vector<InfluenceLines> influences_of(const SpatialDeck& deck, const OutputChannels& effect) {
  const auto along = [&](const Curves& rail) {
    Curves lines(effect.locations.size(), rail.breaks());
    add_combinations(lines, rail, effect.modal);
    return lines;
  };
  std::vector<InfluenceLines> influences;
  influences.reserve(deck.rails.size());
  for (const auto& [right, left] : deck.rails) {
    influences.push_back({along(mean_of(right, left)),
                          {along(mean_of(right, left, heavier_rail_share)),
                           along(mean_of(left, right, heavier_rail_share))}});
  }
  return influences;
}

// A cross girder's influence line is far shorter than any mode's half wave.
void add_spatial_channels(const Structure& structure, const SpatialDeck& deck,
                          std::span<const std::size_t> kept, const Readout& readout,
                          ModalModel& model) {
  constexpr double longest_half_wave = 6.4;
  model.resolution.half_wave = std::min(model.resolution.half_wave, longest_half_wave);
  model.points = with_modes(deck.points, kept);
  if (readout.effects == ChannelChoice::nothing) return;
  for (const OutputChannels& effect : deck.effects) {
    if (effect.effect == Effect::output && readout.effects != ChannelChoice::all) continue;
    add_effect(structure, with_modes(effect, kept), influences_of(deck, effect), readout, model);
  }
}

}  // namespace viaduct::bridge
