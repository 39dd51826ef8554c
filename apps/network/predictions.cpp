// From a network's outputs to labels and numbers, their scores, and predictions.csv.
#include "apps/network/predictions.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "base/names.hpp"
#include "formats/csv_writer.hpp"
#include "formats/number.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::network {
namespace {

std::vector<double> probabilities_from(const Layer& last, std::span<const float> outputs) {
  std::vector<double> shares(outputs.begin(), outputs.end());
  if (last.type == LayerType::softmax) return shares;
  if (last.activation == SIGMOID) return {1 - shares[0], shares[0]};
  if (shares.size() == 1) shares.insert(shares.begin(), 0);  // the logit of the second class
  const double highest = std::ranges::max(shares);
  double sum = 0;
  for (double& share : shares) sum += share = std::exp(share - highest);
  for (double& share : shares) share /= sum;
  return shares;
}

std::string caution_for(const TableCoding& coding, std::span<const double> row) {
  constexpr std::size_t max_listed = 4;
  std::vector<std::string> faults;
  for (std::size_t i = 0; i < coding.inputs.size() && faults.size() < max_listed; ++i) {
    const ColumnCoding& column = coding.inputs[i];
    if (std::isnan(row[i])) {
      if (!column.has_gaps)
        faults.push_back(column.name + " is empty, as it never was in training");
    } else if (column.has_labels()) {
      if (row[i] == unknown_label)
        faults.push_back(column.name + " has a label that training did not have");
    } else if (row[i] < column.low || row[i] > column.high) {
      faults.push_back(fmt::format("{} is outside the training's range of {:.4g} to {:.4g}",
                                   column.name, column.low, column.high));
    }
  }
  if (faults.empty() && coding.is_unlike_training(row))
    return "each input is in its range, but training had no such combination";
  return fmt::to_string(fmt::join(faults, "; "));
}

TargetScore score_of(const TableExamples& table, const ValueRows& predicted, std::size_t target) {
  const std::size_t column = table.coding.inputs.size() + target;
  TargetScore score{table.coding.targets[target].name};
  double squares = 0;
  double commonest = 0;
  for (std::size_t row = 0; row < predicted.size(); ++row) {
    const double truth = table.test_values[row][column];
    if (std::isnan(truth)) continue;
    const double error = predicted[row][target] - truth;
    ++score.rows;
    score.accuracy += error == 0 ? 1 : 0;
    score.mean_error += std::abs(error);
    squares += error * error;
    commonest += truth == table.commonest_class ? 1 : 0;
  }
  const auto rows = static_cast<double>(std::max<std::int64_t>(score.rows, 1));
  score.accuracy /= rows;
  score.mean_error /= rows;
  score.rms_error = std::sqrt(squares / rows);
  if (table.coding.classifies()) {
    if (table.is_held_out) score.plain_accuracy = commonest / rows;
    return score;
  }
  ColumnCoding truths;
  truths.learn(table.test_values, column);
  if (truths.low < truths.high) score.r_squared = 1 - std::pow(score.rms_error / truths.sd, 2);
  return score;
}

/// A number stays a number in a spreadsheet, and all else stays text.
void add_as_written(std::string_view cell, CsvWriter& csv) {
  const bool is_plain = cell.find_first_not_of("0123456789.eE-") == std::string_view::npos;
  is_plain&& is_number(cell) ? csv.cells(cell) : csv.text(cell);
}

void add_predicted(const TableCoding& coding, const Predictions& predictions, std::size_t row,
                   CsvWriter& csv) {
  for (std::size_t target = 0; target < coding.targets.size(); ++target) {
    constexpr int digits = 10;  // a target's mean may be far larger than its spread
    const std::string text =
        value_text(coding.targets[target], predictions.values[row][target], digits);
    coding.classifies() ? add_as_written(text, csv) : void(csv.cells(text));
  }
  if (coding.classifies()) {
    for (const double share : predictions.probabilities[row]) csv.number(static_cast<float>(share));
  }
}

}  // namespace

std::int64_t Predictions::cautioned() const {
  return std::ssize(cautions) - std::ranges::count(cautions, "");
}

