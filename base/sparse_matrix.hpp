// A sparse matrix as a list of entries.
#pragma once

#include <vector>

namespace viaduct {

/// A square sparse matrix in coordinate form.
/// Rows and columns count from 0. Entries in the same place add up.
struct SparseMatrix {
  int order = 0;
  std::vector<int> rows, columns;
  std::vector<double> values;

  void add(int row, int column, double value) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
  }

  void serialize(auto& archive) { archive(order, rows, columns, values); }
};

}  // namespace viaduct
