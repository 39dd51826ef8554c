// What a kind of deck is. Each has a file, and ends as a ModalModel.
#pragma once

#include <memory>
#include <string>

#include "bridge/decks/geometry.hpp"
#include "bridge/decks/given_keys.hpp"
#include "bridge/decks/readings.hpp"

namespace viaduct::bridge {

/// Solves the modes of one normalised structure. No answer depends on earlier questions. The study
/// and the structure must outlive it.
class ModeSolver {
 public:
  virtual ~ModeSolver() = default;

  /// At least so many, if the deck has them.
  virtual ModeList list(int count) = 0;
  /// Of the lowest modes, with the output channels that the readout asks for. The mesh is to be
  /// fine enough for `meshed_for` modes.
  virtual ModalModel model(int count, int meshed_for, const Readout& readout) = 0;

  /// Prepares `solver_near`. The variations show how other structures may differ from this one.
  virtual void prepare_for(std::span<const Structure> /*variations*/, const Readout& /*readout*/,
                           int /*modes*/) {}
  /// A quicker solver of a structure near this one, within 0.1 %, or null. This must outlive it.
  virtual std::unique_ptr<ModeSolver> solver_near(const Structure& /*structure*/) {
    return nullptr;
  }
};

/// One kind of deck: its rules, its mechanics and its description.
struct DeckKind {
  /// A key that is missing, or that contradicts another, is an InputError.
  void (*check_keys)(const GivenKeys& given);
  std::optional<InvalidGeometry> (*find_invalid)(const Layout&, const Properties&) =
      [](const Layout&, const Properties&) { return std::optional<InvalidGeometry>(); };
  Section (*section)(const Layout& layout, const LocalProperties& given);
  /// `mean` is the mean bridge's model, once there is one.
  std::unique_ptr<ModeSolver> (*solver)(const Study&, const Structure&, const ModalModel* mean);
  std::string (*assumption)(const Study& study);
  /// What to check if its modes show an odd mass.
  std::string_view mass_advice =
      "the units of its mass, and that the modes kept include one that bends it";
};

template <class Solver>
std::unique_ptr<ModeSolver> make_solver(const Study& study, const Structure& structure,
                                        const ModalModel* /*mean*/) {
  return std::make_unique<Solver>(study, structure);
}

extern const DeckKind beam_deck, plate_deck, modes_deck, matrices_deck, fe_deck;

inline const DeckKind& kind_of(const Layout& layout) {
  static constexpr std::array<const DeckKind*, model_names.size()> kinds{
      &beam_deck, &plate_deck, &modes_deck, &matrices_deck, &fe_deck};
  return *kinds[static_cast<std::size_t>(layout.model)];
}

}  // namespace viaduct::bridge
