// What a scenario, or a row of a register, changes in its case.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bridge/model/property.hpp"

namespace viaduct::bridge {

/// The keys that are laid over a case.
struct ChangedKeys {
  std::vector<std::pair<std::string, std::string>> values;  ///< as "table.key", and as text

  /// Whether this "table.key" is set, or a key within it.
  [[nodiscard]] bool has(std::string_view key) const;
  /// The same for a property's key. A type stands for a damping.
  [[nodiscard]] bool has(Property property) const;

  void serialize(auto& archive) { archive(values); }
};

}  // namespace viaduct::bridge
