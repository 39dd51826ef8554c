// Typed access to a case file.
#include "formats/casefile/case_table.hpp"

#include <cmath>

#include "base/names.hpp"
#include "formats/casefile/case_source.hpp"

namespace viaduct {
namespace {

std::string place_of(const toml::node& node) {
  const toml::source_region& source = node.source();
  if (!source.path) return "--set";
  if (source.path->ends_with(':')) return source.path->substr(0, source.path->size() - 1);
  return fmt::format("{}:{}", *source.path, source.begin.line);
}

std::string_view advice_on_path(const std::string& written) {
  if (written.starts_with('~') || written.find('*') != std::string::npos)
    return "write each path in full, with no ~ or *";
  if (printable(written) != written)
    return R"(in double quotes \n and \t are no folders, so write / for \)";
  if (written.find(':') == 1 || written.starts_with(R"(\\)"))
    return "this computer has no such drive, so copy the file, and write its path from the case "
           "file";
  return "paths start at the case file";
}

/// A sheet is often written beside the key of its workbook, and not within it.
std::string advice_on_key(std::string_view key, const toml::table& table,
                          std::span<const std::string_view> keys) {
  for (const auto& [other, value] : table) {
    const std::string file = value.value_or(std::string());
    if (folded(key) != "sheet" || !is_workbook(file)) continue;
    return fmt::format("write {} = {{ file = {}, sheet = {} }}", printable(other.str()),
                       quote(file), quote(table[key].value_or(std::string("Sheet1"))));
  }
  return suggestion(key, keys);
}

}  // namespace

double CaseValue::number() const {
  if (node_->is_string()) {
    reject("is the text {}; write a number, with no quotes or unit", quote(text()));
  }
  if (is_table()) reject("must be a plain number; it cannot be a distribution");
  if (!node_->is_number()) reject("must be a number");
  const double value = node_->is_integer() ? static_cast<double>(node_->as_integer()->get())
                                           : node_->as_floating_point()->get();
  if (!std::isfinite(value)) reject("is {}, but must be a finite number", value);
  return value;
}

double CaseValue::number_within(double above, double at_most) const {
  const double value = number();
  if (value <= above) reject("is {:g}, but must be above {:g}", value, above);
  if (value > at_most) reject("is {:g}, but must be at most {:g}; check its unit", value, at_most);
  return value;
}

double CaseValue::fraction() const {
  const double value = number();
  if (value < 0 || static_cast<float>(value) >= 1)
    reject("is {:g}, but must be a fraction, from 0 to below 1", value);
  return value;
}

std::int64_t CaseValue::integer(std::int64_t least, std::int64_t most) const {
  const double written = number();
  const auto value = node_->value<std::int64_t>();  // also from 1e6
  if (!value || *value < least || *value > most) {
    reject("is {:g}, but must be a whole number from {} to {}", written, least, most);
  }
  return *value;
}

bool CaseValue::boolean() const {
  if (!node_->is_boolean()) reject("must be true or false, with no quotes");
  return node_->as_boolean()->get();
}

std::string CaseValue::text() const {
  if (!node_->is_string()) reject("must be text in quotes");
  return node_->as_string()->get();
}

std::string CaseValue::as_typed() const {
  if (node_->is_number()) return fmt::format("{}", number());
  if (!node_->is_date()) return text();
  const toml::date date = node_->as_date()->get();
  return fmt::format("{}-{:02}-{:02}", date.year, date.month, date.day);
}

std::filesystem::path CaseValue::file(const CaseSource& source) const {
  std::filesystem::path path = source.locate(text());
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    reject("names {}, which does not exist; {}", printable(path.string()), advice_on_path(text()));
  }
  return path;
}

TableFile CaseValue::table_file(CaseSource& source,
                                std::vector<std::string_view> other_keys) const {
  constexpr std::size_t max_columns = 1000;
  if (!is_table()) return {source.add_file(file(source))};
  other_keys.insert(other_keys.end(), {"file", "sheet", "columns"});
  const CaseTable own = table(std::move(other_keys));
  const CaseValue written = own.at("file", "\"table.xlsx\"");
  if (const auto held = source.held_tables.find(written.text()); held != source.held_tables.end())
    return {.path = held->first, .held = held->second};
  TableFile named{source.add_file(written.file(source))};
  if (const auto sheet = own.find("sheet")) named.sheet = sheet->text();
  if (const auto columns = own.find("columns")) {
    for (const CaseValue& heading : columns->items(max_columns))
      named.headings.push_back(heading.text());
  }
  return named;
}

std::vector<CaseValue> CaseValue::items(std::size_t most) const {
  const toml::array* list = node_->as_array();
  if (list == nullptr) return {*this};
  if (list->empty()) reject("is empty; give at least one value");
  if (list->size() > most) reject("has {} values, and the limit is {}", list->size(), most);
  std::vector<CaseValue> values;
  for (const toml::node& item : *list) values.emplace_back(item, key_);
  return values;
}

std::vector<std::string_view> CaseValue::keys() const {
  std::vector<std::string_view> names;
  if (!is_table()) return names;
  for (const auto& [key, value] : *node_->as_table()) names.push_back(key.str());
  return names;
}

CaseTable CaseValue::table(std::vector<std::string_view> keys) const {
  if (!is_table()) reject("must be a table, as [{0}] or {0} = {{ ... }} starts", key_);
  return {*node_->as_table(), key_, keys};
}

std::string CaseValue::place() const { return place_of(*node_); }

std::size_t CaseValue::index_among(std::span<const std::string_view> names) const {
  const auto index = find_name(text(), names);
  if (!index) reject("is {}, which is unknown; {}", quote(text()), suggestion(text(), names));
  return *index;
}

CaseTable::CaseTable(const toml::table& table, std::string name,
                     std::span<const std::string_view> keys)
    : table_(&table), name_(std::move(name)), place_(place_of(table)) {
  for (const auto& [key, value] : table) {
    const auto exact = std::ranges::find(keys, key.str());  // which spares most keys the folding
    const auto known = exact != keys.end() ? exact - keys.begin() : find_name(key.str(), keys);
    const auto entry = known ? find_key(table, keys[*known]) : table.end();
    if (entry == table.end()) {
      throw InputError("{}: unknown key {}{}; {}", place_of(value), quote(key.str()),
                       name_.empty() ? "" : " in " + name_, advice_on_key(key.str(), table, keys));
    }
    if (&entry->second != &value) {
      throw InputError("{}: {} is given twice, also as {} ({}); remove one", place_of(value),
                       quote(key.str()), quote(entry->first.str()), place_of(entry->second));
    }
  }
}

std::optional<CaseValue> CaseTable::find(std::string_view key) const {
  const auto entry = find_key(*table_, key);
  if (entry == table_->end()) return std::nullopt;
  return CaseValue(entry->second, fmt::format("{}{}{}", name_, name_.empty() ? "" : ".", key));
}

CaseValue CaseTable::at(std::string_view key, std::string_view example) const {
  if (const auto value = find(key)) return *value;
  throw InputError("{0}: {1} needs {2}; add it, as in {2} = {3}", place_, name_, key, example);
}

CaseTable CaseTable::table(std::string_view key, std::vector<std::string_view> keys) const {
  if (const auto value = find(key)) return value->table(std::move(keys));
  static const toml::table nothing;
  CaseTable absent(nothing, fmt::format("[{}]", key), keys);
  absent.place_ = place_;
  return absent;
}

}  // namespace viaduct
