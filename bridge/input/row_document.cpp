// The keys of one bridge of a line.
#include "bridge/input/row_document.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "base/names.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/changes.hpp"
#include "bridge/input/contradictions.hpp"
#include "bridge/input/format_1_settings.hpp"
#include "bridge/input/overlay.hpp"
#include "bridge/input/traffic.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::string_view line_defaults =
    "line = {}\n"
    "traffic = { trains = 'HSLM', speeds_kmh = { from = 80, to = 420, count = 60 } }";

/// Makes the paths of a case start at the line's folder, as they must once the two are merged.
/// `key` is the node's place, as "table.key".
void move_paths(toml::node& node, const std::string& key, const std::filesystem::path& folder) {
  if (toml::table* table = node.as_table()) {
    for (auto&& [inner, value] : *table)
      move_paths(value, (key.empty() ? "" : key + '.') + std::string(inner.str()), folder);
  } else if (toml::array* items = node.as_array()) {
    for (toml::node& item : *items) move_paths(item, key, folder);
  } else if (node.is_string() &&
             (names_files(key) || boost::icontains(key, "solver.parameters."))) {
    std::string& text = node.as_string()->get();
    if (boost::iends_with(key, ".file") || !is_built_in_train(text)) text = folder / text;
  }
}

/// The line's years count from the line's assessment.
void yield_years_to(const toml::table& line, toml::table& fatigue) {
  if (value_at(line, {"fatigue", "years"})) erase_key(fatigue, "years");
  if (value_at(line, {"fatigue", "years"}) || value_at(line, {"fatigue", "assessment_year"}))
    erase_key(fatigue, "assessment_year");
}

/// A bridge with a case of its own takes nothing of the line's deck, nor what depends on that. The
/// line's question is still put to it: the trains, their speeds, the fleet and the years.
void lay_own_case_over(toml::table own, toml::table& line, std::vector<std::string>& warnings) {
  const std::string file = *own.source().path;
  if (value_at(own, {"line"}) || folded(value_at(own, {"kind"}).value_or("bridge")) != "bridge")
    throw InputError("{}: a row's case must be that of one bridge", file);
  if (value_at(own, {"fatigue", "traffic"}) && value_at(line, {"fatigue", "traffic"}))
    throw InputError(
        "{}: it has a traffic in [fatigue], and so has the line's case; remove one of the two",
        file);
  if (value_at(own, {"scenarios"}) && value_at(line, {"scenarios"}))
    throw InputError(
        "{}: it has scenarios, and so has the line's case; keep them in one of the two", file);
  const auto annex_of = [](const toml::table& document) {
    return std::filesystem::path(value_at(document, {"limits", "annex"}).value_or(""))
        .lexically_normal();
  };
  if (!annex_of(own).empty() && !annex_of(line).empty() && annex_of(own) != annex_of(line))
    throw InputError(
        "{}: it names an annex, and the line's case names another; remove one of the two", file);
  for (const std::string_view key : {"bridge", "analysis", "track", "solver"}) erase_key(line, key);
  const std::string model = folded(value_at(own, {"bridge", "model"}).value_or("beam"));
  if (toml::table* fatigue = table_at(line, "fatigue");
      fatigue != nullptr && model != "beam" && model != "plate")
    erase_key(*fatigue, "details");
  if (value_at(line, {"fleet"})) erase_key(own, "fleet");
  if (toml::table* fatigue = table_at(own, "fatigue")) yield_years_to(line, *fatigue);
  if (toml::table* traffic = table_at(own, "traffic");
      traffic != nullptr && value_at(line, {"traffic", "trains"}))
    erase_key(*traffic, "trains");
  if (const double speed = value_at(own, {"traffic", "line_speed_kmh"}).value_or(0.0);
      speed > value_at(line, {"traffic", "line_speed_kmh"}).value_or(speed))
    add_new({fmt::format("{} has a line speed of {:g} km/h, which the line's lower one replaces",
                         file, speed)},
            warnings);
  if (toml::table* traffic = table_at(own, "traffic");
      traffic != nullptr && (value_at(line, {"traffic", "line_speed_kmh"}) ||
                             value_at(line, {"traffic", "speeds_kmh"}))) {
    for (const std::string_view key : {"line_speed_kmh", "speeds_kmh", "lowest_speed_kmh"})
      erase_key(*traffic, key);
  }
  if (toml::table* traffic = table_at(line, "traffic");
      traffic != nullptr && value_at(own, {"traffic", "speeds_kmh"}))
    erase_key(*traffic, "lowest_speed_kmh");
  lay_over(own, line);
}

/// A row waives more than its case, never less.
void keep_waivers(const toml::table& document, toml::table& cells) {
  toml::array* own = cells["limits"]["waive"].as_array();
  const auto given = value_at(document, {"limits", "waive"});
  if (own == nullptr || !given) return;
  given.is_array() ? own->insert(own->end(), given.as_array()->begin(), given.as_array()->end())
                   : own->insert(own->end(), *given.node());
}

/// A register's type stands for a damping, and so gives way to one that the bridge's case states.
void yield_type_to(const toml::table& own, toml::table& cells) {
  if (toml::table* bridge = cells["bridge"].as_table();
      bridge != nullptr && value_at(own, {"bridge", "damping_percent"}))
    bridge->erase("type");
}

