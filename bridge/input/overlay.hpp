// Laying some keys over a case, as a line's row and a scenario do.
#pragma once

#include <toml++/toml.h>

#include <initializer_list>
#include <string_view>

namespace viaduct::bridge {

/// The value at the end of these keys, in any letter case, or empty if the document has none.
toml::node_view<const toml::node> value_at(const toml::table& document,
                                           std::initializer_list<std::string_view> keys);

/// These take a key in any letter case. The table is null if there is none.
toml::table* table_at(toml::table& table, std::string_view key);
void erase_key(toml::table& table, std::string_view key);

/// The key that says the same in another way, or an empty name.
std::string_view rival_of(std::string_view key);
void erase_rival(toml::table& table, std::string_view key);

/// A key may be a path with dots. It also takes the place of any key that says the same in another
/// way. The values are moved, since a copy would forget where it was written.
void lay_over(toml::table& keys, toml::table& document);

}  // namespace viaduct::bridge
