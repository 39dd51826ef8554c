// A case as a form.
#include "workbench/form.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>

#include "bridge/input/case_keys.hpp"
#include "bridge/input/deck_table.hpp"
#include "formats/casefile/case_editor.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::workbench {
namespace {

using namespace bridge;

std::string dotted(std::string_view table, std::string_view name) {
  return fmt::format("{}{}{}", table, table.empty() ? "" : ".", name);
}

Json models_with(const auto& has_it) {
  Json names = Json::array();
  for (std::size_t i = 0; i < model_names.size(); ++i) {
    if (has_it(static_cast<Model>(i))) names.push_back(model_names[i]);
  }
  return names;
}

Json setting_json(const CaseKey& key) {
  constexpr std::array types{"flag", "integer", "number", "choice", "text", "composite"};
  const std::string path = dotted(key.table, key.name);
  Json json{
      {"table", key.table},
      {"name", key.name},
      {"help", key.help},
      {"type", key.table == "project" ? "text" : types.at(static_cast<std::size_t>(key.type))}};
  if (key.type == CaseKey::Type::choice) json["choices"] = key.choices;
  if (!keys_of(path).empty()) json["type"] = is_list_of_tables(path) ? "tables" : "table";
  if (key.table == "bridge")
    json["models"] = models_with([&](Model model) { return takes_key(model, key.name); });
  return json;
}

Json property_json(const PropertyKey& key, std::string_view table) {
  Json json{{"table", table}, {"name", key.name}, {"help", key.help}, {"type", "property"}};
  if (key.models != 0)
    json["models"] = models_with([&](Model model) { return key.applies_to(model); });
  return json;
}

Json node_json(const std::string& text, const toml::node& node) {
  Json json{{"line", node.source().begin.line}};
  if (const toml::table* table = node.as_table()) {
    json["keys"] = Json::object();
    for (const auto& [key, own] : *table) {
      Json& entry = json["keys"][boost::to_lower_copy(std::string(key.str()))] =
          node_json(text, own);
      entry["name"] = key.str();
    }
    if (!table->is_inline()) return json;
  } else if (const toml::array* items = node.as_array()) {
    json["items"] = Json::array();
    for (const toml::node& item : *items) json["items"].push_back(node_json(text, item));
    if (!items->empty() && !json["items"][0].contains("source")) return json;
  } else {
    json["value"] = node.is_number()    ? Json(node.value_or(0.0))
                    : node.is_boolean() ? Json(node.value_or(false))
                                        : Json(node.value_or(source_of(text, node)));
  }
  json["source"] = source_of(text, node);
  return json;
}

bool is_one_value(const std::string& source) {
  try {
    const toml::table whole =
        toml::parse("own = { value = " + source + " }");  // so with no comment
    return whole.size() == 1 && whole["own"].as_table()->size() == 1;
  } catch (const toml::parse_error&) {
    return false;
  }
}

/// TOML does not take ".5", "5." or "05".
std::string item_source(const std::string& typed) {
  double number = 0;
  if (is_one_value(typed)) return typed;
  const auto [end, fault] = std::from_chars(typed.data(), typed.data() + typed.size(), number);
  return fault == std::errc() && end == typed.data() + typed.size() ? fmt::to_string(number)
                                                                    : text_of(typed);
}

/// As in "1,5" or "25,000", which a list of two would misread.
bool has_comma_in_a_number(std::string_view typed) {
  const auto is_digit = [&](std::size_t at) {
    return std::isdigit(static_cast<unsigned char>(typed[at])) != 0;
  };
  for (std::size_t at = 1; at + 1 < typed.size(); ++at) {
    if (typed[at] == ',' && is_digit(at - 1) && is_digit(at + 1)) return true;
  }
  return false;
}

/// What is no value stays as text, so that nothing typed is lost, and the key's reader says why.
std::string typed_source(std::string typed, bool is_list) {
  boost::trim(typed);
  const bool has_brackets = typed.find_first_of("[{\"") != std::string::npos;
  if (is_one_value(typed) && (!is_list || typed.starts_with('['))) return typed;
  if (has_brackets) return is_one_value("[" + typed + "]") ? "[" + typed + "]" : text_of(typed);
  if (has_comma_in_a_number(typed)) return text_of(typed);
  std::vector<std::string> items;
  boost::split(items, typed, boost::is_any_of(",;"));
  if (items.size() > 1 && items.back().empty()) items.pop_back();
  for (std::string& item : items) item = item_source(boost::trim_copy(item));
  return items.size() > 1 || is_list ? fmt::format("[{}]", fmt::join(items, ", ")) : items.front();
}

}  // namespace

Json form_keys() {
  Json keys = Json::array();
  for (const PropertyKey& key : property_keys) {
    keys.push_back(property_json(key, key.table));
    if (may_vary_by_segment(key.property)) keys.push_back(property_json(key, "bridge.segments"));
  }
  for (const CaseKey& key : case_keys()) keys.push_back(setting_json(key));
  return keys;
}

Json form_tree(const std::string& text, const std::string& path) {
  check_case_text(text, path);
  return node_json(text, parse_document(text, path, {}));
}

std::string edited(std::string text, const Json& edits) {
  for (const Json& edit : edits) {
    std::optional<std::string> source;
    if (edit.contains("source")) source = edit["source"];
    if (edit.contains("typed")) {
      source = edit.value("is_text", false)
                   ? text_of(edit["typed"])
                   : typed_source(edit["typed"], edit.value("is_list", false));
    }
    text = with_key(text, edit.at("path").get<KeyPath>(), source);
  }
  return text;
}

Json effective_values(const BridgeCase& input) {
  Json values = Json::object();
  for (const CaseKey& key : case_keys()) {
    const auto add = [&]<class Value>(const Value& value) {
      if constexpr (!std::is_same_v<Value, std::monostate>)
        values[dotted(key.table, key.name)] = value;
    };
    if (key.get) std::visit(add, key.get(input));
  }
  for (const auto& [parameter, value] : input.study.mean.all()) {
    const PropertyKey& key = key_of(parameter.property);
    if (parameter.item + parameter.segment == 0 && std::isfinite(value))
      values[dotted(key.table, key.name)] = value;
  }
  return values;
}

}  // namespace viaduct::workbench
