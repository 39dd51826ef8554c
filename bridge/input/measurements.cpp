// The [measured] table of a case, and the updating of its inputs.
#include "bridge/input/measurements.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/decks/samples.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/sampling.hpp"

namespace viaduct::bridge {
namespace {

/// Chances of a measurement so far out.
constexpr double unexplained = 1e-3, surprising = 0.05;

/// Of each variable, as the study now draws them.
std::vector<Spread> spreads_of(const Study& study) {
  constexpr int samples = 4096;
  std::vector<Spread> spreads(study.variables.size());
  for (int sample = 0; sample < samples; ++sample) {
    const Properties drawn =
        properties_at(study, sobol_normals(spreads.size(), 0, sample * scrambles), {});
    for (std::size_t i = 0; i < spreads.size(); ++i) {
      const double value = *drawn[study.variables[i].parameter];
      auto& [mean, squares] = spreads[i];
      const double deviation = value - mean;
      mean += deviation / (sample + 1);
      squares += deviation * (value - mean);
    }
  }
  for (Spread& spread : spreads) spread.sd = std::sqrt(spread.sd / samples);
  return spreads;
}

void apply(const Measured& measured, const SharedModel& imported, BridgeCase& input) {
  Study& study = input.study;
  ModalModelCache deck(study, imported);
  std::vector<Distribution> distributions;
  distributions.reserve(study.variables.size());
  for (const Variable& variable : study.variables) distributions.push_back(*variable.distribution);
  const auto is_median = [](double value, const Distribution& own) { return value == own.at(0); };
  const auto quantity = [&](std::span<const double> values) -> std::optional<double> {
    Properties properties = study.mean;
    for (std::size_t i = 0; i < values.size(); ++i)
      properties.set(study.variables[i].parameter, values[i]);
    derive_defaults(study, properties);
    if (find_invalid_geometry(study, properties)) return std::nullopt;
    if (const auto given = properties[measured.property]) return given;
    try {
      return deck.analyse(properties).first_frequency() / two_pi;
    } catch (const InputError&) {
      if (std::ranges::equal(values, distributions, is_median)) throw;
      return std::nullopt;
    }
  };
  const std::string_view name = key_of(measured.property).name;
  const auto found = update_from(measured.reading, quantity, distributions, study.dependence);
  if (!found) {
    throw InputError(
        "{}: {} is measured, but no random input changes it; give a distribution to one that does",
        measured.place, name);
  }
  const std::string contrast = fmt::format(
      "{} is measured as {:g} ± {:g}, and 95 % of the case's bridges have {:.4g} to {:.4g}", name,
      measured.reading.value, measured.reading.sd, found->low, found->high);
  if (!(found->chance > unexplained)) {
    throw InputError("{}: the model cannot explain this: {}; check {}, or widen the distributions",
                     measured.place, contrast,
                     measured.property == Property::damping
                         ? "that both are in percent"
                         : "the units, the supports and the ballast");
  }
  if (found->chance < surprising)
    input.warnings.push_back(fmt::format("the model hardly explains a measurement: {}", contrast));
  if (!found->update) {
    throw InputError(
        "{}: {} depends on the random inputs in too uneven a way for their posterior to be found; "
        "fix the inputs that matter least, make the others lognormal, or remove the measurement",
        measured.place, name);
  }
  study.dependence.add(*found->update);
}

}  // namespace

void read_measurements(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = open_table(root, "measured", result);
  // In the order of updating, which must begin with the one that depends on fewer inputs.
  for (const Property property : {Property::damping, Property::first_frequency}) {
    const auto given = table.find(key_of(property).name);
    if (!given) continue;
    if (!given->is_table()) given->reject("needs its error, as in {{ value = 4.1, sd = 0.05 }}");
    need_distributions(*given, result.study);
    const CaseTable own = given->table({"value", "sd"});
    const double value = own.at("value", "4.1").number_within(0, key_of(property).limit);
    const double sd = own.at("sd", "0.05").number_within(1e-5 * value, 10 * value);
    result.measured.push_back({property, {value, sd}, given->place()});
  }
}

void apply_measurements(BridgeCase& input, const SharedModel& imported) {
  if (input.measured.empty() || !input.updated.empty()) return;
  Study& study = input.study;
  const std::vector<Spread> before = spreads_of(study);
  for (const Measured& measured : input.measured) apply(measured, imported, input);
  const std::vector<Spread> after = spreads_of(study);
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].mean == after[i].mean) continue;
    input.updated.push_back({study.name_of(study.variables[i].parameter), before[i], after[i]});
    study.mean.set(study.variables[i].parameter, after[i].mean);
  }
  derive_defaults(study, study.mean);
  study.limits = limits_of(study, study.mean);
  preview_samples(input);
}

}  // namespace viaduct::bridge
