// From one table to the examples for training, validation and test.
#include "apps/network/table_examples.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "apps/network/column_choice.hpp"
#include "apps/network/column_units.hpp"
#include "apps/network/stray_cells.hpp"
#include "apps/network/training_table.hpp"
#include "base/names.hpp"
#include "formats/headings.hpp"
#include "formats/report/wording.hpp"
#include "neural/draws.hpp"

namespace viaduct::network {
namespace {

constexpr double usual_held_out = 0.2, usual_validation = 0.15;
using RowNumbers = std::vector<std::size_t>;

/// Adds a column's value to each row.
void add_values(const TextTable& table, std::size_t column, const ColumnCoding& coding,
                std::string_view remedy, ValueRows& rows) {
  if (!coding.has_labels()) {
    const std::vector<double> numbers = table.numbers(column, remedy);
    const double factor = factor_to_model(table, column, coding);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (coding.is_logarithmic && numbers[row] <= 0) {
        throw InputError("{}: {} is {:g}, but the model takes only values above zero; correct it",
                         table.place(row), quote(coding.name), numbers[row]);
      }
      rows[row].push_back(converted(numbers[row], factor));
    }
    return;
  }
  std::map<std::string, double> indices;
  for (double index = 0; const std::string& label : coding.labels)
    indices[label_key(label)] = index++;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::string_view label = table.value(column, row);
    const auto known = indices.find(label_key(label));
    rows[row].push_back(label.empty()            ? NAN
                        : known != indices.end() ? known->second
                                                 : unknown_label);
  }
}

/// Takes `count` of the rows away at random, evenly from each stratum. The first row of each stays.
RowNumbers draw_share(RowNumbers& rows, std::size_t count, std::span<const double> strata,
                      std::mt19937_64& draws) {
  for (std::size_t left = rows.size(); left > 1; --left)
    std::swap(rows[left - 1], rows[draws() % left]);
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return strata[row]; });
  RowNumbers kept;
  RowNumbers taken;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_due = 2 * taken.size() * rows.size() + rows.size() <= 2 * (i + 1) * count;
    const bool is_first = i == 0 || strata[rows[i]] != strata[rows[i - 1]];
    const bool is_needed = count - taken.size() == rows.size() - i;
    ((is_due && !is_first) || is_needed ? taken : kept).push_back(rows[i]);
  }
  rows = std::move(kept);
  std::ranges::sort(rows);
  std::ranges::sort(taken);
  return taken;
}

DataFile held_examples(const std::string& name, std::vector<float> entries, std::int64_t width) {
  ExampleFile file = examples_in(name, {std::ssize(entries) / width, width}, false);
  file.scan = [all = std::make_shared<const std::vector<float>>(std::move(entries)),
               most = static_cast<std::size_t>(file.examples_at_a_time() * width)](
                  const ExampleFile::Take& take) {
    for (std::size_t first = 0; first < all->size(); first += most)
      take(std::as_bytes(std::span(*all).subspan(first, std::min(most, all->size() - first))));
  };
  return {name, std::move(file), std::nullopt};
}

/// The steps from a case's keys to its examples.
class TableExampleReader {
 public:
  TableExampleReader(const CaseTable& data, const CaseTable& training, CaseSource& source,
                     NetworkCase& result)
      : data_(&data),
        training_(&training),
        source_(&source),
        result_(&result),
        own_(&result.table.emplace()) {}

  void read(std::optional<bool> classifies) {
    const auto epochs = training_->find("epochs");
    if (result_->saved.table) take_saved_coding();
    if (result_->saved.table && (!epochs || epochs->number() == 0)) {
      refuse_key("held_out", "needs training; set epochs in [training], or remove it");
      take_test(open(*data_->find("table")), {});
    } else {
      if (result_->saved.is_surrogate)
        epochs->reject("cannot be set for a surrogate; raise samples in its study instead");
      read_training_rows(classifies);
    }
    result_->problem.counts.back() = static_cast<int>(own_->test_rows.size());
    encode();
  }

 private:
  TableCoding& coding() { return own_->coding; }

  void refuse_key(std::string_view key, std::string_view why) const {
    if (const auto value = data_->find(key)) value->reject("{}", why);
  }

  // The case that trained a model may be used again with `model` added, so its keys may stay.
  void take_saved_coding() {
    coding() = *result_->saved.table;
    const auto target = data_->find("target");
    if (!target) return;
    std::vector<Column> columns;
    for (const std::string& name : names_in(*target))
      columns.push_back({name, {}, Column::Holds::text});
    const HeadingIndex index(columns);
    for (const ColumnCoding& own : coding().targets) {
      if (!index.find(own.name))
        target->reject("lacks {}, which the model predicts; correct it, or remove the key",
                       quote(own.name));
    }
  }