Predictions predictions_from(const NetworkCase& input, std::span<const float> outputs) {
  const TableExamples& table = input.table.value();
  const Layer& last = input.problem.layers.back();
  const std::size_t width = size_of(last.extent);
  Predictions found;
  for (std::size_t row = 0; row < table.test_values.size(); ++row) {
    const auto own = outputs.subspan(row * width, width);
    std::vector<double>& values = found.values.emplace_back();
    if (table.coding.classifies()) {
      const auto& shares = found.probabilities.emplace_back(probabilities_from(last, own));
      values.push_back(static_cast<double>(std::ranges::max_element(shares) - shares.begin()));
    } else {
      for (std::size_t i = 0; i < width; ++i)
        values.push_back(table.coding.targets[i].decoded(own[i]));
    }
    found.cautions.push_back(caution_for(table.coding, table.test_values[row]));
  }
  for (std::size_t target = 0; target < table.coding.targets.size(); ++target) {
    if (TargetScore score = score_of(table, found.values, target); score.rows > 0)
      found.scores.push_back(std::move(score));
  }
  return found;
}

std::string value_text(const ColumnCoding& column, double value, int digits) {
  return column.has_labels() ? column.labels.at(static_cast<std::size_t>(value))
                             : fmt::format("{:.{}g}", value, digits);
}

std::string score_text(const TableCoding& coding, const TargetScore& score) {
  if (!coding.classifies()) {
    return fmt::format("{} is off by {:.3g} (root mean square) in {}{}", score.name,
                       score.rms_error, counted(score.rows, "row"),
                       score.r_squared ? fmt::format("; R² is {:.4f}", *score.r_squared) : "");
  }
  return fmt::format(
      "{} is right in {:.1f} % of {}{}", score.name, 100 * score.accuracy,
      counted(score.rows, "row"),
      score.plain_accuracy
          ? fmt::format("; the commonest class alone gives {:.1f} %", 100 * *score.plain_accuracy)
          : "");
}

// A few held-out rows lie outside the range by chance, and their errors count in the score.
std::vector<std::string> prediction_warnings(const TableExamples& table,
                                             const Predictions& predictions) {
  std::vector<std::string> all;
  if (table.is_held_out) {
    for (const TargetScore& score : predictions.scores) {
      if (score.plain_accuracy >= score.accuracy || score.r_squared.value_or(1) <= 0) {
        all.push_back(
            fmt::format("the model predicts {} no better than its {} does; it needs other inputs, "
                        "more rows, or another learning_rate",
                        quote(score.name), score.plain_accuracy ? "commonest class" : "mean"));
      }
    }
  } else if (predictions.cautioned() > 0) {
    const auto first = std::ranges::find_if_not(predictions.cautions, &std::string::empty);
    all.push_back(fmt::format(
        "{}: {}. Do not trust the {} of {} that the column caution marks in predictions.csv",
        table.test_table->place(table.test_rows[first - predictions.cautions.begin()]), *first,
        grouped(predictions.cautioned()), counted(std::ssize(predictions.cautions), "row")));
  }
  return all;
}

// The model's columns of numbers are written as they were understood, under the model's names.
std::string predictions_table(const TableExamples& table, const Predictions& predictions) {
  const TextTable& given = *table.test_table;
  const TableCoding& coding = table.coding;
  std::vector<std::string> headings = given.headings();
  std::vector<std::optional<std::size_t>> numbers(headings.size());
  for (std::size_t value = 0; const auto* columns : {&coding.inputs, &coding.targets}) {
    for (const ColumnCoding& own : *columns) {
      if (const auto column = given.find(own.name); column && !own.has_labels()) {
        numbers[*column] = value;
        headings[*column] = own.name;
      }
      ++value;
    }
  }

  CsvWriter csv;
  csv.cells("table_line");
  for (const std::string& heading : headings) {
    if (!heading.empty()) csv.text(heading);
  }
  for (const ColumnCoding& target : coding.targets) csv.text("predicted_" + target.name);
  for (const std::string& label : coding.targets[0].labels) csv.text("probability_of_" + label);
  csv.cells("caution").end_row();
  for (std::size_t i = 0; i < table.test_rows.size(); ++i) {
    csv.number(given.line(table.test_rows[i]));
    for (std::size_t column = 0; column < headings.size(); ++column) {
      if (numbers[column]) {
        const double value = table.test_values[i][*numbers[column]];
        std::isnan(value) ? csv.cells("") : csv.number(value);
      } else if (!headings[column].empty()) {
        add_as_written(given.as_written(column, table.test_rows[i]), csv);
      }
    }
    add_predicted(coding, predictions, i, csv);
    csv.text(predictions.cautions[i]).end_row();
  }
  return csv.take_rows();
}

}  // namespace viaduct::network
