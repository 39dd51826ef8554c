// A register. Each row becomes the text of some keys.
#include "bridge/input/register.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>
#include <regex>
#include <sstream>

#include "base/names.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/columns.hpp"
#include "bridge/input/overlay.hpp"
#include "formats/casefile/document.hpp"
#include "formats/csv_writer.hpp"
#include "formats/input_file.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_bridges = 100'000;
constexpr std::size_t max_row_warnings = 10;

/// A key of a case that a column of a line's table may give.
struct Key {
  std::string_view table, name;
  bool is_text = false;
  std::optional<Property> property{};
  bool is_flag = false;

  /// A column says that it is the detail's where the key's name alone would not tell.
  [[nodiscard]] std::string column() const {
    return fmt::format(
        "{}{}", table == "detail" && (name == "x_m" || name == "curve") ? "detail_" : "", name);
  }
};

/// A section's width_m and a plate's have one column, which the row's model tells apart.
std::vector<Key> line_keys() {
  std::vector<Key> keys{{"bridge", "model", true},
                        {"bridge", "type", true},
                        {"bridge.section", "shape", true},
                        {"bridge.portal", "feet", true},
                        {"traffic", "line_speed_kmh"},
                        {"traffic", "lowest_speed_kmh"},
                        {"traffic", "maintenance", true},
                        {"analysis", "modes"},
                        {"bridge", "continuous", true, {}, true},
                        {"traffic", "heavy_traffic", true, {}, true},
                        {"traffic", "sleeper_spacing_m"},
                        {"limits", "lm71_alpha"},
                        {"limits", "determinant_length_m"},
                        {"limits", "rated_alpha"},
                        {"limits", "waive", true},
                        {"detail", "section_modulus_m3"},
                        {"detail", "category_MPa"},
                        {"detail", "partial_factor"},
                        {"detail", "stress_factor"},
                        {"detail", "mandrel_over_diameter"},
                        {"detail", "x_m"},
                        {"detail", "curve", true},
                        {"detail", "built_year"}};
  for (const PropertyKey& key : property_keys) {
    if (key.table == "bridge.footings") continue;
    if (key.applies_to(Model::beam) || (key.applies_to(Model::plate) && key.name != "width_m")) {
      keys.push_back({key.table, key.name, false, key.property});
    }
  }
  return keys;
}

TableSchema line_schema() {
  using enum Column::Holds;
  TableSchema schema{
      .columns = {{"name", {"bridge name", "bridge", "structure", "bridge id", "id"}, text},
                  {"route", {"route name", "line", "line name"}, text},
                  {"chainage_km"},
                  {"kilometre", {"km", "kilometer", "kilometrage"}, number},
                  {"track_count", {"tracks", "number of tracks", "no of tracks"}, text, true},
                  {"case_file", {"own case"}, text, true}},
      .takes_first_sheet = true};
  for (const Key& key : line_keys()) {
    Column& column = schema.columns.emplace_back(column_of_key(key.column()));
    if (key.is_text) column.holds = text;
    if (key.name == "built_year" || key.name == "category_MPa") column.holds = number;
    column.is_telling = key.name == "spans_m";
  }
  return schema;
}

/// As the case writes it.
std::filesystem::path folder_of_register(const toml::table& given) {
  std::string written = value_at(given, {"line", "bridges"})
                            .value_or(value_at(given, {"line", "bridges", "file"}).value_or(""));
  std::ranges::replace(written, '\\', '/');
  return std::filesystem::path(written).parent_path();
}

/// The names of some checks, with commas, semicolons or plus signs between them.
toml::array waivers_in(std::string_view cell) {
  std::vector<std::string> names;
  toml::array list;
  for (const std::string& name : boost::split(names, cell, boost::is_any_of(",;+")))
    list.push_back(boost::trim_copy(name));
  return list;
}

/// Whether a case has a key that is spelt so, and that no register would use for anything else.
bool is_other_key(std::string_view heading) {
  return std::ranges::any_of(case_keys(), [&](const CaseKey& key) {
    return key.table != "project" && folded(key.name) == folded(heading) &&
           (key.name.find('_') != std::string_view::npos || key.name == "years");
  });
}

