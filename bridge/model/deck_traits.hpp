// The kinds of deck, and what each can give.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace viaduct::bridge {

/// How a deck is given: as a beam or a plate to mesh, as imported modes or matrices, or as the
/// results of a finite-element model.
enum class Model { beam, plate, modes, matrices, fe };
constexpr std::array<std::string_view, 5> model_names{"beam", "plate", "modes", "matrices", "fe"};

/// All that code outside the decks and the case's reader may know of a kind of deck.
struct DeckTraits {
  bool is_imported = false;  ///< another program has meshed it, so its sections are not known
  bool gives_forces = true;  ///< the moment and the shear of its whole width, all along it
  bool is_spatial = false;   ///< it is imported with its geometry, and not only along its tracks

  /// Each rail's height, the movement of its ends and the reactions, unless its files lack them.
  [[nodiscard]] constexpr bool knows_its_form() const { return !is_imported || is_spatial; }
  bool operator==(const DeckTraits&) const = default;
};

constexpr std::array<DeckTraits, model_names.size()> deck_traits{{
    {},
    {},
    {.is_imported = true, .gives_forces = false},
    {.is_imported = true, .gives_forces = false},
    {.is_imported = true, .gives_forces = false, .is_spatial = true},
}};

constexpr const DeckTraits& traits_of(Model model) {
  return deck_traits[static_cast<std::size_t>(model)];
}

}  // namespace viaduct::bridge
