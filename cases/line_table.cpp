// A line. Each row is laid over the case, and the two are read as the case of one bridge.
#include "cases/line_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "base/names.hpp"
#include "cases/bridge_document.hpp"
#include "cases/document.hpp"
#include "cases/format_1_settings.hpp"
#include "formats/table_reader.hpp"

namespace viaduct {
namespace {

constexpr std::size_t most_bridges = 20'000;

struct Key {
  std::string_view table, name;
  bool is_text = false;
};

/// A section's width_m and a plate's have one column, which the row's model tells apart.
std::vector<Key> line_keys() {
  std::vector<Key> keys{{"bridge", "model", true},         {"bridge", "type", true},
                        {"bridge.section", "shape", true}, {"bridge.portal", "feet", true},
                        {"traffic", "line_speed_kmh"},     {"traffic", "lowest_speed_kmh"},
                        {"traffic", "maintenance", true},  {"analysis", "modes"}};
  for (const PropertyKey& key : property_keys) {
    if (key.applies_to(Model::beam) || (key.applies_to(Model::plate) && key.name != "width_m")) {
      keys.push_back({key.table, key.name});
    }
  }
  return keys;
}

/// Keys that say the same thing, so that a row's takes the place of the case's.
constexpr std::array<std::array<std::string_view, 2>, 3> rivals{{{"EI_Nm2", "first_frequency_hz"},
                                                                 {"type", "damping_percent"},
                                                                 {"line_speed_kmh", "speeds_kmh"}}};

void erase_key(toml::table& table, std::string_view key) {
  if (const auto entry = find_key(table, key); entry != table.end()) table.erase(entry);
}

/// Moves the row's values in, since a copy would forget where it was written.
void lay_over(toml::table& row, toml::table& document) {
  for (const auto& [one, other] : rivals) {
    if (find_key(row, one) != row.end()) erase_key(document, other);
    if (find_key(row, other) != row.end()) erase_key(document, one);
  }
  for (auto&& [key, node] : row) {
    const auto entry = find_key(document, key.str());
    const bool is_range = folded(key.str()) == "speedskmh";
    if (entry != document.end() && entry->second.is_table() && node.is_table() && !is_range) {
      lay_over(*node.as_table(), *entry->second.as_table());
      continue;
    }
    erase_key(document, key.str());
    node.visit([&, name = key](auto& value) { document.insert(name, std::move(value)); });
  }
}

template <class T>
void add_new(const std::vector<T>& values, std::vector<T>& known) {
  for (const T& value : values) {
    if (std::ranges::count(known, value) == 0) known.push_back(value);
  }
}

void refuse_inquiry(const toml::table& document, const Study& study) {
  const Inquiry& inquiry = study.inquiry;
  if (find_key(document, "measured") != document.end() || inquiry.precision ||
      inquiry.scheme == Scheme::surrogate || inquiry.sensitivity_samples > 0 ||
      !inquiry.remedies.empty()) {
    throw InputError(
        "a line takes no [measured], precision, surrogate, sensitivity_samples or remedies; run "
        "this bridge as a case of its own");
  }
}

class LineReader {
 public:
  LineReader(const CaseSource& source, const std::filesystem::path& file)
      : source_(&source), table_(file, names()), name_(table_.column("name")) {
    if (!name_) name_ = table_.column("bridge");
    for (const Key& key : line_keys()) {
      if (const auto column = table_.column(key.name)) columns_.emplace_back(key, *column);
    }
    for (std::size_t column = 0; const std::string& name : table_.header()) {
      if (!name.empty() && !find_name(name, names())) unknown_.push_back(column);
      ++column;
    }
  }

  LineCase read() {
    LineCase line{*source_, {}};
    while (table_.next()) {
      if (line.bridges.size() == most_bridges) {
        throw InputError("{}: a line has at most {} bridges", table_.place(), most_bridges);
      }
      refuse_misspelt_columns();
      std::string name(name_ ? table_.text(*name_) : "");
      if (name.empty()) name = fmt::format("bridge {}", line.bridges.size() + 1);
      if (const auto [first, is_new] = rows_.emplace(name, table_.place()); !is_new) {
        line.warnings.push_back(fmt::format("{}: {} is also the name at {}", table_.place(),
                                            quote(name), first->second));
      }
      BridgeCase bridge = read_row();
      add_new(bridge.files, line.files);
      add_new(bridge.warnings, line.warnings);
      line.bridges.push_back({name, table_.place(), std::move(bridge.study)});
    }
    if (line.bridges.empty()) throw InputError("{}: no bridges follow the header", table_.place());
    std::vector<std::string> ignored;
    ignored.reserve(unknown_.size());
    for (const std::size_t column : unknown_) ignored.push_back(quote(table_.header()[column]));
    if (!ignored.empty()) {
      line.warnings.push_back(
          fmt::format("columns that are no keys were ignored: {}", fmt::join(ignored, ", ")));
    }
    return line;
  }