/// Turns the rows of a line's table into TOML.
class LineTable {
 public:
  LineTable(const TableFile& file, const toml::table& given)
      : table_(file, line_schema()),
        folder_(folder_of_register(given)),
        plates_by_default_(folded(value_at(given, {"bridge", "model"}).value_or("")) == "plate"),
        has_own_deck_(value_at(given, {"bridge", "spans_m"})),
        has_fatigue_(value_at(given, {"fatigue"}) || asks_for_fatigue_ ||
                     table_.column("case_file")) {
    const bool has_sections = plates_by_default_ || value_at(given, {"bridge", "section"}) ||
                              table_.column("shape") || table_.column("model");
    unjudged_ = table_.ignored();
    for (const std::size_t column : unjudged_) {
      if (is_other_key(table_.heading(column)))
        throw InputError(
            "{}: {} is a key of a case, but a row cannot give it; set it in the line's case or in "
            "a bridge's own, and remove the column",
            table_.place(), quote(table_.heading(column)));
      if (!value_at(given, {"solver", "parameters", table_.heading(column)})) continue;
      throw InputError(
          "{}: {} is a parameter of the solver, which all bridges of a line share; remove the "
          "column",
          table_.place(), quote(table_.heading(column)));
    }
    for (const Key& key : line_keys()) {
      const auto column = table_.column(key.column());
      if (!column) continue;
      key.table == "detail" && !has_fatigue_ ? table_.ignore(*column)
                                             : adopt(key, *column, has_sections);
    }
  }

  /// The line gains what is to be said of the table.
  Register read(CaseSource& line) {
    Register all{as_csv([&](std::size_t column) { return table_.heading(column); }), {}};
    std::vector<RegisterRow>& rows = all.rows;
    std::map<std::string, std::size_t> first_named;
    while (std::optional<RegisterRow> row = next_row(rows.size() + 1)) {
      if (rows.size() == max_bridges)
        throw InputError("{}: a line has at most {} bridges", table_.place(), max_bridges);
      if (const auto [first, is_new] = first_named.emplace(row->name, rows.size());
          !is_new && warnings_.size() < max_row_warnings)
        warnings_.push_back(fmt::format("{}: {} is also the name at {}", row->place,
                                        quote(row->name), rows[first->second].place));
      rows.push_back(std::move(*row));
    }
    if (rows.empty()) throw InputError("{}: no bridges follow the header", table_.place());
    add_new(warnings_, line.warnings);
    line.note(table_);
    if (const TablePage& page = table_.layout().page; page.encoding == "iso-8859-1") {
      line.warnings.push_back(
          fmt::format("{}: its names are read in the alphabet of Western Europe; for another, save "
                      "it in UTF-8 or as .xlsx",
                      page.name));
    }
    return all;
  }

 private:
  [[nodiscard]] std::string as_csv(const auto& text_of) const {
    CsvWriter csv;
    for (std::size_t column = 0; column < table_.layout().header.size(); ++column)
      csv.text(text_of(column));
    return csv.take_cells();
  }

  [[nodiscard]] std::string text_of(std::string_view key) const {
    const auto column = table_.column(key);
    return std::string(column ? table_.text(*column) : "");
  }

  /// Else it is the header's.
  [[nodiscard]] bool is_of_this_row(const InputError& error) const {
    return std::string_view(error.what()).starts_with(table_.place() + ":");
  }

  // A fault that is met before the reader has moved on may have swallowed other rows.
  std::optional<RegisterRow> next_row(std::size_t number) {
    RegisterRow row{{}, table_.place()};
    try {
      if (!table_.next()) return std::nullopt;
    } catch (const InputError& error) {
      if (table_.place() == row.place) throw;
      row.error = error.what();
    }
    row.place = table_.place();
    row.name = text_of("name").empty() ? fmt::format("bridge {}", number) : text_of("name");
    row.cells = as_csv([&](std::size_t column) { return table_.text(column); });
    row.route =
        routes_.try_emplace(boost::to_lower_copy(text_of("route")), text_of("route")).first->second;
    if (!row.error.empty()) return row;
    refuse_misspelt_columns();
    if (!text_of("case_file").empty()) row.own_case = folder_ / text_of("case_file");
    row.chainage_km = chainage_km();
    continue_route(row);
    try {
      row.toml = row_text();
      row.tracks = track_count();
    } catch (const InputError& error) {
      if (!is_of_this_row(error)) throw;
      row.error = error.what();
    }
    if (row.error.empty() && row.toml.empty() && row.own_case.empty() && !columns_.empty() &&
        !has_own_deck_) {
      row.error = fmt::format(
          "{}: {} has no values; fill them in or, if it is a title or a remark, start it with #",
          row.place, quote(row.name));
    }
    if (asks_for_fatigue_) row.toml += "fatigue={}\n";
    return row;
  }

