// A table's predictions, in the user's own labels and units.
#pragma once

#include "apps/network/case.hpp"

namespace viaduct::network {

/// How well one target was predicted, on the rows that have its true value.
struct TargetScore {
  std::string name;
  std::int64_t rows = 0;
  double accuracy = 0;                   ///< of labels
  double rms_error = 0, mean_error = 0;  ///< of numbers; the second is the mean of its size
  std::optional<double> r_squared{};     ///< if the true numbers differ
  /// Of the plainest guess, which is the commonest class in training. Only if this case trains.
  std::optional<double> plain_accuracy{};
};

/// What a network predicts for the rows of a table's test.
struct Predictions {
  ValueRows values;                   ///< of each target: a number, or the index of a label
  ValueRows probabilities;            ///< of each label
  std::vector<std::string> cautions;  ///< how a row differs from those of training, if it does
  std::vector<TargetScore> scores;    ///< of the targets that some row has

  [[nodiscard]] std::int64_t cautioned() const;
};

/// From the last layer's outputs for those rows.
Predictions predictions_from(const NetworkCase& input, std::span<const float> outputs);

/// A value of that column: its label, or its number in so many digits.
std::string value_text(const ColumnCoding& column, double value, int digits = 4);
/// "right in 93.3 % of 30 rows", or the errors of a number.
std::string score_text(const TableCoding& coding, const TargetScore& score);
std::vector<std::string> prediction_warnings(const TableExamples& table,
                                             const Predictions& predictions);
/// predictions.csv
std::string predictions_table(const TableExamples& table, const Predictions& predictions);

}  // namespace viaduct::network
