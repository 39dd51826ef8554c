// The physical numbers that describe a bridge, its track and its vehicles.
#include "bridge/model/parameter.hpp"

#include <fmt/core.h>

#include <cmath>

namespace viaduct::bridge {

std::vector<Property> properties_of(Model model, std::string_view table) {
  std::vector<Property> properties;
  for (int number = 0; const PropertyKey& key : property_keys) {
    if (key.applies_to(model) && (table.empty() || key.table == table)) {
      properties.push_back(static_cast<Property>(number));
    }
    ++number;
  }
  return properties;
}

std::optional<std::string> impossibility(Property property, double value) {
  constexpr double least = 0.1;  // of a span, and of an exponent
  const PropertyKey& key = key_of(property);
  const auto but = [&](std::string_view why) {
    return fmt::format("{} is {:g}, {}", key.name, value, why);
  };
  if (value <= 0 && property == Property::support_stiffness) {
    return but("so the deck is free to move; make it positive, or leave it out for rigid supports");
  }
  if (value <= 0 && key.sign == Sign::positive) return but("but must be positive");
  if (value < 0 && key.sign == Sign::not_negative) return but("but must not be negative");
  if (!(std::abs(value) < key.limit)) {
    return but(fmt::format("but must be under {:.4g}{}; check its unit", key.limit,
                           key.sign == Sign::any ? " either way" : ""));
  }
  if ((property == Property::span || property == Property::viscous_exponent) && value < least) {
    return but(fmt::format("but must be at least {}", least));
  }
  return std::nullopt;
}

std::string_view part_name(std::string_view list) {
  list.remove_prefix(list.find('.') + 1);
  if (list.ends_with('s')) list.remove_suffix(list.ends_with("sses") ? 2 : 1);
  return list;
}

std::string Parameter::name() const {
  const std::string_view key = key_of(property).name;
  if (key_of(property).per == Per::part) {
    return fmt::format("{}_{}_{}", part_name(key_of(property).table), item, key);
  }
  if (segment > 0) return fmt::format("segment_{}_{}", segment, key);
  return item > 0 ? fmt::format("{}_{}", key, item) : std::string(key);
}

}  // namespace viaduct::bridge