 private:
  static std::vector<std::string_view> names() {
    std::vector<std::string_view> all{"name", "bridge"};
    for (const Key& key : line_keys()) all.push_back(key.name);
    return all;
  }

  static std::optional<std::string_view> likely_key(std::string_view heading) {
    const std::string name = folded(heading);
    if (name == "speed" || name == "speedkmh") return "line_speed_kmh";
    if (name == "zeta" || name == "dampingratio") return "damping_percent";
    return nearest_name(heading, names());
  }

  // A register has other numbers too, such as years, so only one near a key's name is refused.
  void refuse_misspelt_columns() {
    for (const std::size_t column : unknown_) {
      if (!table_.holds_number(column) || !cleared_.insert(column).second) continue;
      const std::string& name = table_.header()[column];
      if (const auto near = likely_key(name)) {
        throw InputError("{}: the column {} holds a number, but is no key; did you mean \"{}\"?",
                         table_.place(), quote(name), *near);
      }
    }
  }

  /// As TOML, whose source is this row.
  toml::table row_document(bool plate_by_default) {
    const auto model = table_.column("model");
    const bool is_plate = model && !table_.text(*model).empty()
                              ? folded(table_.text(*model)) == "plate"
                              : plate_by_default;
    std::ostringstream text;
    for (const auto& [key, column] : columns_) {
      const std::string_view cell = table_.text(column);
      if (cell.empty()) continue;
      text << (is_plate && key.name == "width_m" ? "bridge" : key.table) << '.' << key.name
           << " = ";
      if (key.is_text || folded(cell) == "rigid") {
        text << toml::value(std::string(cell));
      } else if (const std::vector<double> values = table_.numbers(column); values.size() == 1) {
        text << fmt::format("{:.17e}", values.front());
      } else {
        text << fmt::format("[{:.17e}]", fmt::join(values, ", "));
      }
      text << '\n';
    }
    try {
      return toml::parse(text.str(), table_.place() + ":");
    } catch (const toml::parse_error&) {
      throw InputError("{}: this is not UTF-8 text; save the table as CSV in UTF-8",
                       table_.place());
    }
  }

  BridgeCase read_row() {
    toml::table document = toml::parse(
        source_->resumes_format_1 ? format_1_line_defaults : defaults, table_.place() + ":");
    toml::table given = parse_document(source_->text, source_->files.front(), source_->changes);
    lay_over(given, document);
    const auto bridge = find_key(document, "bridge");
    bool plates = false;
    if (const toml::table* own = bridge == document.end() ? nullptr : bridge->second.as_table()) {
      const auto model = find_key(*own, "model");
      plates = model != own->end() && folded(model->second.value_or("")) == "plate";
    }
    toml::table row = row_document(plates);
    lay_over(row, document);
    try {
      BridgeCase result = read_bridge_document(document, *source_);
      refuse_inquiry(document, result.study);
      if (!result.imported && !result.sample_source) return result;
    } catch (const InputError& error) {
      throw in_row(error, table_.place());
    }
    throw InputError(
        "{}: a line takes beams and plates, and no file of samples; run this bridge "
        "as a case of its own",
        table_.place());
  }

  static constexpr std::string_view defaults =
      "line = {}\n"
      "traffic = { trains = 'HSLM', speeds_kmh = { from = 80, to = 420, count = 60 } }";

  const CaseSource* source_;
  TableReader table_;
  std::optional<std::size_t> name_;
  std::vector<std::pair<Key, std::size_t>> columns_;
  std::vector<std::size_t> unknown_;
  std::set<std::size_t> cleared_;
  std::map<std::string, std::string> rows_;  // the first of each name
};

}  // namespace

LineCase read_line(const CaseSource& source, const std::filesystem::path& table) {
  return LineReader(source, table).read();
}

}  // namespace viaduct