  std::shared_ptr<const TextTable> open(const CaseValue& key) {
    std::vector<std::string> known;
    for (const auto* columns : {&coding().inputs, &coding().targets})
      std::ranges::transform(*columns, std::back_inserter(known), &ColumnCoding::name);
    TextTable::Names names =
        result_->saved.is_surrogate ? TextTable::Names::keys : TextTable::Names::of_model;
    if (known.empty()) {
      known = names_in(data_->at("target", "\"the column to predict\""));
      names = TextTable::Names::of_case;
    }
    auto table = std::make_shared<TextTable>(key.table_file(*source_), known, names);
    refuse_summary_rows(*table, coding());
    return table;
  }

  /// A target that the table lacks is NaN.
  ValueRows targets_of(const TextTable& table, ValueRows rows) {
    for (const ColumnCoding& target : coding().targets) {
      if (const auto column = table.find(target.name)) {
        add_values(table, *column, target, "correct it, or empty the cell", rows);
      } else {
        for (std::vector<double>& row : rows) row.push_back(NAN);
      }
    }
    return rows;
  }

  ValueRows values_of(const TextTable& table) {
    const std::string_view remedy =
        result_->saved.table
            ? "correct it, or empty the cell"
            : "correct it, empty the cell, or name the column under labels or ignore in [data]";
    ValueRows rows(table.rows());
    for (const ColumnCoding& input : coding().inputs)
      add_values(table, table.column(input.name), input, remedy, rows);
    return targets_of(table, std::move(rows));
  }

  /// With no rows named, it takes them all.
  void take_test(std::shared_ptr<const TextTable> table, std::optional<RowNumbers> rows) {
    own_->test_table = std::move(table);
    own_->is_held_out = rows.has_value();
    if (rows) {
      own_->test_rows = std::move(*rows);
      for (const std::size_t row : own_->test_rows) own_->test_values.push_back(values_[row]);
      return;
    }
    own_->test_values = values_of(*own_->test_table);
    own_->test_rows.resize(own_->test_values.size());
    std::iota(own_->test_rows.begin(), own_->test_rows.end(), 0);
    if (result_->saved.is_surrogate) warn_of_idle_columns();
  }

  void warn_of_idle_columns() {
    std::vector<std::string> idle = own_->test_table->headings();
    for (const auto* columns : {&coding().inputs, &coding().targets}) {
      for (const ColumnCoding& used : *columns) {
        if (const auto column = own_->test_table->find(used.name)) idle[*column].clear();
      }
    }
    std::erase(idle, "");
    if (idle.empty()) return;
    std::ranges::transform(idle, idle.begin(), [](const std::string& name) { return quote(name); });
    source_->warnings.push_back(fmt::format(
        "{}: these columns change no prediction, since the surrogate knows only its study's random "
        "inputs: {}",
        own_->test_table->name(), fmt::join(idle, ", ")));
  }

  RowNumbers rows_with_targets(const TextTable& table, const ValueRows& targets) {
    RowNumbers rows;
    RowNumbers without;
    for (std::size_t row = 0; row < targets.size(); ++row) {
      if (coding().classifies() && targets[row][0] == unknown_label) {
        throw InputError("{}: the model has no class {}; train a new model", table.place(row),
                         quote(table.value(table.column(coding().targets[0].name), row)));
      }
      const auto is_empty = [](double value) { return std::isnan(value); };
      (std::ranges::any_of(targets[row], is_empty) ? without : rows).push_back(row);
    }
    if (rows.empty())
      throw InputError("{}: no row has a value of {}; fill them in", table.name(),
                       quote(coding().targets.back().name));
    if (!without.empty()) {
      source_->warnings.push_back(fmt::format(
          "{}: the target is empty, so the row is left out{}", table.place(without.front()),
          without.size() > 1 ? fmt::format(", with {} more", grouped(std::ssize(without) - 1))
                             : ""));
    }
    return rows;
  }

  [[nodiscard]] std::size_t held_out_count(const TextTable& table, std::size_t rows) const {
    constexpr std::size_t min_rows = 10;
    const auto key = data_->find("held_out");
    if (!key && rows < min_rows) {
      throw InputError(
          "{}: {} are too few to hold some out; add rows, or set held_out = 0 in [data] and "
          "validation = 0 in [training]",
          table.name(), counted(static_cast<std::int64_t>(rows), "row"));
    }
    const double share = !key ? usual_held_out : holds_out_a_file() ? 0 : key->fraction();
    const std::size_t count = std::lround(share * static_cast<double>(rows));
    if (share > 0 && (count == 0 || count == rows))
      key->reject("would hold out {} of the {} rows; each side needs one at least", count, rows);
    return count;
  }

  [[nodiscard]] bool holds_out_a_file() const {
    const auto key = data_->find("held_out");
    return key && (key->is_text() || key->is_table());
  }