/// A register's speeds are the line's question. Of two other values, either may be the stale one.
void compare_with_case(const toml::table& own, toml::table& cells,
                       std::vector<std::string>& warnings) {
  yield_type_to(own, cells);
  for (const auto& [cell, key, is_random] : contradictions(own, cells)) {
    const std::string what =
        fmt::format("the {}{} in {}", is_random ? "distribution of " : "", key, *own.source().path);
    if (!cell.ends_with("speed_kmh"))
      throw InputError("its {} would replace {}; remove one of the two", cell, what);
    add_new({fmt::format("the row's {} replaces {}", cell, what)}, warnings);
  }
}

/// A row's detail is a further one, if it would replace a value of the first in the bridge's case.
/// If it is not whole, that one completes it.
void keep_own_detail(toml::table& own, toml::table& cells) {
  const toml::table* detail = cells["detail"].as_table();
  if (detail == nullptr || !value_at(own, {"fatigue", "details"})) return;
  toml::table& fatigue = *table_at(own, "fatigue");
  if (toml::table* only = table_at(fatigue, "details")) {
    toml::array one;
    one.push_back(std::move(*only), toml::preserve_source_value_flags);
    erase_key(fatigue, "details");
    fatigue.insert("details", std::move(one));
  }
  toml::array* list = find_key(fatigue, "details")->second.as_array();
  const toml::table* first = list == nullptr ? nullptr : list->get_as<toml::table>(0);
  const auto is_given = [&](const auto& cell) {
    return static_cast<bool>(value_at(*first, {cell.first.str()}));
  };
  if (first == nullptr || std::ranges::none_of(*detail, is_given)) return;
  const bool is_whole = detail->contains("section_modulus_m3") &&
                        (detail->contains("category_MPa") || detail->contains("curve"));
  toml::table further = is_whole ? toml::table() : *first;
  erase_key(further, "name");
  further.insert("name", "the register's");
  list->insert(list->begin(), std::move(further));
}

/// A row's cells complete the first detail. One that still lacks its section or its category is a
/// gap in the register, and no fault.
void add_detail(toml::table cells, toml::table& document) {
  const bool only_dates = cells.size() == (cells.contains("built_year") ? 1 : 0);
  if (!value_at(document, {"fatigue"})) {
    if (only_dates) return;
    document.emplace<toml::table>("fatigue");
  }
  toml::table* fatigue = table_at(document, "fatigue");
  if (fatigue == nullptr) return;
  if (auto* year = cells["built_year"].as_integer()) {
    erase_key(*fatigue, "built_year");
    fatigue->insert("built_year", std::move(*year));
    cells.erase("built_year");
  }
  if (!value_at(*fatigue, {"details"})) fatigue->insert("details", toml::array{toml::table()});
  toml::node& list = find_key(*fatigue, "details")->second;
  toml::table* first = list.is_array() ? list.as_array()->get_as<toml::table>(0) : list.as_table();
  if (first == nullptr) return;
  lay_over(cells, *first);
  const auto has = [&](std::string_view key) { return static_cast<bool>(value_at(*first, {key})); };
  const bool is_steel =
      folded(value_at(*first, {"curve"}).value_or("steel")).starts_with("steel") &&
      !value_at(*first, {"curve"}).is_array();
  const bool is_known = std::ranges::all_of(*first, [](const auto& entry) {
    return find_name(entry.first.str(), keys_of("fatigue.details")).has_value();
  });
  if (is_known &&
      ((!has("section_modulus_m3") && !has("output")) || (is_steel && !has("category_MPa"))))
    erase_key(*fatigue, "details");
}

}  // namespace

DocumentMaker row_document_maker(const RegisterRow& row, CaseSource& source) {
  std::filesystem::path own_file;
  std::string own_text;
  if (!row.own_case.empty()) {
    own_file = source.locate(row.own_case);
    if (std::error_code ignored; !is_regular_file(own_file, ignored))
      throw InputError("{}: its case {} is not a file ({}); correct the cell", row.place,
                       quote(row.own_case), own_file.string());
    own_text = read_case_text(source.add_file(own_file));
  }
  return [&row, &source, own_file, own_text] {
    toml::table given = parse_document(source.text, source.files.front(), source.changes);
    toml::table cells = toml::parse(row.toml, row.place + ":");
    const bool is_picked(value_at(given, {"line", "bridge"}));
    is_picked ? unset_again(source.changes, cells) : unset_waivers(source.changes, cells);
    if (!own_file.empty()) {
      toml::table own = parse_document(own_text, own_file, {});
      std::string written = row.own_case;
      std::ranges::replace(written, '\\', '/');
      move_paths(own, "", std::filesystem::path(written).parent_path());
      unset_again(source.changes, own);
      compare_with_case(own, cells, source.warnings);
      keep_own_detail(own, cells);
      lay_own_case_over(std::move(own), given, source.warnings);
      set_again(source.changes, given);
      yield_type_to(given, cells);
    }
    toml::table document = toml::parse(
        source.resumes_format_1 ? format_1_line_defaults : line_defaults, row.place + ":");
    lay_over(given, document);
    toml::table detail =
        cells.contains("detail") ? std::move(*cells["detail"].as_table()) : toml::table();
    cells.erase("detail");
    keep_waivers(document, cells);
    lay_over(cells, document);
    add_detail(std::move(detail), document);
    if (is_picked) set_again(source.changes, document);
    return document;
  };
}

}  // namespace viaduct::bridge
