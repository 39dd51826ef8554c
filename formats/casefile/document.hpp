// Loading a case file, with the command line's changes to it.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <span>
#include <string>

#include "formats/casefile/case_source.hpp"

namespace viaduct {

/// A case file's text, within the limits of size and nesting.
std::string read_case_text(const std::filesystem::path& file);
void check_case_text(std::string_view text, const std::filesystem::path& file);

/// The change that removes "table.key".
std::string removal_of(const std::string& key);
bool is_removal(const std::string& change);
/// As the command line has it: "--set=table.key=value", or "--unset=table.key".
std::string as_option(const std::string& change);

/// A change is "table.key=value", or a removal. A value that is not TOML is taken as text.
void apply_change(const std::string& change, toml::table& document);

toml::table parse_document(std::string_view text, const std::filesystem::path& file,
                           std::span<const std::string> changes);

/// Reads the source's text, and parses it with its changes. A table that is run in place of a case
/// file has only the changes.
toml::table load_document(CaseSource& source, bool is_table = false);

}  // namespace viaduct
