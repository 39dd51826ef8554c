// The command line's changes to a line's case, as they reach one of its bridges.
#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>
#include <vector>

#include "bridge/input/register.hpp"

namespace viaduct::bridge {

/// Sets the values once more, over whatever has replaced them or their rivals.
void set_again(std::span<const std::string> changes, toml::table& document);
/// Removes those of the removed keys that another document has too.
void unset_again(std::span<const std::string> changes, toml::table& document);
/// The same for a row's waivers alone. Its other cells hold where the case's key is removed.
void unset_waivers(std::span<const std::string> changes, toml::table& cells);

/// In words, each value that was set and that the row's cells replace.
std::vector<std::string> lost_changes(std::span<const std::string> changes, const RegisterRow& row);

}  // namespace viaduct::bridge
