// Finding a key among those that are laid over a case.
#include "bridge/model/changed_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

namespace viaduct::bridge {

bool ChangedKeys::has(std::string_view key) const {
  return std::ranges::any_of(values, [=](const auto& change) {
    return boost::istarts_with(change.first + '.', std::string(key) + '.');
  });
}

bool ChangedKeys::has(Property property) const {
  const PropertyKey& key = key_of(property);
  return has(fmt::format("{}.{}", key.table, key.name)) ||
         (property == Property::damping && has("bridge.type"));
}

}  // namespace viaduct::bridge
