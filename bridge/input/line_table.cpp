// A line. Each row is laid over the case, and the two are read as the case of one bridge.
#include "bridge/input/line_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <future>
#include <map>

#include <sstream>

#include "base/names.hpp"
#include "bridge/input/bridge_document.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/columns.hpp"
#include "bridge/input/format_1_settings.hpp"
#include "bridge/input/overlay.hpp"
#include "compute/cores.hpp"
#include "formats/casefile/document.hpp"
#include "formats/input_file.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_bridges = 20'000;

/// A key of a case that a column of a line's table may give.
struct Key {
  std::string_view table, name;
  bool is_text = false;
  std::optional<Property> property{};
};

/// A section's width_m and a plate's have one column, which the row's model tells apart.
std::vector<Key> line_keys() {
  std::vector<Key> keys{{"bridge", "model", true},         {"bridge", "type", true},
                        {"bridge.section", "shape", true}, {"bridge.portal", "feet", true},
                        {"traffic", "line_speed_kmh"},     {"traffic", "lowest_speed_kmh"},
                        {"traffic", "maintenance", true},  {"analysis", "modes"}};
  for (const PropertyKey& key : property_keys) {
    if (key.table == "bridge.footings") continue;
    if (key.applies_to(Model::beam) || (key.applies_to(Model::plate) && key.name != "width_m")) {
      keys.push_back({key.table, key.name, false, key.property});
    }
  }
  return keys;
}

TableSchema line_schema() {
  TableSchema schema{.columns = {{"name",
                                  {"bridge name", "bridge", "structure", "bridge id", "id"},
                                  Column::Holds::text}},
                     .takes_first_sheet = true};
  for (const Key& key : line_keys()) {
    Column& column = schema.columns.emplace_back(column_of_key(key.name));
    if (key.is_text) column.holds = Column::Holds::text;
    column.is_telling = key.name == "spans_m";
  }
  return schema;
}

void refuse_single_bridge_options(bool has_own_tables, const Study& study) {
  const ReliabilityOptions& reliability_options = study.reliability_options;
  if (has_own_tables || reliability_options.precision ||
      reliability_options.scheme == Scheme::surrogate ||
      reliability_options.sensitivity_samples > 0 || !reliability_options.remedies.empty()) {
    throw InputError(
        "a line takes no [measured], [[scenarios]], precision, surrogate, sensitivity_samples or "
        "remedies; run this bridge as a case of its own");
  }
}

/// A row of the table, as the keys of a case.
struct BridgeRow {
  std::string name, place, toml;
};

/// Turns the rows of a line's table into TOML.
class LineTable {
 public:
  LineTable(const TableFile& file, const toml::table& given)
      : table_(file, line_schema()),
        plates_by_default_(folded(value_at(given, {"bridge", "model"}).value_or("")) == "plate"),
        has_own_deck_(value_at(given, {"bridge", "spans_m"})) {
    const bool has_sections = plates_by_default_ || value_at(given, {"bridge", "section"}) ||
                              table_.column("shape") || table_.column("model");

    unjudged_ = table_.ignored();
    for (const std::size_t column : unjudged_) {
      if (!value_at(given, {"solver", "parameters", table_.heading(column)})) continue;
      throw InputError(
          "{}: {} is a parameter of the solver, which all bridges of a line share; remove the "
          "column",
          table_.place(), quote(table_.heading(column)));
    }
    for (const Key& key : line_keys()) {
      if (const auto column = table_.column(key.name)) adopt(key, *column, has_sections);
    }
  }

  /// The line gains what is to be said of the table.
  std::vector<BridgeRow> read(LineCase& line) {
    std::vector<BridgeRow> rows;
    std::map<std::string, std::string> places;  // of the first row with each name
    for (const auto names = table_.column("name"); table_.next();) {
      if (rows.size() == max_bridges)
        throw InputError("{}: a line has at most {} bridges", table_.place(), max_bridges);
      refuse_misspelt_columns();
      std::string name(names ? table_.text(*names) : "");
      if (name.empty()) name = fmt::format("bridge {}", rows.size() + 1);
      if (const auto [first, is_new] = places.emplace(name, table_.place()); !is_new)
        line.warnings.push_back(fmt::format("{}: {} is also the name at {}", table_.place(),
                                            quote(name), first->second));
      rows.push_back({std::move(name), table_.place(), row_text()});
      if (rows.back().toml.empty() && !columns_.empty() && !has_own_deck_) {
        throw InputError(
            "{}: {} has no values; fill them in or, if it is a title or a remark, start it with #",
            table_.place(), quote(rows.back().name));
      }
    }
    if (rows.empty()) throw InputError("{}: no bridges follow the header", table_.place());
    line.note(table_);
    if (const TablePage& page = table_.layout().page; page.encoding == "iso-8859-1") {
      line.warnings.push_back(
          fmt::format("{}: its names are read in the alphabet of Western Europe; for another, save "
                      "it in UTF-8 or as .xlsx",
                      page.name));
    }
    return rows;
  }

