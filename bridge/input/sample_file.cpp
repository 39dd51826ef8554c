// Samples made elsewhere.
#include "bridge/input/sample_file.hpp"

#include <set>

#include "base/names.hpp"
#include "bridge/checks/ranges.hpp"
#include "bridge/input/columns.hpp"
#include "bridge/study/task_report.hpp"

namespace viaduct::bridge {
namespace {

constexpr TableLimits sample_limits{.mebibytes = 2048};

std::set<Parameter> candidates(const Study& study) {
  std::set<Parameter> all;
  for (const auto& [parameter, value] : study.mean.all()) all.insert(parameter);
  for (const Property property : properties_of(study.layout.model)) {
    all.insert(property);
    const int items = study.mean[{property, 1}] ? list_size(study.layout, property) : 0;
    for (int item = 1; items > 1 && item <= items; ++item) all.insert({property, item});
  }
  return all;
}

/// The samples.csv of an earlier run has its results too.
TableSchema sample_schema(const Study& study, const std::set<Parameter>& parameters) {
  constexpr auto as_written = Column::Holds::number;
  TableSchema schema{{}, sample_limits};
  for (const Parameter parameter : parameters) {
    Column& column = schema.columns.emplace_back(column_of_key(study.name_of(parameter)));
    if (parameter.property == Property::solver_parameter) column.holds = as_written;
    column.is_telling = true;
  }
  schema.columns.push_back(
      {"sample", {"eval_id", "run", "no", "nr", "id", "index", "row"}, Column::Holds::serial});
  if (!parameters.contains(Property::first_frequency))
    schema.columns.push_back({std::string(key_of(Property::first_frequency).name), {}, as_written});
  for (const std::string_view result : sample_result_columns)
    schema.columns.push_back({std::string(result), {}, as_written});
  return schema;
}

// Remarks do no harm, but numbers under a misspelt name would be left out. A first column with no
// name counts the rows.
void refuse_stray_numbers(const TableReader& table, std::span<const std::size_t> ignored,
                          const TableSchema& schema) {
  for (const std::size_t column : ignored) {
    if (!table.holds_number(column) || (column == 0 && table.heading(0).empty())) continue;
    std::vector<std::string_view> keys;
    for (const Column& known : schema.columns) {
      if (known.is_telling) keys.emplace_back(known.key);
    }
    throw InputError("{}: the column {} holds a number, but is no key; remove it, or {}",
                     table.place(), quote(table.heading(column)),
                     suggestion(table.heading(column), keys));
  }
}

}  // namespace

GivenSamples read_sample_file(const TableFile& file, const Study& study, std::int64_t max_rows,
                              CaseSource& source) {
  const std::set<Parameter> parameters = candidates(study);
  const TableSchema schema = sample_schema(study, parameters);
  TableReader table(file, schema);
  const bool frequency_is_result =
      !study.mean[Property::first_frequency] && table.column(sample_result_columns.front());
  GivenSamples samples{file.path, table.place(), {}, {}};
  std::vector<std::size_t> columns;
  for (const Parameter parameter : parameters) {
    const auto column = table.column(study.name_of(parameter));
    if (!column || (parameter == Property::first_frequency && frequency_is_result)) continue;
    refuse_result_as_limit(table, *column, parameter.property);
    samples.parameters.push_back(parameter);
    columns.push_back(*column);
  }
  if (columns.empty())
    throw InputError("{}: no column holds a property; add one such as {}", table.place(),
                     schema.columns.front().key);
  const std::vector<std::size_t> ignored = table.ignored();
  while (samples.count() < max_rows && table.next()) {
    refuse_stray_numbers(table, ignored, schema);
    for (auto column = columns.begin(); const Parameter parameter : samples.parameters) {
      const double value = samples.values.emplace_back(table.number(*column++));
      auto reason = impossibility(parameter.property, value);
      if (!reason) reason = out_of_range(study, parameter, value);
      if (reason)
        throw InputError("{}: {} (in sample {})", table.place(), *reason,
                         (samples.values.size() - 1) / columns.size());
    }
  }
  if (samples.values.empty()) throw InputError("{}: no samples follow the header", table.place());
  samples.has_more_rows = table.next();
  source.note(table);
  return samples;
}

}  // namespace viaduct::bridge
