// The table [solver].
#include "bridge/input/solver_table.hpp"

#include "base/names.hpp"
#include "bridge/input/properties.hpp"
#include "bridge/solvers/user_routine.hpp"
#include "bridge/study/task_report.hpp"
#include "formats/input_file.hpp"
#include "formats/matrix_file.hpp"
#include "formats/number.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_parameters = 1000, longest_list = 100'000;
constexpr std::int64_t max_data_mebibytes = 256;  // of one file or array; each worker holds it

void require_small(const CaseValue& value, std::int64_t bytes) {
  if (bytes > max_data_mebibytes << 20)
    value.reject("holds {} MiB, and the limit is {}", bytes >> 20, max_data_mebibytes);
}

SolverData data_file(const CaseValue& value, CaseSource& source) {
  if (std::error_code ignored; !exists(source.locate(value.text()), ignored)) {
    value.reject("is the text {}, which names no file; a parameter is a number, an array or a file",
                 quote(value.text()));
  }
  const std::filesystem::path file = source.add_file(value.file(source));
  require_small(value, static_cast<std::int64_t>(file_size(file)));
  return {.origin = value.text(), .bytes = read_whole(file)};
}

SolverData array_in_file(const CaseValue& value, CaseSource& source) {
  const TableFile table = value.table_file(source);
  const MatrixFile file = read_matrix(table, source.warnings);
  const std::int64_t rows = file.shape.rows;
  const std::int64_t columns = file.shape.columns;
  require_small(value, rows * columns * std::int64_t{sizeof(double)});
  std::vector<double> stored(rows * columns);
  (file.shape.precision == Precision::float32 ? in_doubles(file) : Source(file))
      .read(file.shape.whole(), reinterpret_cast<std::byte*>(stored.data()));
  SolverData array{table.path.filename(), {}, static_cast<int>(rows), static_cast<int>(columns)};
  array.entries = stored;
  for (std::int64_t at = 0; file.by_rows && at < rows * columns; ++at)
    array.entries[at] = stored[at % rows * columns + at / rows];
  return array;
}

/// Reads the numbers, arrays and files that a case passes to a user's solver.
class SolverParameters {
 public:
  explicit SolverParameters(BridgeCase& result) : case_(&result), solver_(&*result.study.solver) {
    for (const PropertyKey& key : property_keys) {
      if (key.models != 0) taken_.push_back(key.name);
    }
    taken_.insert(taken_.end(), sample_result_columns.begin(), sample_result_columns.end());
  }

  void read(const std::string& name, const CaseValue& value) {
    if (value.is_list()) {
      solver_->data[name] = std::make_shared<const SolverData>(listed(name, value));
    } else if (value.is_text() && !is_number(value.text())) {
      from_file(name, [&] { return data_file(value, *case_); });
    } else if (find_name("array", value.keys())) {
      from_file(name, [&] { return array_in_file(*value.table({"array"}).find("array"), *case_); });
    } else {
      add_number(name, value);
    }
  }

 private:
  /// It becomes a column of samples.csv, beside the case's own keys. Returns its item.
  int add_number(const std::string& name, const CaseValue& value) {
    std::vector<std::string>& names = solver_->parameters;
    if (find_name(name, taken_) ||
        find_name(name, std::vector<std::string_view>(names.begin(), names.end())))
      value.reject("has the name of another key or column, {}; rename it", quote(name));
    if (names.size() == max_parameters)
      value.reject("is past the limit of {} single numbers and random entries", max_parameters);
    names.push_back(name);
    const int item = static_cast<int>(names.size());
    read_parameter(value, {Property::solver_parameter, item}, case_->study);
    return item;
  }

  /// A list of numbers, or of a matrix's rows.
  SolverData listed(const std::string& name, const CaseValue& value) {
    const std::vector<CaseValue> rows = value.items(longest_list);
    const std::size_t columns = rows.front().items(longest_list).size();
    require_small(value, static_cast<std::int64_t>(rows.size() * columns * sizeof(double)));
    SolverData array{{}, {}, static_cast<int>(rows.size()), static_cast<int>(columns)};
    array.entries.resize(rows.size() * columns);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::vector<CaseValue> row = rows[i].items(longest_list);
      if (row.size() != columns)
        rows[i].reject("has rows of {} and {} entries; fill them in", columns, row.size());
      for (std::size_t j = 0; j < columns; ++j) {
        const std::size_t at = j * rows.size() + i;
        if (!row[j].is_table()) {
          array.entries[at] = row[j].number();
          continue;
        }
        const std::string column = columns > 1 ? fmt::format("_{}", j + 1) : "";
        array.drawn[at] = add_number(fmt::format("{}_{}{}", name, i + 1, column), row[j]);
      }
    }
    return array;
  }

  template <class Read>
  void from_file(const std::string& name, const Read& read) {
    solver_->data[name] = case_->read_once("solver\n" + name, read);
  }

  BridgeCase* case_;
  UserSolver* solver_;
  std::vector<std::string_view> taken_{"sample"};
};

void read_parameters(const CaseValue& value, BridgeCase& result) {
  const std::vector<std::string_view> names = value.keys();
  if (names.size() > max_parameters)
    value.reject("has {} keys, and the limit is {}", names.size(), max_parameters);
  const CaseTable table = value.table(names);
  SolverParameters parameters(result);
  for (const std::string_view name : names) parameters.read(std::string(name), *table.find(name));
}

}  // namespace

void read_solver(const CaseTable& root, BridgeCase& result) {
  const auto value = root.find("solver");
  if (!value) return;
  Study& study = result.study;
  const CaseTable table = value->table(keys_of("solver"));
  const CaseValue library = table.at("library", "\"solver.so\"");
  std::optional file = result.add_file(library.file(result));
  const std::string routine = table.at("routine", "\"crossing\"").text();
  if (result.finder.solver) file = result.finder.solver(*file, routine);
  if (!file) {
    library.reject("is not one that this service runs; its owner can allow it with --allow-solver");
  }
  study.solver = {std::filesystem::absolute(*file).lexically_normal(), routine, {}, {}};
  study.origins.solver = library.place();
  std::ignore = UserRoutine(study);
  if (const auto parameters = table.find("parameters")) read_parameters(*parameters, result);
  if (!study.attachments.empty())
    value->reject("is given, so bearings and dampers would be left out; remove them");
  if (root.find("track")) value->reject("is given, so [track] would be left out; remove it");
}

}  // namespace viaduct::bridge
