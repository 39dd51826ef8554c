// The keys of a deck that a user's routine must read, and does not.
#include "bridge/checks/unread_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bridge/checks/scope.hpp"
#include "bridge/solvers/user_routine.hpp"

namespace viaduct::bridge {
namespace {

bool is_mass(Parameter parameter) {
  using enum Property;
  return parameter.segment == 0 &&
         is_among(parameter.property, {mass, density, added_mass, ballast_depth, ballast_width,
                                       ballast_density, width, height, flange, web});
}

bool is_stiffness(Parameter parameter) {
  using enum Property;
  return parameter.segment == 0 &&
         is_among(parameter.property, {stiffness, modulus, first_frequency, stiffness_factor, width,
                                       height, flange, web});
}

bool moves_the_deck(Property property) {
  return key_of(property).table.starts_with("bridge") &&
         !is_among(property, {Property::bearing_spacing, Property::deck_depth});
}

/// From one sample, scenario, mass case or bridge of a line to the next.
bool varies(Parameter parameter, const Study& study, const ChangedKeys& changed) {
  if (study.varies(parameter)) return true;
  if (parameter.property == Property::ballast_depth && study.has_mass_cases()) return true;
  if (parameter.segment != 0) return changed.has("bridge.segments");
  const std::string_view table = key_of(parameter.property).table;
  return changed.has(parameter.property) || (table != "bridge" && changed.has(table));
}

/// Whether it adds to the deck's mass, or replaces a value along a part of the deck.
bool is_further_part(Parameter parameter) {
  using enum Property;
  return parameter.segment != 0 ||
         is_among(parameter.property, {added_mass, ballast_depth, point_mass});
}

bool reads_the_rest_of(Parameter part, const AskedKeys& asked) {
  const auto is_of_its_kind = [&](Parameter own) {
    return is_stiffness(part.property)
               ? own.property != Property::first_frequency && is_stiffness(own)
               : is_among(own.property, {Property::mass, Property::density});
  };
  return asked.total_mass || std::ranges::any_of(asked.parameters, is_of_its_kind);
}

bool is_read(Parameter parameter, const AskedKeys& asked) {
  const auto is_asked = [&](Property own) { return asked.parameters.contains(own); };
  return asked.parameters.contains(parameter) || (is_mass(parameter) && asked.total_mass) ||
         (is_stiffness(parameter) &&
          std::ranges::any_of(
              std::array{Property::stiffness, Property::modulus, Property::first_frequency},
              is_asked));
}

}  // namespace

void add_unread_keys(const Study& study, const BridgeSample& mean, Scope& scope,
                     const ChangedKeys& changed) {
  if (!study.solver) return;
  const auto doubt = [&](std::string_view key, std::string_view remedy) {
    omit(study,
         {std::string(plausibility_name),
          fmt::format("{} does not read {}, so its peaks leave that out; {}", study.solver->routine,
                      key, remedy)},
         scope);
  };
  for (const std::string_view key :
       {"bridge.continuous", "bridge.hinges_m", "bridge.joints_m", "bridge.file"}) {
    if (changed.has(key))
      doubt(key, "give that scenario or bridge its own solver.parameters, and then waive this");
  }
  std::optional<AskedKeys> asked;
  for (const auto& [parameter, value] : study.mean.all()) {
    const bool is_varied = varies(parameter, study, changed);
    const bool may_be_needed = is_varied || (is_further_part(parameter) && value > 0);
    if (!may_be_needed || !moves_the_deck(parameter.property)) continue;
    if (!asked) asked = UserRoutine(study).try_once(mean);
    const bool is_needed = is_varied || reads_the_rest_of(parameter, *asked);
    if (!is_needed || is_read(parameter, *asked)) continue;
    doubt(parameter.name(),
          fmt::format("ask VIADUCT_VALUE for it{}",
                      is_mass(parameter) ? fmt::format(", or for {}", total_mass_name) : ""));
  }
}

}  // namespace viaduct::bridge