 private:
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
      if (!table_.holds_number(column)) return false;
      const std::optional<std::string> key = likely_key(table_, column);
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
      if (key.is_text || folded(cell) == "rigid") {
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
  bool plates_by_default_, has_own_deck_;  // by the case
  std::vector<std::pair<Key, std::size_t>> columns_;
  std::vector<std::size_t> unjudged_;  // ignored columns that have held no number yet
};

toml::table given_document(const CaseSource& source) {
  return parse_document(source.text, source.files.front(), source.changes);
}

BridgeCase read_row(const CaseSource& source, const BridgeRow& row) {
  constexpr std::string_view defaults =
      "line = {}\n"
      "traffic = { trains = 'HSLM', speeds_kmh = { from = 80, to = 420, count = 60 } }";
  toml::table document =
      toml::parse(source.resumes_format_1 ? format_1_line_defaults : defaults, row.place + ":");
  toml::table given = given_document(source);
  lay_over(given, document);
  toml::table own = toml::parse(row.toml, row.place + ":");
  lay_over(own, document);
  try {
    const bool has_own_tables =
        value_at(document, {"measured"}) || value_at(document, {"scenarios"});
    BridgeCase result = read_bridge_document(std::move(document), source);
    refuse_single_bridge_options(has_own_tables, result.study);
    if (!result.imported && !result.given_samples) return result;
  } catch (const InputError& error) {
    throw in_row(error, row.place);
  }
  throw InputError(
      "{}: a line takes beams and plates, and no file of samples; run this bridge as a case of its "
      "own",
      row.place);
}

/// The rows after the first take the trains and the solver's data that it has read from files.
LineCase read_rows(CaseSource source, std::span<const BridgeRow> rows) {
  LineCase part{source, {}};
  part.bridges.reserve(rows.size());
  for (const BridgeRow& row : rows) {
    BridgeCase bridge = read_row(source, row);
    part.add_notes_of(bridge);
    source.already_read.merge(bridge.already_read);
    part.bridges.push_back({row.name, row.place, std::move(bridge.study)});
  }
  return part;
}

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

LineCase read_line(const CaseSource& source, const TableFile& table) {
  constexpr std::size_t min_for_a_thread = 500;
  LineCase line{source, {}};
  const std::vector<BridgeRow> rows = LineTable(table, given_document(source)).read(line);
  // A finder may keep notes, and so serves one thread.
  const std::size_t share = source.finder.file
                                ? rows.size()
                                : std::max(min_for_a_thread, rows.size() / available_cores() + 1);
  std::vector<std::future<LineCase>> parts;
  for (std::size_t first = 0; first < rows.size(); first += share) {
    parts.push_back(
        std::async(first == 0 ? std::launch::deferred : std::launch::async, read_rows, source,
                   std::span(rows).subspan(first, std::min(share, rows.size() - first))));
  }
  line.bridges.reserve(rows.size());
  for (std::future<LineCase>& pending : parts) {
    LineCase part = pending.get();
    line.add_notes_of(part);
    std::ranges::move(part.bridges, std::back_inserter(line.bridges));
  }
  return line;
}

}  // namespace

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

LineCase read_line_document(const toml::table& document, CaseSource source) {
  const CaseValue root(document, "");
  const CaseTable line = root.table(root.keys()).table("line", keys_of("line"));
  TableFile file = source.text.empty() ? TableFile{source.files.front()}
                                       : line.at("bridges", "\"bridges.csv\"").table_file(source);
  if (const auto sheet = line.find("sheet")) file.sheet = sheet->text();
  return read_line(source, file);
}

}  // namespace viaduct::bridge
