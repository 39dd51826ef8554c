// The kinds of deck, and what each can give.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace viaduct::bridge {

/// How a deck is given: as a beam or a plate to mesh, or as imported modes or matrices.
enum class Model { beam, plate, modes, matrices };
constexpr std::array<std::string_view, 4> model_names{"beam", "plate", "modes", "matrices"};

/// All that code outside the decks and the case's reader may know of a kind of deck.
struct DeckTraits {
  bool is_imported = false;  ///< another program has meshed it, so its sections are not known
  bool gives_forces = true;  ///< with the bearings' reactions, and each rail's height
};

constexpr std::array<DeckTraits, model_names.size()> deck_traits{{
    {},
    {},
    {.is_imported = true, .gives_forces = false},
    {.is_imported = true, .gives_forces = false},
}};

constexpr const DeckTraits& traits_of(Model model) {
  return deck_traits[static_cast<std::size_t>(model)];
}

}  // namespace viaduct::bridge
