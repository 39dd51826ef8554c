// A case as a script gives it.
#include "bridge/local/script_case.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <iomanip>
#include <sstream>

#include "bridge/input/case_keys.hpp"
#include "formats/casefile/document.hpp"
#include "formats/csv_writer.hpp"
#include "formats/digest.hpp"
#include "formats/output_file.hpp"

namespace viaduct::bridge {
namespace {

namespace fs = std::filesystem;

constexpr int max_depth = 20;

/// One column of a script's table: an array, or one place in each row of an array of rows.
struct ScriptColumn {
  std::string heading;
  const Json* values;
  std::optional<std::size_t> place{};

  [[nodiscard]] const Json& at(std::size_t row) const {
    const Json& own = values->is_array() ? (*values)[row] : *values;
    return place ? own.at(*place) : own;
  }
};

bool is_column(const std::string& key, const Json& value) {
  return key != "use" && value.is_array() && (value.empty() || !value.front().is_object());
}

/// Octave has no way to tell a column of one row from a number.
bool has_only_numbers(const Json& table) {
  return std::ranges::all_of(table.items(), [](const auto& item) {
    return item.value().is_number() || item.key() == "name";
  });
}

void add_columns(const std::string& key, const Json& values, std::vector<ScriptColumn>& columns) {
  if (!values.is_array() || values.empty() || !values.front().is_array())
    return columns.push_back({key, &values});
  const std::size_t width = values.front().size();
  if (std::ranges::any_of(values,
                          [=](const Json& row) { return !row.is_array() || row.size() != width; }))
    throw InputError("the rows of {} differ in length; give each {} values", quote(key), width);
  for (std::size_t i = 0; i < width; ++i)
    columns.push_back({fmt::format("{}_{}", key, i + 1), &values, i});
}

/// The header is row 0.
viaduct::Row row_of(std::span<const ScriptColumn> columns, std::size_t number) {
  viaduct::Row row{static_cast<long>(number), {}};
  for (const ScriptColumn& column : columns) {
    const Json& cell = number == 0 ? Json(column.heading) : column.at(number - 1);
    row.cells.push_back(cell.is_string()         ? cell.get<std::string>()
                        : cell.is_null()         ? ""
                        : cell.is_number_float() ? fmt::to_string(cell.get<double>())
                                                 : text_of(cell, -1));
    row.is_stored.push_back(cell.is_number());
  }
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

std::string csv_of(const HeldTable& table) {
  std::string text;
  for (const RowStream next = table.rows(); const auto row = next();) {
    std::ostringstream line;
    for (std::size_t i = 0; i < row->cells.size(); ++i) {
      line << (i > 0 ? "," : "");
      row->is_stored[i] ? line << row->cells[i] : line << std::quoted(row->cells[i], '"', '"');
    }
    text += line.str() + "\n";
  }
  return text;
}

/// Writes a request's values as TOML, and gathers its tables.
class CaseWriter {
 public:
  /// With a folder, the case is to lie there, and so names its files by their whole paths.
  CaseWriter(std::shared_ptr<const Json> request, std::optional<fs::path> folder)
      : request_(std::move(request)), folder_(std::move(folder)) {
    const Json& given = request_->at("case");
    if (given.is_string()) {
      source_ = CaseSource(given.get<std::string>(), {});
    } else if (given.is_object()) {
      source_ = CaseSource("case:", {});
      source_.name = "case";
      source_.text = document(given);
    } else {
      throw InputError("a case is a path, or its tables and keys");
    }
    if (request_->contains("changes")) add_changes((*request_)["changes"], "");
  }

  CaseSource take() { return std::move(source_); }

 private:
  static std::string within(const std::string& table, const std::string& key) {
    return table.empty() ? key : table + "." + key;
  }

  std::string document(const Json& tables) {
    std::string plain = "# A case that a script gave.\n";
    std::string headed;
    for (const auto& [key, given] : tables.items()) {
      if (!given.is_object() || names_files(key)) {
        if (!given.is_null()) plain += entry(key, given, "", 0) + "\n";
        continue;
      }
      headed += fmt::format("\n[{}]\n", key_text(key));
      for (const auto& [inner, own] : given.items()) {
        if (!own.is_null()) headed += entry(inner, own, key, 0) + "\n";
      }
    }
    return plain + headed;
  }

  // A table of keys is merged into the case's. Any other, such as a distribution, is one value.
  void add_changes(const Json& changes, const std::string& table) {
    for (const auto& [key, given] : changes.items()) {
      const std::string path = within(table, key);
      const std::string lower = boost::to_lower_copy(path);
      if (given.is_null()) {
        source_.changes.push_back(removal_of(path));
      } else if (given.is_object() && !keys_of(lower).empty() && lower != "fatigue.traffic") {
        add_changes(given, path);
      } else {
        source_.changes.push_back(path + "=" + value(given, path, 0));
      }
    }
  }

  static std::string key_text(const std::string& key) {
    const auto is_bare = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    };
    return !key.empty() && std::ranges::all_of(key, is_bare) ? key : text_of(key);
  }

  std::string entry(const std::string& key, const Json& given, const std::string& table,
                    int depth) {
    return fmt::format("{} = {}", key_text(key), value(given, within(table, key), depth + 1));
  }

  std::string value(const Json& given, const std::string& path, int depth) {
    if (depth > max_depth) throw InputError("{} nests more than {} deep", path, max_depth);
    if (given.is_null()) throw InputError("{} has an empty item, or NaN; give a value", path);
    std::vector<std::string> parts;
    if (given.is_array()) {
      for (const Json& item : given) parts.push_back(value(item, path, depth + 1));
      return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    if (!given.is_object()) return text_of(given.is_string() ? Json(anchored(given, path)) : given);

    const bool may_be_table = names_files(path) && !given.contains("file");
    std::vector<ScriptColumn> columns;
    for (const auto& [key, own] : given.items()) {
      if (may_be_table && (is_column(key, own) || (own.is_number() && has_only_numbers(given)))) {
        add_columns(key, own, columns);
      } else if (!own.is_null()) {
        parts.push_back(entry(key, own, path, depth));
      } else if (constexpr std::string_view set = "scenarios.set";
                 path.starts_with(set) && path.find('.', set.size() + 1) == std::string::npos) {
        throw InputError("a scenario cannot remove a key; give {} a value", quote(key));
      }
    }
    if (!columns.empty()) parts.push_back("file = " + text_of(hold(std::move(columns), path)));
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string anchored(const std::string& text, const std::string& path) const {
    const bool is_moved = folder_ && (*request_)["case"].is_object();
    if (!is_moved || !names_files(path)) return text;
    const fs::path file = path_from("", text);
    std::error_code ignored;
    return is_regular_file(file, ignored) ? absolute(file).string() : text;
  }

  /// Gives the name of its file, which is after its key.
  std::string hold(std::vector<ScriptColumn> columns, const std::string& path) {
    const std::size_t rows = columns.front().values->size();
    if (rows == 0)
      throw InputError("{}: the column {} is empty; give its values", path,
                       quote(columns.front().heading));
    Digest digest;
    for (const ScriptColumn& column : columns) {
      if (column.values->size() != rows)
        throw InputError("{}: the column {} has {} values, and {} has {}; give all the same number",
                         path, quote(column.heading), column.values->size(),
                         quote(columns.front().heading), rows);
      std::string bytes = column.heading;
      if (column.place.value_or(0) == 0) Json::to_msgpack(*column.values, bytes);
      digest.add(bytes);
    }
    const std::string key =
        path.ends_with("sampling.file") ? "samples" : path.substr(path.rfind('.') + 1);
    const int count = ++counts_[key];
    const std::string name = fmt::format("{}_{}.csv", key == "trains" ? "train" : key, count);
    const auto open = [request = request_, columns = std::move(columns), rows]() -> RowStream {
      return [=, next = std::size_t{0}]() mutable -> std::optional<viaduct::Row> {
        while (next <= rows && request) {
          if (auto row = row_of(columns, next++); !row.cells.empty()) return row;
        }
        return std::nullopt;
      };
    };
    const std::string file = folder_ ? absolute(*folder_ / name).string() : name;
    source_.held_tables[file] = {open, digest.value()};
    return file;
  }

  std::shared_ptr<const Json> request_;  // which the columns point into
  std::optional<fs::path> folder_;
  CaseSource source_;
  std::map<std::string, int> counts_;  // of the tables under each key
};

/// So that the text alone gives the same run again.
void write_changes_in(CaseSource& source) {
  if (source.changes.empty()) return;
  std::ostringstream text;
  text << parse_document(source.text, source.files.front(), source.changes) << '\n';
  source.text = text.str();
  source.changes.clear();
}

}  // namespace

CaseSource source_of_request(const std::shared_ptr<const Json>& request) {
  return CaseWriter(request, {}).take();
}

std::vector<std::string> write_request(const std::shared_ptr<const Json>& request) {
  const fs::path folder = request->at("folder").get<std::string>();
  CaseSource source = CaseWriter(request, folder).take();
  if (!source.text.empty()) write_changes_in(source);
  const fs::path file = source.text.empty() ? source.files.front() : folder / "case.toml";
  if (!source.text.empty() || !source.held_tables.empty()) create_directories(folder);
  if (!source.text.empty()) write_file(file, source.text);
  for (const auto& [name, table] : source.held_tables) write_file(name, csv_of(table));
  std::vector<std::string> arguments{absolute(file)};
  std::ranges::transform(source.changes, std::back_inserter(arguments), as_option);
  return arguments;
}

}  // namespace viaduct::bridge
