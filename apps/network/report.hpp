// What a network case has to report.
#pragma once

#include <optional>
#include <string>

#include "apps/network/case.hpp"
#include "apps/network/predictions.hpp"
#include "compute/device.hpp"
#include "formats/report/html.hpp"
#include "formats/report/run_facts.hpp"
#include "neural/divergence.hpp"

namespace viaduct::network {

/// How often each class of the test was taken for each. It stays empty for over 100 classes.
struct Confusion {
  /// Of the examples from that one on.
  void add(const NetworkCase& input, std::int64_t first, std::span<const float> predictions);
  [[nodiscard]] std::span<const std::int64_t> row(int truth) const {
    return std::span(counts).subspan(truth * classes, classes);
  }

  int classes = 0;
  std::vector<std::int64_t> counts;
};

/// The results of a network's training and test, and how they ran.
struct NetworkOutcome {
  RunFacts run;
  DeviceInfo device;
  TrainingState training_state;
  std::int64_t resumed_steps = 0;
  std::optional<Metrics> test;
  Confusion confusion;
  std::vector<StepTime> times;
  std::optional<LossCheck> losses;  ///< if it trained
  bool became_nan = false;          ///< or else, if it diverged, its loss stayed finite
  Predictions predictions;          ///< of a table
  std::vector<std::string> warnings;
};

/// The layers as the case has them, each of which may be several of the problem's.
struct NamedLayer {
  std::string_view name, type, activation;
  std::vector<std::string_view> inputs;
  Extent extent{};
  std::int64_t parameters = 0;
};
std::vector<NamedLayer> named_layers(const TrainingProblem& problem);

/// In training, without validation. The first epoch prepares the device, so it counts only if it is
/// the only one.
std::optional<double> examples_per_second(const TrainingProblem& problem,
                                          const TrainingState& training_state);
/// Those of one layer and operation as one.
std::vector<StepTime> merged(std::span<const StepTime> times);

/// "3 layers with 1,234 parameters; 5 epochs on 60,000 examples"
std::string work_text(const NetworkCase& input);
/// Labelled lines on a table's columns and shares, and on what a saved model says of itself.
std::string table_lines(const NetworkCase& input);
/// Of the last.
std::string epoch_text(const NetworkCase& input, const TrainingState& training_state);
/// "loss 0.312, accuracy 88.6 %"
std::string metrics_text(const NetworkCase& input, const Metrics& grade);
/// Why training ended, and which model was kept, in sentences.
std::string ending_text(const NetworkCase& input, const NetworkOutcome& outcome);
std::vector<std::string> warnings_of(const NetworkCase& input, const NetworkOutcome& outcome);
/// That a surrogate's predictions are no verdict.
constexpr std::string_view no_verdict =
    "These are estimates, and no verdict. To check a bridge, run its case.";
std::string devices_text(const NetworkOutcome& outcome);
std::string verdict_text(const NetworkCase& input, const NetworkOutcome& outcome);

std::string history_table(const NetworkCase& input, const NetworkOutcome& outcome);
std::string timings_table(const NetworkOutcome& outcome);
std::string confusion_table(const NetworkCase& input, const Confusion& confusion);
/// Its label, or else its number.
std::string class_name(const NetworkCase& input, int index);

void add_predictions(const TableExamples& table, const Predictions& predictions, Page& page);
void add_columns(const TableCoding& coding, Page& page);

std::string summary_json(const NetworkCase& input, const NetworkOutcome& outcome);
std::string report_html(const NetworkCase& input, const NetworkOutcome& outcome);
std::string chart_data(const NetworkCase& input, const NetworkOutcome& outcome);

}  // namespace viaduct::network
