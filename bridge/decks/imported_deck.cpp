// Decks that another program has meshed. An importer has turned their files into an ImportedDeck.
#include "bridge/decks/deck_kind.hpp"
#include "bridge/decks/imported.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

void check_imported(const GivenKeys& given) {
  for (const auto& [parameter, distribution] : given.study.variables) {
    if (parameter.property == span || parameter.property == overhang ||
        parameter.property == bearing_spacing)
      given.refuse({parameter.property}, "cannot be random, since the imported shapes are fixed");
  }
}

Section imported_section(const Layout& /*layout*/, const LocalProperties& given) {
  return {.bending = given[stiffness_factor].value_or(1), .mass = given[mass_factor].value_or(1)};
}

/// Takes a sample's modes from those that came with the mean bridge.
class ImportedSolver : public ModeSolver {
 public:
  ImportedSolver(const Structure& structure, std::shared_ptr<ImportedDeck> deck)
      : structure_(&structure), deck_(std::move(deck)) {}

  ModeList list(int /*count*/) override { return deck_->modes; }
  ModalModel model(int count, int /*meshed_for*/, const Readout& readout) override {
    return imported_model(*structure_, deck_, count, readout);
  }

 private:
  const Structure* structure_;
  std::shared_ptr<ImportedDeck> deck_;
};

std::unique_ptr<ModeSolver> imported_solver(const Study& /*study*/, const Structure& structure,
                                            const ModalModel* mean) {
  return std::make_unique<ImportedSolver>(structure, mean->imported);
}

}  // namespace

const DeckKind modes_deck{
    .check_keys = check_imported,
    .section = imported_section,
    .solver = imported_solver,
    .assumption = [](const Study& /*study*/) -> std::string {
      return "The deck is given by imported modes. They give no forces and no twist, and "
             "deflections under LM71 come from those modes alone.";
    },
    .mass_advice = "that modal_mass_kg goes with the scale of the shapes"};

const DeckKind matrices_deck{
    .check_keys = check_imported,
    .section = imported_section,
    .solver = imported_solver,
    .assumption = [](const Study& /*study*/) -> std::string {
      return "The deck is given by imported matrices, which give no forces and no twist.";
    }};

const DeckKind fe_deck{
    .check_keys = check_imported,
    .section = imported_section,
    .solver = imported_solver,
    .assumption = [](const Study& study) -> std::string {
      return std::string("The deck is given by the modes of a linear finite-element model. ") +
             (study.spreads_on_deck() ? "Three sleepers share each axle. " : "") +
             (study.spread.ballast_depth ? "Ballast spreads it over their whole length."
                                         : "It loads the deck under the two rails.") +
             " A curved track has no centrifugal force.";
    },
    .mass_advice = "units, up, and the scaling of the modes"};

}  // namespace viaduct::bridge
