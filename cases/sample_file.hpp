// Samples made elsewhere: a table with a column for each property, read a row at a time.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table_reader.hpp"
#include "railway/property.hpp"
#include "railway/task_report.hpp"

namespace viaduct {

struct SampleSource {
  std::filesystem::path file;
  std::vector<Parameter> candidates;  ///< all that it may give, in the order of their streams
  std::vector<std::string> names;     ///< their columns
  /// Else a first_frequency_hz column beside results is one of those results.
  bool case_gives_frequency = false;
};

class SampleFile {
 public:
  explicit SampleFile(const SampleSource& source);

  /// In the order of their streams, whatever the order of the columns.
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

  /// Appends the next row's values, if there is a row. An impossible value is an InputError.
  bool read_row(std::vector<double>& values);

  [[nodiscard]] std::string place() const { return table_.place(); }

 private:
  std::vector<std::string> names_;  // of the candidates
  TableReader table_;
  std::vector<Parameter> parameters_;
  std::vector<std::size_t> columns_, unknown_columns_;
};

}  // namespace viaduct
