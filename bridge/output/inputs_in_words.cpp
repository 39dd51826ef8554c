// A case's inputs in words.
#include "bridge/output/inputs_in_words.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

#include "bridge/input/case_keys.hpp"
#include "bridge/output/bridge_inputs.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::bridge {
namespace {

/// The ending of a key, and the unit that it stands for. The longer endings come first.
constexpr auto key_units =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"_kgm2_per_m", " kg·m²/m"},
                                                                  {"_kg_per_m3", " kg/m³"},
                                                                  {"_kg_per_m", " kg/m"},
                                                                  {"_Nm_per_rad", " N·m/rad"},
                                                                  {"_Ns_per_m", " N·s/m"},
                                                                  {"_N_per_m", " N/m"},
                                                                  {"_percent", " %"},
                                                                  {"_kgm2", " kg·m²"},
                                                                  {"_Nm2", " N·m²"},
                                                                  {"_ms2", " m/s²"},
                                                                  {"_kmh", " km/h"},
                                                                  {"_rad", " rad"},
                                                                  {"_deg", "°"},
                                                                  {"_m3", " m³"},
                                                                  {"_kg", " kg"},
                                                                  {"_hz", " Hz"},
                                                                  {"_mm", " mm"},
                                                                  {"_Pa", " Pa"},
                                                                  {"_N", " N"},
                                                                  {"_m", " m"},
                                                                  {"_s", " s"}});

std::pair<std::string_view, std::string_view> ending_and_unit(std::string_view key) {
  for (const auto& row : key_units) {
    if (boost::iends_with(key, row.first)) return row;
  }
  return {};
}

/// The key's help. A segment's keys are those of the deck, or of its section.
std::string label_of(std::string_view table, std::string_view key) {
  for (const std::string_view home : {table, {"bridge"}, {"bridge.section"}}) {
    const auto is_it = [=](const auto& row) {
      return boost::iequals(row.table, home) && boost::iequals(row.name, key);
    };
    if (const auto row = std::ranges::find_if(case_keys(), is_it); row != case_keys().end())
      return std::string(row->help);
    if (const auto* row = std::ranges::find_if(property_keys, is_it); row != property_keys.end())
      return std::string(row->help);
    if (table != "bridge.segments") break;
  }
  if (table == "solver.parameters") return std::string(key);
  std::string words(key.substr(0, key.size() - ending_and_unit(key).first.size()));
  std::ranges::replace(words, '_', ' ');
  return capitalised(words);
}

std::string in_a_sentence(std::string label) {
  label.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(label.front())));
  return label;
}

/// A long list of numbers is told by its ends.
std::string value_text(const Json& value, std::string_view unit) {
  constexpr std::size_t max_numbers = 12;
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.7g}{}", value.get<double>(), unit);
  if (!value.is_structured()) return text_of(value) + std::string(unit);
  if (value.size() > max_numbers && value.is_array() && value.front().is_number()) {
    return fmt::format("{} values from {} to {}", value.size(), value_text(value.front(), ""),
                       value_text(value.back(), unit));
  }
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    const bool is_named = value.is_object() && item.key() != "distribution";
    parts.push_back((is_named ? item.key() + " " : "") + value_text(item.value(), unit));
  }
  return fmt::to_string(
      fmt::join(parts, std::ranges::any_of(value, &Json::is_object) ? "; " : ", "));
}

/// A list of tables has a row for each.
void add_parts(const std::string& table, const Json& parts, std::vector<InputRow>& rows) {
  for (int number = 1; const Json& part : parts) {
    std::vector<std::string> values;
    for (const auto& item : part.items()) {
      values.push_back(fmt::format("{}: {}", in_a_sentence(label_of(table, item.key())),
                                   value_text(item.value(), ending_and_unit(item.key()).second)));
    }
    rows.emplace_back(fmt::format("{} {}", capitalised(part_name(table)), number++),
                      fmt::to_string(fmt::join(values, "; ")));
  }
}

void add_rows(const std::string& table, const Json& keys, std::vector<InputRow>& rows) {
  if (keys.is_array()) return add_parts(table, keys, rows);
  for (const auto& item : keys.items()) {
    const std::string inner = table + "." + item.key();
    if (item.value().is_structured() && !keys_of(inner).empty()) {
      add_rows(inner, item.value(), rows);
    } else if (!item.value().is_null() && !(item.value().is_structured() && item.value().empty())) {
      rows.emplace_back(label_of(table, item.key()),
                        value_text(item.value(), ending_and_unit(item.key()).second));
    }
  }
}

}  // namespace

std::vector<InputGroup> inputs_in_words(const BridgeCase& input) {
  std::vector<InputGroup> groups;
  Json inputs = inputs_json(input);
  for (const char* key : {"elements", "degrees_of_freedom"}) {
    if (inputs["analysis"][key] == 0) inputs["analysis"].erase(key);  // of an imported deck
  }
  for (const auto& table : inputs.items()) {
    const std::string& name = table.key();
    if (!table.value().is_structured() || name == "project" || name == "output" ||
        (!input.study.is_random() && (name == "sampling" || name == "reliability")))
      continue;
    InputGroup group{label_of("", name), {}};
    add_rows(name, table.value(), group.rows);
    if (!group.rows.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

std::string changes_in_words(const BridgeCase& scenario) {
  std::vector<std::string> changes;
  for (const auto& [path, value] : scenario.changed_keys.values) {
    const std::size_t dot = path.rfind('.');
    const std::string key = path.substr(dot + 1);
    changes.push_back(fmt::format("{}: {}{}", in_a_sentence(label_of(path.substr(0, dot), key)),
                                  value, ending_and_unit(key).second));
  }
  return fmt::to_string(fmt::join(changes, "; "));
}

std::vector<InputRow> project_rows(const BridgeCase& input) {
  std::vector<InputRow> rows;
  for (const CaseKey& key : case_keys()) {
    if (key.table != "project") continue;
    const Setting value = key.get(input);
    if (const auto* text = std::get_if<std::string_view>(&value))
      rows.emplace_back(key.help, *text);
  }
  return rows;
}

}  // namespace viaduct::bridge
