// The command line's changes to a line's case, as they reach one of its bridges.
#include "bridge/input/changes.hpp"

#include "base/error.hpp"
#include "base/names.hpp"
#include "bridge/input/overlay.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

bool is_setting(const std::string& change) { return change.find('=') != std::string::npos; }

/// Of "table.key=value".
std::pair<std::string, std::string> table_and_key(const std::string& setting) {
  const std::string path = setting.substr(0, setting.find('='));
  const std::size_t dot = path.find('.');
  return {path.substr(0, dot), dot == std::string::npos ? "" : path.substr(dot + 1)};
}

/// A row's waivers only add to the case's.
bool is_replaced_by(const toml::table& cells, const std::string& table, const std::string& key) {
  if (folded(key) == "waive") return false;
  if (folded(table) != "fatigue")
    return value_at(cells, {table, key}) || value_at(cells, {table, rival_of(key)});
  return value_at(cells, {"detail", key}) || (folded(key) == "details" && cells.contains("detail"));
}

}  // namespace

void set_again(std::span<const std::string> changes, toml::table& document) {
  for (const std::string& change : changes) {
    if (!is_setting(change)) continue;
    const auto [name, key] = table_and_key(change);
    if (toml::table* table = table_at(document, name)) erase_rival(*table, key);
    apply_change(change, document);
  }
}

void unset_again(std::span<const std::string> changes, toml::table& document) {
  for (const std::string& change : changes) {
    try {
      if (!is_setting(change)) apply_change(change, document);
    } catch (const InputError&) {
      continue;  // it does not have that key
    }
  }
}

void warn_of_lost_changes(const toml::table& cells, CaseSource& source) {
  for (const std::string& change : source.changes) {
    const auto [table, key] = table_and_key(change);
    if (is_setting(change) && is_replaced_by(cells, table, key))
      add_new(
          {fmt::format("--set {}.{} does not hold for a row that has its own value", table, key)},
          source.warnings);
  }
}

}  // namespace viaduct::bridge
