// The scaling of a table's columns, and the range of its rows.
#include "neural/table_coding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace viaduct {
namespace {

constexpr std::size_t max_correlated_inputs = 64;

/// Where a row of a lower triangle starts.
std::size_t triangle_row(std::size_t row) { return row * (row + 1) / 2; }

std::vector<double> standardised_numbers(const TableCoding& coding, std::span<const double> row) {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < coding.inputs.size(); ++i) {
    if (!coding.inputs[i].has_labels()) numbers.push_back(coding.inputs[i].standardised(row[i]));
  }
  return numbers;
}

/// Solves L·y = z in place, for the first rows of L, and returns y·y.
double solve_lower(std::span<const double> factor, std::span<double> z) {
  double squares = 0;
  for (std::size_t i = 0; i < z.size(); ++i) {
    const double* row = &factor[triangle_row(i)];
    z[i] = (z[i] - std::inner_product(row, row + i, z.begin(), 0.0)) / row[i];
    squares += z[i] * z[i];
  }
  return squares;
}

double mahalanobis_distance(const TableCoding& coding, std::span<const double> row) {
  std::vector<double> numbers = standardised_numbers(coding, row);
  return std::sqrt(solve_lower(coding.correlation_factor, numbers));
}

// The ridge keeps a column that is a rounded sum of others from making every new row an odd one.
std::vector<double> correlation_factor_of(const TableCoding& coding, const ValueRows& rows) {
  constexpr double ridge = 1e-4;
  const std::size_t size = coding.numeric_inputs();
  std::vector<double> factor(triangle_row(size));
  for (const std::vector<double>& row : rows) {
    const std::vector<double> z = standardised_numbers(coding, row);
    for (std::size_t i = 0, entry = 0; i < size; ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        factor[entry++] += z[i] * z[j] / static_cast<double>(rows.size());
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    const double explained = solve_lower(factor, std::span(factor).subspan(triangle_row(i), i));
    double& diagonal = factor[triangle_row(i) + i];
    diagonal = std::sqrt(std::max(diagonal - explained, 0.0) + ridge);
  }
  return factor;
}

}  // namespace

int ColumnCoding::width() const {
  return std::max(static_cast<int>(labels.size()), 1) + (has_gaps ? 1 : 0);
}

double ColumnCoding::standardised(double value) const {
  return std::isnan(value) ? 0 : ((is_logarithmic ? std::log(value) : value) - mean) / sd;
}

// A value far outside the training's range still gives a finite prediction.
float ColumnCoding::encoded(double value) const {
  constexpr double largest = 1e15;
  const double entry = is_scaled ? standardised(value) : std::isnan(value) ? mean : value;
  return static_cast<float>(std::clamp(entry, -largest, largest));
}

double ColumnCoding::decoded(float output) const {
  const double value = is_scaled ? mean + sd * output : output;
  return is_logarithmic ? std::exp(value) : value;
}

void ColumnCoding::learn(const ValueRows& rows, std::size_t column) {
  std::vector<double> values;
  for (const std::vector<double>& row : rows) {
    if (!std::isnan(row[column])) values.push_back(row[column]);
  }
  has_gaps = values.size() < rows.size();
  if (has_labels() || values.empty()) return;
  low = std::ranges::min(values);
  high = std::ranges::max(values);
  if (is_logarithmic)
    std::ranges::transform(values, values.begin(), [](double x) { return std::log(x); });
  const auto count = static_cast<long double>(values.size());
  mean = static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L) / count);
  long double squares = 0;
  for (const long double value : values) squares += (value - mean) * (value - mean);
  sd = low < high ? static_cast<double>(std::sqrt(squares / count)) : 1;
}

int TableCoding::width() const {
  return std::transform_reduce(inputs.begin(), inputs.end(), 0, std::plus(),
                               [](const ColumnCoding& column) { return column.width(); });
}

std::size_t TableCoding::numeric_inputs() const {
  return std::ranges::count(inputs, false, &ColumnCoding::has_labels);
}

void TableCoding::learn_inputs(const ValueRows& training) {
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].learn(training, i);
  if (numeric_inputs() < 2 || numeric_inputs() > max_correlated_inputs) return;
  correlation_factor = correlation_factor_of(*this, training);
  for (const std::vector<double>& row : training)
    largest_distance = std::max(largest_distance, mahalanobis_distance(*this, row));
}

void TableCoding::encode(std::span<const double> row, std::vector<float>& entries) const {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const ColumnCoding& column = inputs[i];
    if (!column.has_labels()) entries.push_back(column.encoded(row[i]));
    for (std::size_t label = 0; label < column.labels.size(); ++label)
      entries.push_back(row[i] == static_cast<double>(label) ? 1 : 0);
    if (column.has_gaps) entries.push_back(std::isnan(row[i]) ? 1 : 0);
  }
}

// Of n + 1 ordinary rows, each is the farthest with the same chance. The margin spares most of
// those.
bool TableCoding::is_unlike_training(std::span<const double> row) const {
  constexpr double margin = 1.2;
  return !correlation_factor.empty() &&
         mahalanobis_distance(*this, row) > margin * largest_distance;
}

}  // namespace viaduct
