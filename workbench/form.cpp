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
  if (typed.find('=') != std::string::npos && is_one_value("{" + typed + "}"))
    return "{ " + typed + " }";
  if (has_brackets) return is_one_value("[" + typed + "]") ? "[" + typed + "]" : text_of(typed);
  if (has_comma_in_a_number(typed)) return text_of(typed);
  std::vector<std::string> items;
  boost::split(items, typed, boost::is_any_of(",;"));
  if (items.size() > 1 && items.back().empty()) items.pop_back();
  for (std::string& item : items) item = item_source(boost::trim_copy(item));
  return items.size() > 1 || is_list ? fmt::format("[{}]", fmt::join(items, ", ")) : items.front();
}

const toml::node* node_at(const toml::table& document, const KeyPath& path) {
  const toml::node* node = &document;
  for (auto key = path.begin(); key != path.end() && node != nullptr; ++key) {
    if (const toml::table* table = node->as_table()) {
      const auto entry = find_key(*table, *key);
      node = entry == table->end() ? nullptr : &entry->second;
    } else {
      node = node->is_array() ? node->as_array()->get(std::strtoul(key->c_str(), nullptr, 10))
                              : nullptr;
    }
  }
  return node;
}

std::vector<std::string> item_sources(const std::string& text, const toml::node* node) {
  std::vector<std::string> sources;
  if (node == nullptr || !node->is_array() || node->is_array_of_tables()) return sources;
  for (const toml::node& item : *node->as_array()) sources.emplace_back(source_of(text, item));
  return sources;
}

/// A list is changed item by item, so that each keeps its line and its comment.
std::string with_typed(std::string text, KeyPath path, const std::string& source) {
  const std::string entry = "value = " + source;
  const auto fresh = item_sources(entry, toml::parse(entry).get("value"));
  const auto old = item_sources(text, node_at(parse_document(text, "case", {}), path));
  if (old.empty() || fresh.empty()) return with_key(text, path, source);
  const std::size_t first = std::ranges::mismatch(old, fresh).in1 - old.begin();
  const auto change = [&, place = &path.emplace_back()](std::size_t item,
                                                        std::optional<std::string_view> value) {
    *place = std::to_string(item);
    text = with_key(text, path, value);
  };
  const std::size_t dropped = old.size() - std::min(old.size(), fresh.size());
  for (std::size_t i = 0; i < dropped; ++i) change(first, std::nullopt);
  for (std::size_t i = first; i < fresh.size(); ++i) {
    if (i + dropped >= old.size() || old[i + dropped] != fresh[i]) change(i, fresh[i]);
  }
  return text;
}

using TextVisitor = std::function<void(const KeyPath&, const std::string&)>;

/// `keys` is the node's place as "table.key".
void for_each_file_name(const toml::node& node, KeyPath& path, const std::string& keys,
                        const TextVisitor& visit) {
  const auto go_into = [&](const toml::node& child, std::string step, const std::string& its_keys) {
    path.push_back(std::move(step));
    for_each_file_name(child, path, its_keys, visit);
    path.pop_back();
  };
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, child] : *table)
      go_into(child, std::string(key.str()), dotted(keys, key.str()));
  } else if (const toml::array* items = node.as_array()) {
    for (std::size_t i = 0; i < items->size(); ++i) go_into((*items)[i], std::to_string(i), keys);
  } else if (node.is_string() && names_files(keys)) {
    visit(path, node.as_string()->get());
  }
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
    const auto path = edit.at("path").get<KeyPath>();
    if (!edit.contains("typed")) {
      text = with_key(text, path,
                      edit.contains("source") ? std::optional(edit["source"].get<std::string>())
                                              : std::nullopt);
    } else if (edit.value("is_text", false)) {
      text = with_key(text, path, text_of(edit["typed"]));
    } else {
      text = with_typed(text, path, typed_source(edit["typed"], edit.value("is_list", false)));
    }
  }
  return text;
}

std::string moved(std::string text, const std::filesystem::path& from,
                  const std::filesystem::path& to) {
  if (from == to) return text;
  KeyPath root;
  for_each_file_name(parse_document(text, "case", {}), root, "",
                     [&](const KeyPath& path, const std::string& written) {
                       const std::filesystem::path file = path_from(from, written);
                       if (std::error_code ignored;
                           file.is_relative() && is_regular_file(file, ignored))
                         text = with_key(text, path, text_of(relative(file, "." / to)));
                     });
  return text;
}

Json sampled_keys(const BridgeCase& input) {
  Json keys = Json::array();
  for (const Variable& variable : input.study.variables) {
    const PropertyKey& key = key_of(variable.parameter.property);
    if (!variable.is_drawn()) keys.push_back(dotted(key.table, key.name));
  }
  return keys;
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
