// Samples made elsewhere: a table with a column for each property.
#pragma once

#include <span>

#include "bridge/model/study.hpp"
#include "formats/casefile/case_source.hpp"
#include "formats/table_file.hpp"

namespace viaduct::bridge {

/// The rows of a file of samples, held whole so that a later change to the file has no effect.
struct GivenSamples {
  std::filesystem::path file;
  std::string place;                  ///< of its header
  std::vector<Parameter> parameters;  ///< in the order of their streams, whatever the columns'
  std::vector<double> values;         ///< row by row
  bool has_more_rows = false;         ///< than were asked for

  [[nodiscard]] std::int64_t count() const { return std::ssize(values) / std::ssize(parameters); }

  [[nodiscard]] std::span<const double> rows(std::int64_t first, std::int64_t number = 1) const {
    return std::span(values).subspan(first * parameters.size(), number * parameters.size());
  }
};

/// One row or more. It may give any property of the study's whole bridge, and any item or segment
/// of one that the study has. A value that no bridge has is an InputError.
GivenSamples read_sample_file(const TableFile& file, const Study& study, std::int64_t max_rows,
                              CaseSource& source);

}  // namespace viaduct::bridge
