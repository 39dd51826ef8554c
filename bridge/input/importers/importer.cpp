// What every imported deck is checked for.
#include "bridge/input/importers/importer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/checks/scope.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/decks/imported.hpp"
#include "bridge/decks/mesh_limits.hpp"

namespace viaduct::bridge {
namespace {

Omission too_few_modes(const ModeList& modes, double scale) {
  const double to_hz = scale / two_pi;
  return {
      "acceleration",
      fmt::format("the imported modes end before the code's cut-off, at {:.3g} Hz: it wants all "
                  "up to {:.3g} Hz, and three that move the track{}; export more, or set modes "
                  "in [analysis] if the deck has no others",
                  to_hz * modes.frequencies.back(),
                  code_cutoff_hz(to_hz * modes.frequencies[modes.fundamental]),
                  modes.shares.empty() ? "" : " on each girder")};
}

}  // namespace

double min_frequency_scale(const Study& study, double mean_scale) {
  constexpr double of_samples = 0.5;
  constexpr double of_most_mass = 0.48;
  const bool adds_mass = std::ranges::count(study.reliability_options.remedies, Remedy::mass) > 0;
  const bool varies =
      study.varies(Property::mass_factor) || study.varies(Property::stiffness_factor);
  return mean_scale * (varies ? of_samples : 1) * (adds_mass ? of_most_mass : 1);
}

ModalModel import_model(Importer& files, Study& study, Scope& scope) {
  files.fit_to_deck(study);
  Structure structure = make_structure(study.layout, study.mean);
  const Scale factors = normalise(structure);
  const double scale = std::sqrt(factors.stiffness / factors.mass);
  Readout readout = readout_of(study, structure, ChannelChoice::all);
  const auto deck =
      std::make_shared<ImportedDeck>(files.deck(study, structure, scale, readout.full));
  const auto wanted =
      study.analysis.modes ? ModeChoice{*study.analysis.modes} : modes_by_code(deck->modes, scale);
  const ModeChoice modes =
      wanted.value_or(ModeChoice{static_cast<int>(deck->modes.frequencies.size())});
  if (!wanted) scope.not_checked.push_back(too_few_modes(deck->modes, scale));
  if (modes.lowest > max_modes) refuse_mode_count(study, scale * deck->modes.frequencies.front());
  if (!study.capabilities().is_full_order) readout.left_out = modes.left_out;
  ModalModel model = imported_model(structure, deck, modes.lowest, readout);

  files.review(structure, model, study, scope);
  const std::vector<double> marks = structure.ends_and_supports();
  if (!files.spans_given && (structure.spans() > 1 || marks[1] > 0 || marks[2] < marks[3])) {
    scope.assumed.push_back(
        fmt::format("with no spans_m, the supports are where the modes show them, at x = {:.4g} m",
                    fmt::join(marks.begin() + 1, marks.end() - 1, ", ")));
  }
  return model;
}

}  // namespace viaduct::bridge
