// A case as a form: the keys that it may have, the values that it has, and what typing does to it.
#pragma once

#include "bridge/input/bridge_case.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::workbench {

/// Every key of the table of keys, with its help, its type and the models that it applies to.
Json form_keys();

/// The text's tree. Each node has its `line`, and `keys` in lower case, `items` or a `value`. All
/// but a table under a heading have their `source`.
Json form_tree(const std::string& text, const std::string& path);

/// Each edit has a `path`, and what was `typed` there, or a `source` in TOML. With neither it
/// removes the key. What is typed becomes a number or a list if it can, unless it `is_text`.
std::string edited(std::string text, const Json& edits);

/// For a case that moves to another folder: each file that it names is named from there.
std::string moved(std::string text, const std::filesystem::path& from,
                  const std::filesystem::path& to);

/// As "table.key", those whose values a file of samples replaces.
Json sampled_keys(const bridge::BridgeCase& input);
/// By "table.key", the plain values that a case has come to, also where it gives none.
Json effective_values(const bridge::BridgeCase& input);

}  // namespace viaduct::workbench
