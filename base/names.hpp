// Matching the names that users type against the ones we know.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace viaduct {

/// Letters and digits alone, in lower case, so that "Mass [kg/m]" is "mass_kg_per_m".
std::string folded(std::string_view name);

std::optional<std::size_t> find_name(std::string_view name,
                                     std::span<const std::string_view> known);

/// Levenshtein's: how many letters must be changed, added or removed.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The known name that this one is likely a slip for.
std::optional<std::string_view> nearest_name(std::string_view name,
                                             std::span<const std::string_view> known);

/// `did you mean "x"?` when a known name is near, else the list of them.
std::string suggestion(std::string_view name, std::span<const std::string_view> known);

/// With a question mark for each control character that is not to be kept.
std::string printable(std::string_view text, std::string_view kept = {});

/// Users' text for a message: in quotes, cut short, and with no control characters.
std::string quote(std::string_view text);

/// The names are in the order of the enumeration.
template <class Enum>
constexpr std::string_view name_of(Enum value, std::span<const std::string_view> names) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= names.size()) throw std::out_of_range("a value has no name");
  return names[index];
}

/// An unknown name is an InputError.
template <class Enum>
Enum named(std::string_view name, std::span<const std::string_view> names, std::string_view what) {
  if (const auto index = find_name(name, names)) return static_cast<Enum>(*index);
  throw InputError("unknown {} {}; {}", what, quote(name), suggestion(name, names));
}

}  // namespace viaduct