  /// Merged cells leave a route's name in its first row alone.
  void continue_route(RegisterRow& row) {
    if (!row.route.empty()) last_route_ = row.route;
    if (row.route == last_route_ || !row.chainage_km) return;
    row.route = last_route_;
    if (!std::exchange(has_continued_route_, true))
      warnings_.push_back(
          fmt::format("{}: a row with a chainage and no route is taken to be on the route above it",
                      row.place));
  }

  [[nodiscard]] int track_count() const {
    const std::string cell = folded(text_of("track_count"));
    if (cell.empty() || cell == "1" || cell == "single") return 1;
    if (cell == "2" || cell == "double") return 2;
    throw InputError("{}: the number of tracks is {}; write 1 or 2, for those on one deck",
                     table_.place(), quote(text_of("track_count")));
  }

  [[nodiscard]] bool flag_in(std::size_t column) const {
    constexpr std::array<std::string_view, 8> words{"false", "no",  "n", "0",
                                                    "true",  "yes", "y", "1"};
    if (const auto found = find_name(table_.text(column), words)) return *found >= words.size() / 2;
    throw InputError("{}: {} is {}; write yes or no", table_.place(), quote(table_.heading(column)),
                     quote(table_.text(column)));
  }

  // 12+400 is 12 km and 400 m. A bridge that cannot be placed is still assessed.
  std::optional<double> chainage_km() try {
    const std::string cell(chainage_ ? table_.text(*chainage_) : "");
    if (cell.empty()) return std::nullopt;
    const std::size_t plus = cell.find('+', 1);
    if (plus == std::string::npos || cell.find_first_of("eE") == plus - 1)
      return placed(table_.number(*chainage_));
    std::smatch parts;
    if (static const std::regex form(R"((\d{1,5}) ?\+ ?(\d{3})(?:[.,](\d{1,6}))?)");
        std::regex_match(cell, parts, form))
      return std::stod(fmt::format("{}.{}{}", parts.str(1), parts.str(2), parts.str(3)));
    throw InputError("{}: {} is no chainage; write it as 12.4 or as 12+400", table_.place(),
                     quote(cell));
  } catch (const InputError& error) {
    if (warnings_.size() < max_row_warnings)
      add_new(
          {fmt::format("{}; until then, such a bridge has no place on its route", error.what())},
          warnings_);
    return std::nullopt;
  }

  [[nodiscard]] double placed(double chainage_km) const {
    constexpr double longest_route_km = 12'000;
    if (std::abs(chainage_km) <= longest_route_km) return chainage_km;
    throw InputError("{}: a chainage of {:g} km is on no route; state the column's unit",
                     table_.place(), chainage_km);
  }

  // A register gives every bridge's width, and may count its spans.
  void adopt(const Key& key, std::size_t column, bool has_sections) {
    const std::string& heading = table_.heading(column);
    if (!has_sections && (key.name == "width_m" || key.name == "height_m") && heading != key.name)
      return table_.ignore(column);
    if (folded(heading) == "spans" && table_.layout().known[column]->unit.empty())
      throw InputError("{}: {} may be the spans' lengths or their number; name the lengths spans_m",
                       table_.place(), quote(heading));
    if (key.property) refuse_result_as_limit(table_, column, *key.property);
    columns_.emplace_back(key, column);
  }

