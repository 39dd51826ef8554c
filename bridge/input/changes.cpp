// The command line's changes to a line's case, as they reach one of its bridges.
#include "bridge/input/changes.hpp"

#include "base/error.hpp"
#include "bridge/input/contradictions.hpp"
#include "bridge/input/overlay.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

/// Of "table.key=value".
std::pair<std::string, std::string> table_and_key(const std::string& setting) {
  const std::string path = setting.substr(0, setting.find('='));
  const std::size_t dot = path.find('.');
  return {path.substr(0, dot), dot == std::string::npos ? "" : path.substr(dot + 1)};
}

}  // namespace

void set_again(std::span<const std::string> changes, toml::table& document) {
  for (const std::string& change : changes) {
    if (is_removal(change)) continue;
    const auto [name, key] = table_and_key(change);
    if (toml::table* table = table_at(document, name)) erase_rival(*table, key);
    apply_change(change, document);
  }
}

void unset_again(std::span<const std::string> changes, toml::table& document) {
  for (const std::string& change : changes) {
    try {
      if (is_removal(change)) apply_change(change, document);
    } catch (const InputError&) {
      continue;  // it does not have that key
    }
  }
}

void unset_waivers(std::span<const std::string> changes, toml::table& cells) {
  if (!value_at(cells, {"limits", "waive"})) return;
  toml::table left = cells;
  unset_again(changes, left);
  if (!value_at(left, {"limits", "waive"})) erase_key(*table_at(cells, "limits"), "waive");
}

std::vector<std::string> lost_changes(std::span<const std::string> changes,
                                      const RegisterRow& row) {
  if (changes.empty()) return {};
  toml::table settings;
  set_again(changes, settings);
  const toml::table cells = toml::parse(row.toml);
  std::vector<std::string> texts;
  for (const auto compare : {contradictions, detail_contradictions}) {
    for (const Contradiction& own : compare(settings, cells)) {
      // A type gives way to the damping of the row's own case, which the setting has changed.
      if (own.key == "damping_percent" && own.cell == "type" && !row.own_case.empty()) continue;
      texts.push_back(fmt::format(
          "the row's {} replaces the {} of --set; remove that cell, or give the key in the line's "
          "case, where it holds for empty cells alone",
          own.cell, own.key));
    }
  }
  return texts;
}

}  // namespace viaduct::bridge
