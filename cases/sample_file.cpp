// Samples made elsewhere.
#include "cases/sample_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names.hpp"

namespace viaduct {
namespace {

std::vector<std::string_view> known_columns(std::span<const std::string> parameters) {
  std::vector<std::string_view> names(parameters.begin(), parameters.end());
  names.insert(names.end(), {"sample", key_of(Property::first_frequency).name});
  names.insert(names.end(), sample_result_columns.begin(), sample_result_columns.end());
  return names;
}

}  // namespace

SampleFile::SampleFile(const SampleSource& source)
    : names_(source.names), table_(source.file, known_columns(names_)) {
  const std::vector<std::string_view> known = known_columns(names_);
  for (std::size_t column = 0; const std::string& name : table_.header()) {
    if (!name.empty() && !find_name(name, known)) unknown_columns_.push_back(column);
    ++column;
  }
  const bool frequency_is_result =
      !source.case_gives_frequency && table_.column(sample_result_columns.front());
  for (auto name = names_.begin(); const Parameter parameter : source.candidates) {
    const auto column = table_.column(*name++);
    if (!column || (parameter == Property::first_frequency && frequency_is_result)) continue;
    parameters_.push_back(parameter);
    columns_.push_back(*column);
  }
  if (parameters_.empty()) {
    throw InputError("{}: no column holds a property; add one such as {}", place(), names_.front());
  }
}

bool SampleFile::read_row(std::vector<double>& values) {
  if (!table_.next()) return false;
  // Remarks do no harm, but numbers under a misspelt name would be left out in silence.
  for (const std::size_t column : unknown_columns_) {
    if (!table_.holds_number(column)) continue;
    const std::string& name = table_.header()[column];
    throw InputError("{}: the column {} holds a number, but is no key; remove it, or {}", place(),
                     quote(name),
                     suggestion(name, std::vector<std::string_view>(names_.begin(), names_.end())));
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    values.push_back(table_.number(columns_[i]));
    if (const auto reason = impossibility(parameters_[i].property, values.back())) {
      throw InputError("{}: {}", place(), *reason);
    }
  }
  return true;
}

}  // namespace viaduct
