// Loading a case file, with the command line's changes to it.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <span>
#include <string>

namespace viaduct {

/// A case file's text, within the limits of size and nesting.
std::string read_case_text(const std::filesystem::path& file);
void check_case_text(std::string_view text, const std::filesystem::path& file);

/// Each change is "table.key=value". A value that is not TOML is taken as text.
toml::table parse_document(std::string_view text, const std::filesystem::path& file,
                           std::span<const std::string> changes);

}  // namespace viaduct