  void read_training_rows(std::optional<bool> classifies) {
    const std::shared_ptr<const TextTable> table = open(*data_->find("table"));
    std::optional<ColumnChoice> choice;
    if (!result_->saved.table) {
      coding().targets = choice.emplace(*data_, *table, source_->warnings).targets(classifies);
    }
    const ValueRows targets = targets_of(*table, ValueRows(table->rows()));
    RowNumbers rows = rows_with_targets(*table, targets);
    std::vector<double> strata(targets.size());
    for (const std::size_t row : rows) strata[row] = coding().classifies() ? targets[row][0] : 0;

    TrainingProblem& problem = result_->problem;
    const std::size_t held_out = held_out_count(*table, rows.size());
    problem.counts = {static_cast<int>(rows.size() - held_out), 0, 0};
    read_shares(*training_, usual_validation, problem);
    std::mt19937_64 draws = draws_for(Draw::split, problem.training_options.seed, 1);
    RowNumbers test = draw_share(rows, held_out, strata, draws);
    const RowNumbers validation = draw_share(rows, problem.count(Split::validation), strata, draws);

    if (choice) coding().inputs = choice->inputs(rows);
    values_ = values_of(*table);
    refuse_strays(*table, values_);
    learn(rows);
    place(rows, validation);
    holds_out_a_file() ? take_test(open(*data_->find("held_out")), {})
                       : take_test(table, std::move(test));
    if (holds_out_a_file()) refuse_strays(*own_->test_table, own_->test_values);
    own_->is_held_out = true;
  }

  void refuse_strays(const TextTable& table, const ValueRows& values) {
    const auto key = data_->find("as_written");
    refuse_stray_cells(table, coding(), values, key ? names_in(*key) : std::vector<std::string>(),
                       source_->warnings);
  }

  void learn(const RowNumbers& rows) {
    ValueRows training;
    for (const std::size_t row : rows) training.push_back(values_[row]);
    if (coding().classifies()) {
      std::vector<int> counts(coding().targets[0].labels.size());
      for (const std::vector<double>& row : training)
        ++counts[static_cast<std::size_t>(row.back())];
      own_->commonest_class = static_cast<int>(std::ranges::max_element(counts) - counts.begin());
    }
    if (result_->saved.table) return;
    coding().learn_inputs(training);
    for (std::size_t column = coding().inputs.size(); ColumnCoding & target : coding().targets)
      target.learn(training, column++);
    const auto scale = data_->find("scale");
    for (auto* columns : {&coding().inputs, &coding().targets}) {
      for (ColumnCoding& column : *columns) column.is_scaled = !scale || scale->boolean();
    }
  }

  /// A learner draws its own positions for validation, so our rows are put at those.
  void place(const RowNumbers& training, const RowNumbers& validation) {
    std::vector<int> positions = result_->problem.order_in(0);
    std::sort(positions.begin(), positions.begin() + std::ssize(training));
    placed_.resize(positions.size());
    for (auto position = positions.begin(); const RowNumbers* share : {&training, &validation}) {
      for (const std::size_t row : *share) placed_[*position++] = row;
    }
  }

  void encode() {
    const bool classifies = coding().classifies();
    const auto has_targets = [&](const std::vector<double>& row) {
      return std::ranges::all_of(std::span(row).last(coding().targets.size()), [&](double value) {
        return classifies ? value >= 0 : !std::isnan(value);
      });
    };
    std::vector<float> inputs;
    std::vector<float> targets;
    const auto add = [&](const std::vector<double>& row) {
      coding().encode(row, inputs);
      for (std::size_t column = coding().inputs.size();
           const ColumnCoding& target : coding().targets) {
        const double value = row[column++];
        targets.push_back(!has_targets(row) ? 0
                          : classifies      ? static_cast<float>(value)
                                            : target.encoded(value));
      }
    };
    for (const std::size_t row : placed_) add(values_[row]);
    std::ranges::for_each(own_->test_values, add);
    const std::string& name = own_->test_table->name();
    result_->inputs = {held_examples(name, std::move(inputs), coding().width())};
    result_->targets = {held_examples(name, std::move(targets), std::ssize(coding().targets))};
    result_->has_test_targets = std::ranges::all_of(own_->test_values, has_targets);
    result_->has_accuracy = classifies;
    if (!classifies) return;
    for (const std::vector<double>& row : own_->test_values)
      result_->test_classes.push_back(has_targets(row) ? static_cast<int>(row.back()) : -1);
    if (std::ranges::count(result_->test_classes, -1) == std::ssize(result_->test_classes))
      result_->test_classes.clear();
  }

  const CaseTable* data_;
  const CaseTable* training_;
  CaseSource* source_;
  NetworkCase* result_;
  TableExamples* own_;
  ValueRows values_;   // of the table that trains
  RowNumbers placed_;  // its row at each position of training and validation
};

}  // namespace

void read_table_examples(const CaseTable& data, const CaseTable& training,
                         std::optional<bool> classifies, CaseSource& source, NetworkCase& result) {
  TableExampleReader(data, training, source, result).read(classifies);
}

}  // namespace viaduct::network
