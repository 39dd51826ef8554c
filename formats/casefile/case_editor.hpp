// Edits to a case's text that keep the user's comments, order, spacing, spelling and line ends.
#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace viaduct {

/// Keys from the root, in any letter case. In a list, a key is an item's number, from 0.
using KeyPath = std::vector<std::string>;

/// The text with that value (TOML source, such as `2.5`, `"abc"`, `[1, 2]`, `{ a = 1 }`) at the
/// path, or without the key if there is no value.
std::string with_key(std::string_view text, const KeyPath& path,
                     std::optional<std::string_view> value);

/// A node's own source in the text that it was parsed from, as the user typed it; for a value, a
/// list or an inline table.
std::string_view source_of(std::string_view text, const toml::node& node);

}  // namespace viaduct
