// Messages and checkpoints hold effects and checks by name, so a new one needs no new format.
#pragma once

#include <cereal/cereal.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "bridge/checks/definitions.hpp"

namespace viaduct::bridge {

/// The number of the row that has this name.
template <class Enum>
Enum row_named(const auto& rows, const std::string& name) {
  const auto row = std::ranges::find_if(rows, [&](const auto& one) { return one.name == name; });
  if (row == rows.end()) throw std::runtime_error("this version has nothing named " + name);
  return static_cast<Enum>(row - rows.begin());
}

template <class Archive>
std::string save_minimal(const Archive& /*archive*/, const Effect& effect) {
  return std::string(definition_of(effect).name);
}
template <class Archive>
void load_minimal(const Archive& /*archive*/, Effect& effect, const std::string& name) {
  effect = row_named<Effect>(effect_definitions, name);
}

template <class Archive>
std::string save_minimal(const Archive& /*archive*/, const Rule& rule) {
  return std::string(definition_of(rule).name);
}
template <class Archive>
void load_minimal(const Archive& /*archive*/, Rule& rule, const std::string& name) {
  rule = row_named<Rule>(check_definitions(), name);
}

}  // namespace viaduct::bridge

CEREAL_SPECIALIZE_FOR_ALL_ARCHIVES(viaduct::bridge::Effect,
                                   specialization::non_member_load_save_minimal)
CEREAL_SPECIALIZE_FOR_ALL_ARCHIVES(viaduct::bridge::Rule,
                                   specialization::non_member_load_save_minimal)
