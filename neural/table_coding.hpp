// How the columns of a table become a network's inputs and targets, and what range they covered.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace viaduct {

/// Rows of a table's values. A value is a number, the index of a label, or NaN for an empty cell.
using ValueRows = std::vector<std::vector<double>>;

/// The value of a label that training did not meet.
constexpr double unknown_label = -1;

/// One column, as training saw it. A number x becomes (x − mean)/sd, and a label a one among zeros.
struct ColumnCoding {
  std::string name;
  std::vector<std::string> labels{};  ///< empty for numbers
  double mean = 0, sd = 1;            ///< of ln x, if it is logarithmic
  double low = 0, high = 0;
  bool is_scaled = true, is_logarithmic = false;
  bool has_gaps = false;  ///< so one more entry is 1 where a cell is empty
  std::string unit{};     ///< of its numbers, if the training's table showed one

  [[nodiscard]] bool has_labels() const { return !labels.empty(); }
  /// The number of its entries among a network's inputs.
  [[nodiscard]] int width() const;
  [[nodiscard]] double standardised(double value) const;
  [[nodiscard]] float encoded(double value) const;
  [[nodiscard]] double decoded(float output) const;

  /// Sets the mean, the deviation, the range and `has_gaps` from one column of the training rows.
  void learn(const ValueRows& rows, std::size_t column);
};

/// The columns of a network that learnt from a table.
struct TableCoding {
  std::vector<ColumnCoding> inputs, targets;
  /// Cholesky's factor of the correlations between the inputs that are numbers, row by row, and the
  /// largest Mahalanobis distance of a training row. Empty for a single number, or for very many.
  std::vector<double> correlation_factor{};
  double largest_distance = 0;

  [[nodiscard]] int width() const;
  [[nodiscard]] bool classifies() const { return targets.front().has_labels(); }
  [[nodiscard]] std::size_t numeric_inputs() const;

  /// A row starts with its inputs. The columns need their names and labels first.
  void learn_inputs(const ValueRows& training);
  /// Adds `width` entries. An empty cell stands for the mean, and an unknown label for none.
  void encode(std::span<const double> row, std::vector<float>& entries) const;
  /// Whether the row's numbers lie together as in no training row, even if each is in its range.
  [[nodiscard]] bool is_unlike_training(std::span<const double> row) const;
};

}  // namespace viaduct
