// Where a row's cells say otherwise than a case or the command line.
#include "bridge/input/contradictions.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "bridge/input/overlay.hpp"

namespace viaduct::bridge {
namespace {

/// But for the letters' case, and the rounding of a unit's conversion. A list of one is its item.
bool are_alike(const toml::node& one, const toml::node& other) {
  if (one.is_array() && other.is_array())
    return std::ranges::equal(*one.as_array(), *other.as_array(), are_alike);
  if (const toml::array* list = one.as_array())
    return list->size() == 1 && are_alike(list->front(), other);
  if (other.is_array()) return are_alike(other, one);
  if (one.is_string() && other.is_string())
    return folded(one.as_string()->get()) == folded(other.as_string()->get());
  if (one.is_boolean()) return one.value<bool>() == other.value<bool>();
  const double a = one.value_or(HUGE_VAL);
  const double b = other.value_or(HUGE_VAL);
  return std::abs(a - b) <= 1e-9 * std::min(std::abs(a), std::abs(b));
}

void compare(toml::node_view<const toml::node> given, toml::node_view<const toml::node> cells,
             std::vector<Contradiction>& found) {
  if (!given.is_table() || !cells.is_table()) return;
  const toml::table& table = *given.as_table();
  for (const auto& [key, cell] : *cells.as_table()) {
    if (cell.is_table()) {
      compare(value_at(table, {key.str()}), toml::node_view(cell), found);
      continue;
    }
    for (const std::string_view name : {key.str(), rival_of(key.str())}) {
      const auto value = value_at(table, {name});
      if (!value || name == "waive" || (name == "type" && name != key.str())) continue;
      if (name == key.str() && are_alike(*value.node(), cell)) continue;
      found.push_back({std::string(key.str()), std::string(name),
                       static_cast<bool>(value_at(table, {name, "distribution"}))});
    }
  }
}

}  // namespace

std::vector<Contradiction> contradictions(const toml::table& document, const toml::table& cells) {
  std::vector<Contradiction> found;
  compare(value_at(document, {}), value_at(cells, {}), found);
  compare(value_at(document, {"fatigue"}), cells["detail"], found);
  return found;
}

std::vector<Contradiction> detail_contradictions(const toml::table& document,
                                                 const toml::table& cells) {
  const auto details = value_at(document, {"fatigue", "details"});
  std::vector<Contradiction> found;
  compare(details.is_array() ? details[0] : details, cells["detail"], found);
  return found;
}

}  // namespace viaduct::bridge
