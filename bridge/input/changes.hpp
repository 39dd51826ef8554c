// The command line's changes to a line's case, as they reach one of its bridges.
#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>

#include "formats/casefile/case_source.hpp"

namespace viaduct::bridge {

/// Sets the values once more, over whatever has replaced them or their rivals.
void set_again(std::span<const std::string> changes, toml::table& document);
/// Removes those of the removed keys that another document has too.
void unset_again(std::span<const std::string> changes, toml::table& document);

/// For each change that a row's cells replace.
void warn_of_lost_changes(const toml::table& cells, CaseSource& source);

}  // namespace viaduct::bridge
