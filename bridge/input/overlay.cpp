// Laying some keys over a case.
#include "bridge/input/overlay.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include <array>

#include "base/names.hpp"
#include "bridge/input/case_keys.hpp"

namespace viaduct::bridge {
namespace {

/// Keys that say the same thing.
constexpr std::array<std::array<std::string_view, 2>, 3> rivals{{{"EI_Nm2", "first_frequency_hz"},
                                                                 {"type", "damping_percent"},
                                                                 {"line_speed_kmh", "speeds_kmh"}}};

std::string path_to(const std::string& table, std::string_view key) {
  return (table.empty() ? "" : table + ".") + boost::to_lower_copy(std::string(key));
}

/// Makes the tables on the way to each key that has dots.
void nest(toml::table& keys) {
  toml::table flat = std::exchange(keys, toml::table());
  for (auto&& [key, node] : flat) {
    toml::table* table = &keys;
    std::string_view name = key.str();
    for (std::size_t dot = 0; (dot = name.find('.')) != std::string_view::npos;
         name.remove_prefix(dot + 1)) {
      table = table->emplace<toml::table>(name.substr(0, dot)).first->second.as_table();
      if (table == nullptr) CaseValue(node, std::string(key.str())).reject("is set twice");
    }
    node.visit([&](auto& value) {
      if (!table->insert(toml::key(name, key.source()), std::move(value)).second)
        CaseValue(node, std::string(key.str())).reject("is set twice");
    });
  }
}

/// A table of keys is merged. Any other table, such as a distribution, is one value.
void merge_into(toml::table& keys, toml::table& table, const std::string& path) {
  for (const auto& entry : keys) erase_rival(table, entry.first.str());
  for (auto&& [key, node] : keys) {
    const auto entry = find_key(table, key.str());
    const std::string inner = path_to(path, key.str());
    if (entry != table.end() && entry->second.is_table() && node.is_table() &&
        !keys_of(inner).empty() && inner != "fatigue.traffic") {
      merge_into(*node.as_table(), *entry->second.as_table(), inner);
      continue;
    }
    erase_key(table, key.str());
    node.visit([&, name = key](auto& value) { table.insert(name, std::move(value)); });
  }
}

}  // namespace

toml::node_view<const toml::node> value_at(const toml::table& document,
                                           std::initializer_list<std::string_view> keys) {
  const toml::node* node = &document;
  for (const std::string_view key : keys) {
    const toml::table* table = node->as_table();
    if (table == nullptr || find_key(*table, key) == table->end()) return {};
    node = &find_key(*table, key)->second;
  }
  return toml::node_view(node);
}

toml::table* table_at(toml::table& table, std::string_view key) {
  const auto entry = find_key(table, key);
  return entry == table.end() ? nullptr : entry->second.as_table();
}

void erase_key(toml::table& table, std::string_view key) {
  if (const auto entry = find_key(table, key); entry != table.end()) table.erase(entry);
}

std::string_view rival_of(std::string_view key) {
  for (const auto& pair : rivals) {
    if (const auto found = find_name(key, pair)) return pair.at(1 - *found);
  }
  return {};
}

void erase_rival(toml::table& table, std::string_view key) {
  if (const std::string_view rival = rival_of(key); !rival.empty()) erase_key(table, rival);
}

void lay_over(toml::table& keys, toml::table& document) {
  nest(keys);
  merge_into(keys, document, "");
}

}  // namespace viaduct::bridge
