// The mode or the load case to which each row of a table belongs.
#pragma once

#include "formats/fe/results.hpp"
#include "formats/fe/table_rows.hpp"

namespace viaduct::fe {

/// A reader of the columns that name a solution. Where all are empty, the row above holds on.
class SolutionColumns {
 public:
  SolutionColumns(const ModelTable& table, Results& results);

  /// Of the present row. False for any other result, such as an envelope or a step in time.
  bool read();

  // One of the two is null.
  [[nodiscard]] Mode* mode() const { return mode_; }
  [[nodiscard]] LoadCase* load_case() const { return load_case_; }
  [[nodiscard]] Solution& solution() const {
    return mode_ != nullptr ? static_cast<Solution&>(*mode_) : *load_case_;
  }

 private:
  void choose();

  const ModelTable* table_;
  Results* results_;
  std::array<std::optional<std::size_t>, 5> columns_;
  std::array<std::string, 5> cells_;
  Mode* mode_ = nullptr;
  LoadCase* load_case_ = nullptr;
};

}  // namespace viaduct::fe
