// The keys of a deck that a user's routine must read, and does not.
#include "bridge/checks/unread_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bridge/solvers/user_routine.hpp"

namespace viaduct::bridge {
namespace {

bool is_mass(Property property) {
  using enum Property;
  return is_among(property, {mass, density, added_mass, ballast_depth, ballast_width,
                             ballast_density, width, height, flange, web});
}

bool is_stiffness(Property property) {
  using enum Property;
  return is_among(property, {stiffness, modulus, first_frequency, stiffness_factor, width, height,
                             flange, web});
}

/// Those that change the deck's motion from one sample, scenario or mass case to the next.
std::set<Property> varying_properties(const Study& study) {
  std::set<Property> all = study.solver->set_by_scenario;
  for (const Variable& variable : study.variables) all.insert(variable.parameter.property);
  if (study.has_mass_cases()) all.insert(Property::ballast_depth);
  std::erase_if(all, [](Property property) {
    return !key_of(property).table.starts_with("bridge") ||
           is_among(property, {Property::bearing_spacing, Property::deck_depth});
  });
  return all;
}

}  // namespace

std::vector<std::string> unread_keys(const Study& study, const BridgeSample& mean) {
  using enum Property;
  if (!study.solver) return {};
  std::set<Property> needed = varying_properties(study);
  std::set<Property> further_masses;
  for (const auto& [parameter, value] : study.mean.all()) {
    if (is_among(parameter.property, {added_mass, ballast_depth}) && value > 0)
      further_masses.insert(parameter.property);
  }
  if (needed.empty() && further_masses.empty()) return {};

  const AskedKeys asked = UserRoutine(study).try_once(mean);
  if (asked.properties.contains(mass) || asked.properties.contains(density))
    needed.merge(further_masses);
  const bool has_stiffness =
      std::ranges::any_of(std::array{stiffness, modulus, first_frequency},
                          [&](Property own) { return asked.properties.contains(own); });
  std::vector<std::string> reasons;
  for (const Property property : needed) {
    if (asked.properties.contains(property) || (is_mass(property) && asked.total_mass) ||
        (is_stiffness(property) && has_stiffness))
      continue;
    reasons.push_back(
        fmt::format("{} does not read {}, so its peaks leave that out; ask VIADUCT_VALUE for it{}",
                    study.solver->routine, key_of(property).name,
                    is_mass(property) ? fmt::format(", or for {}", total_mass_name) : ""));
  }
  return reasons;
}

}  // namespace viaduct::bridge