  // A register has other numbers too, such as years, so a column is refused only if it seems to be
  // a key's.
  /// Each ignored column is judged by its first number.
  void refuse_misspelt_columns() {
    std::erase_if(unjudged_, [&](std::size_t column) {
      if (boost::iends_with(table_.text(column), ".toml"))
        throw InputError("{}: the column {} names a case; call it case_file, or remove it",
                         table_.place(), quote(table_.heading(column)));
      if (!table_.holds_number(column)) return false;
      if (const std::string heading = folded(table_.heading(column));
          boost::contains(heading, "measur") &&
          (boost::contains(heading, "freq") || boost::contains(heading, "damp"))) {
        throw InputError(
            "{}: a row cannot give {}; write it under [measured] in that bridge's case_file, and "
            "remove the column",
            table_.place(), quote(table_.heading(column)));
      }
      std::optional<std::string> key =
          has_fatigue_ ? likely_key_of_detail(table_, column) : std::nullopt;
      if (!key) key = likely_key(table_, column);
      if (!key) return true;
      if (key == "spans_m" && table_.column(*key)) {
        throw InputError(
            "{}: column {} seems to hold a further span; write all of a bridge's spans in one "
            "cell, as 22+30+22",
            table_.place(), column + 1);
      }
      throw InputError(
          "{}: the column {} holds a number, but is no key; did you mean \"{}\"? If not, remove it",
          table_.place(), quote(table_.heading(column)), *key);
    });
  }

  std::string row_text() {
    const auto model = table_.column("model");
    const bool is_plate = model && !table_.text(*model).empty()
                              ? folded(table_.text(*model)) == "plate"
                              : plates_by_default_;
    const auto damping = table_.column("damping_percent");
    const bool has_damping =
        damping && !table_.text(*damping).empty();  // which the type stands for
    std::ostringstream text;
    for (const auto& [key, column] : columns_) {
      const std::string_view cell = table_.text(column);
      if (cell.empty() || (key.name == "type" && has_damping)) continue;
      text << (is_plate && key.name == "width_m" ? "bridge" : key.table) << '.' << key.name << '=';
      if (key.name == "waive") {
        text << waivers_in(cell);
      } else if (key.is_flag) {
        text << (flag_in(column) ? "true" : "false");
      } else if (key.is_text || folded(cell) == "rigid") {
        text << toml::value(boost::ierase_last_copy(std::string(cell), " concrete"));
      } else if (const std::vector<double> values = table_.numbers(column); values.size() == 1) {
        text << fmt::format("{}", values.front());
      } else {
        text << fmt::format("[{}]", fmt::join(values, ","));
      }
      text << '\n';
    }
    return std::move(text).str();
  }

  TableReader table_;
  std::filesystem::path folder_;  // where the paths in its cells start
  std::optional<std::size_t> chainage_ =
      table_.column(table_.column("chainage_km") ? "chainage_km" : "kilometre");
  bool plates_by_default_, has_own_deck_;  // by the case
  bool asks_for_fatigue_ = table_.column("section_modulus_m3") &&
                           (table_.column("category_MPa") || table_.column("detail_curve"));
  bool has_fatigue_;  // by the case, by the columns, or perhaps by a bridge's own case
  std::vector<std::pair<Key, std::size_t>> columns_;
  std::map<std::string, std::string> routes_;  // as each was first spelt, by its lower case
  std::string last_route_;
  bool has_continued_route_ = false;
  std::vector<std::string> warnings_;  // of the first few rows that have any
  std::vector<std::size_t> unjudged_;  // ignored columns that have held no number yet
};

/// Whether a row of the file names two or more of a line's columns, with no sign of a case.
bool has_header_of_a_line(const std::filesystem::path& file) {
  const TableSchema schema = line_schema();
  try {
    const TableLayout layout = find_layout({file}, schema, HeadingIndex(schema.columns));
    return std::ranges::count_if(layout.known, &std::optional<Heading>::has_value) > 1 &&
           std::ranges::count(layout.header, "=") == 0;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Register read_register(const TableFile& file, const toml::table& given, CaseSource& source) {
  return LineTable(file, given).read(source);
}

bool is_table_of_bridges(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 2> endings{"csv", "tsv"};
  const std::string ending = unpacked_name(file).extension();
  if (is_workbook(file) || find_name(ending, endings)) return true;
  if (folded(ending) == "toml") return false;
  try {
    parse_document(read_case_text(file), file, {});
    return false;
  } catch (const InputError&) {
    return has_header_of_a_line(file);
  }
}

}  // namespace viaduct::bridge
