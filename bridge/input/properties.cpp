// The physical numbers of a case.
#include "bridge/input/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/names.hpp"

namespace viaduct::bridge {
namespace {

double possible(const CaseValue& value, Property property) {
  if (const auto reason = impossibility(property, value.number())) {
    throw InputError("{}: {}", value.place(), *reason);
  }
  return value.number();
}

Distribution read_bounded(const CaseValue& value, Distribution::Kind kind, Property property) {
  const bool is_flat = kind == Distribution::Kind::uniform;
  const CaseTable table = is_flat ? value.table({"distribution", "low", "high"})
                                  : value.table({"distribution", "low", "mode", "high"});
  const double low = possible(table.at("low", "1.0"), property);
  const double high = possible(table.at("high", "2.0"), property);
  if (high < low) value.reject("has low above high; exchange them");
  if (is_flat) return Distribution::uniform(low, high);
  const CaseValue mode = table.at("mode", "1.5");
  if (mode.number() < low || mode.number() > high)
    mode.reject("is {:g}, but must lie from low to high", mode.number());
  return Distribution::triangular(low, mode.number(), high);
}

Distribution cut_off(const CaseValue& value, const CaseTable& table, Distribution whole) {
  constexpr double min_kept = 1e-6;
  if (const auto low = table.find("low")) whole.low = low->number();
  if (const auto high = table.find("high")) whole.high = high->number();
  if (whole.high < whole.low) value.reject("has low above high; exchange them");
  const auto cut =
      Distribution::with_moments(whole.kind, whole.mean, whole.sd, whole.low, whole.high);
  if (cut.below + cut.above > 1 - min_kept)
    value.reject("has next to nothing between low and high; move them towards the mean");
  return cut;
}

Distribution read_distribution(const CaseValue& value, Property property) {
  Distribution result;
  result.kind = value.table({"distribution", "mean", "cov", "sd", "low", "mode", "high"})
                    .at("distribution", "\"lognormal\"")
                    .choice<Distribution::Kind>(distribution_names);
  if (!result.has_moments()) return read_bounded(value, result.kind, property);
  const CaseTable table = value.table({"distribution", "mean", "cov", "sd", "low", "high"});
  const CaseValue mean = table.at("mean", "1.0");
  result.mean = possible(mean, property);
  const auto cov = table.find("cov");
  const bool may_be_negative = key_of(property).sign == Sign::any;
  if (result.mean == 0 && !may_be_negative) {
    mean.reject("is 0, so every spread would draw negative values");
  }
  if (result.mean <= 0 && (cov || result.kind == Distribution::Kind::lognormal ||
                           result.kind == Distribution::Kind::weibull)) {
    mean.reject("is {:g}, but cov, lognormal and weibull need a positive one; use normal with sd",
                result.mean);
  }
  const auto sd = table.find("sd");
  if (cov.has_value() == sd.has_value()) value.reject("needs either cov or sd, as in cov = 0.05");
  const CaseValue& spread = cov ? *cov : *sd;
  if (spread.number() < 0) spread.reject("is {:g}, but must not be negative", spread.number());
  if (cov && cov->number() >= 2) {
    cov->reject("is {:g}; it is a ratio, so write 5 % as 0.05, or give sd", cov->number());
  }
  result.sd = spread.number() * (cov ? result.mean : 1);
  return cut_off(value, table, result);
}

void refuse_other_models(const CaseTable& table, std::string_view name, Model model) {
  for (const PropertyKey& key : property_keys) {
    const auto value =
        key.table == name && !key.applies_to(model) ? table.find(key.name) : std::nullopt;
    if (!value) continue;
    std::vector<std::string_view> own;
    for (const Property property : properties_of(model, name)) own.push_back(key_of(property).name);
    value->reject("does not apply to model = \"{}\", whose numbers are: {}",
                  name_of(model, model_names), fmt::join(own, ", "));
  }
}

}  // namespace

void read_parameter(const CaseValue& value, Parameter parameter, Study& study) {
  const Property property = parameter.property;
  study.origins.properties.set(parameter, value.place());
  if (value.is_table()) {
    const Distribution distribution = read_distribution(value, property);
    study.variables.push_back({parameter, distribution});
    study.mean.set(parameter, distribution.expectation());
  } else if (may_be_rigid(property) && value.is_text() && folded(value.text()) == "rigid") {
    study.mean.set(parameter, rigid);
  } else {
    study.mean.set(parameter, possible(value, property));
  }
}

CaseTable read_part(const CaseValue& value, const std::vector<PartKey>& numbers,
                    std::vector<std::string_view> others, int part, Study& study) {
  for (const PartKey& key : numbers) others.push_back(key_of(key.property).name);
  CaseTable table = value.table(std::move(others));
  for (const auto& [property, example, usual] : numbers) {
    const std::string_view name = key_of(property).name;
    if (const auto given = example.empty() ? table.find(name) : table.at(name, example)) {
      read_parameter(*given, {property, part}, study);
    } else if (usual) {
      study.mean.set({property, part}, *usual);
    }
  }
  return table;
}

double read_offset(const CaseValue& value, const Study& study) {
  if (!study.twists()) value.reject("needs a deck that twists: a plate, or a beam with GJ_Nm2");
  const auto width = study.mean[Property::plate_width];
  const double edge = width ? *width / 2 : key_of(Property::track_offset).limit;
  if (std::abs(value.number()) > edge) {
    value.reject("has {0:g}, which is off the deck; offsets lie from -{1:g} to {1:g}",
                 value.number(), edge);
  }
  return value.number();
}

void read_properties(const CaseTable& table, std::string_view name, Study& study) {
  constexpr std::array each{"deck", "span", "support", "end of the deck", "track"};
  refuse_other_models(table, name, study.layout.model);
  for (const Property property : properties_of(study.layout.model, name)) {
    const auto value = table.find(key_of(property).name);
    if (!value) continue;
    const std::vector<CaseValue> items = value->items(1000);
    const int wanted = list_size(study.layout, property);
    if (items.size() > 1 && std::ssize(items) != wanted) {
      value->reject("has {} values; give one{}", items.size(),
                    wanted == 1 ? ""
                                : fmt::format(" for all, or {}: one for each {}", wanted,
                                              each.at(static_cast<int>(key_of(property).per))));
    }
    for (int item = items.size() > 1 ? 1 : 0; const CaseValue& one : items) {
      read_parameter(one, {property, item++}, study);
    }
  }
}

}  // namespace viaduct::bridge
