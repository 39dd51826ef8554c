// Imports a deck from the results of a finite-element model.
#include "bridge/input/importers/fe_importer.hpp"

#include <fmt/format.h>

#include <future>
#include <numeric>
#include <ranges>

#include "base/names.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/imported.hpp"
#include "formats/fe/model_files.hpp"

namespace viaduct::bridge {
namespace {

/// The vehicles' track layer spreads their wheels itself, and then constant loads are spread as on
/// any other deck.
AxleSpread spread_on_deck(const Study& study) {
  AxleSpread spread = study.spread;
  spread.sleeper_spacing =
      study.spreads_on_deck() ? spread.sleeper_spacing.value_or(usual_sleeper_spacing) : 0;
  return spread;
}

std::string case_names(const fe::Results& results) {
  constexpr std::size_t max_listed = 8;
  std::vector<std::string> names;
  for (const auto& [number, own] : results.load_cases) {
    names.push_back(own.title.empty() ? std::to_string(number)
                                      : fmt::format("{} ({})", number, quote(own.title)));
    if (names.size() == max_listed) break;
  }
  return names.empty() ? "none"
                       : fmt::format("{}{}", fmt::join(names, ", "),
                                     results.load_cases.size() > max_listed ? " and more" : "");
}

}  // namespace

/// Results that are read once, by the first thread that needs them.
struct FeImporter::SharedResults {
  std::shared_future<fe::Results> results;
};

void FeImporter::share_results(std::string key, CaseSource& source) {
  std::set<fe::Site> wanted;
  for (const OutputRequest& output : request_.outputs) wanted.insert(output.site);
  for (const auto [kind, id] : wanted) key += fmt::format(" {}:{}", static_cast<int>(kind), id);
  const auto read = [wanted, files = files_, mesh = placed_->mesh] {
    fe::Results results;
    results.wanted = wanted;
    fe::read_results(files, *mesh, results);
    return results;
  };
  results_ = source.read_once(
      key + " results", [&] { return SharedResults{std::async(std::launch::deferred, read)}; });
}

std::vector<double> FeImporter::modal_masses(const fe::Results& results) const {
  constexpr double tolerance = 0.01;
  const bool is_listed = stated_masses_ && !stated_masses_->value.empty();
  if (is_listed && stated_masses_->value.size() != results.modes.size()) {
    throw InputError(
        "{}: modal_masses has {} values, and the model has {} modes; give one for each",
        stated_masses_->place, stated_masses_->value.size(), results.modes.size());
  }
  std::vector<double> masses;
  for (const auto& [number, mode] : results.modes) {
    if (!stated_masses_ && !(mode.modal_mass > 0.0)) {
      throw InputError(
          R"({}: the model does not say how mode {} is scaled; add scaling = "mass" to [bridge] if its )"
          "modal mass is 1, or else give modal_masses",
          request_.place, number);
    }
    const double stated = is_listed ? stated_masses_->value[masses.size()] : 1;
    if (stated_masses_ && std::abs(mode.modal_mass.value_or(stated) / stated - 1) > tolerance) {
      throw InputError(
          "{}: mode {} has a modal mass of {:g} here, and of {:g} in the model's "
          "files; remove this key",
          stated_masses_->place, number, stated, *mode.modal_mass);
    }
    masses.push_back(mode.modal_mass.value_or(stated));
  }
  return masses;
}

std::vector<int> FeImporter::permanent_cases(const fe::Results& results) const {
  std::vector<int> numbers;
  for (const auto& [name, place] : permanent_) {
    std::vector<int> found;
    for (const auto& [number, own] : results.load_cases) {
      if (name == std::to_string(number)) {
        found = {number};
        break;
      }
      if (!own.title.empty() && folded(name) == folded(own.title)) found.push_back(number);
    }
    if (found.size() != 1) {
      throw InputError(
          "{}: permanent names {}, which is not one static load case of the model; it has {}",
          place, quote(name), case_names(results));
    }
    numbers.push_back(found.front());
  }
  return numbers;
}

// This waits until the case has been read, so that the model can be drawn.
void FeImporter::refuse_miss() const {
  if (!placed_->miss) return;
  const std::size_t track = placed_->tracks.size();
  throw InputError("{}: track {} {}. The model has {}; correct the path, up or units",
                   track_places_[track], track + 1, *placed_->miss, placed_->extent_text());
}

FeModel& FeImporter::read_model(const Study& study) {
  constexpr double min_hz = 0.05, max_hz = 1e6;
  if (model_) return *model_;
  refuse_miss();
  const fe::Results& results = results_->results.get();
  if (results.modes.empty())
    throw InputError("{}: the model has no modes; save the displacements of a frequency analysis",
                     request_.place);
  for (const auto& [number, mode] : results.modes) {
    if (mode.frequency_hz > min_hz && mode.frequency_hz < max_hz) continue;
    throw InputError(
        "{}: mode {} has {:.3g} Hz, which no bridge has; check the model's supports and units",
        request_.place, number, mode.frequency_hz);
  }
  request_.modal_masses = modal_masses(results);
  request_.permanent = permanent_cases(results);
  for (const auto& [parameter, value] : study.mean.all()) {
    if (parameter.property == Property::bearing_spacing)
      request_.bearing_spacing = std::min(value, request_.bearing_spacing.value_or(value));
  }
  placed_->lay_tracks(still_nodes(*placed_, Solutions(*placed_, results, request_.modal_masses)));
  refuse_miss();
  model_ = std::make_unique<FeModel>(*placed_, results, request_, spread_on_deck(study));
  return *model_;
}

std::vector<double> FeImporter::find_spans(const Study& study) {
  if (placed_->miss)
    return {std::min(placed_->paths.front().length(), key_of(Property::span).limit - 1)};
  return read_model(study).spans();
}

void FeImporter::fit_to_deck(Study& study) {
  read_model(study).fit(study,
                        study.origins.properties.anywhere(Property::span).value_or(request_.place));
}

ImportedDeck FeImporter::deck(const Study& study, const Structure& structure, double scale,
                              bool /*with_full_model*/) {
  if (const auto count = std::ssize(model_->solutions().modes()); study.analysis.modes > count) {
    throw InputError("{}: modes is {}, but the model has {}; lower it", study.origins.modes,
                     *study.analysis.modes, count);
  }
  for (const BearingOrDamper& part : study.attachments) model_->add_attachment(part.y(0));
  return model_->deck(structure, min_frequency_scale(study, scale), study.analysis.modes);
}

void FeImporter::review(const Structure& structure, ModalModel& model, Study& study, Scope& scope) {
  model_->review(structure, model, study, scope);
  if (spans_given) return;
  omit(study,
       {std::string(plausibility_name), fmt::format("the modes suggest spans of {:g} m, but can "
                                                    "hide a support on soft bearings; give spans_m",
                                                    fmt::join(model_->spans(), " + "))},
       scope);
}

Json FeImporter::inputs() const {
  Json all = inputs_;
  if (model_ && !model_->permanent_cases().empty()) all["permanent"] = model_->permanent_cases();
  return all;
}

}  // namespace viaduct::bridge
