// A network's figures, and its CSV files.
#include <algorithm>

#include "apps/network/report.hpp"
#include "base/names.hpp"
#include "formats/csv_writer.hpp"
#include "neural/model.hpp"

namespace viaduct::network {

void Confusion::add(const NetworkCase& input, std::int64_t first,
                    std::span<const float> predictions) {
  constexpr int max_classes = 100;
  const TrainingProblem& problem = input.problem;
  const int outputs = size_of(problem.layers.back().extent);
  if (input.test_classes.empty() || outputs > max_classes) return;
  classes = std::max(outputs, 2);
  counts.resize(classes * classes);
  const bool are_scores = problem.training_options.loss == BINARY_CROSS_ENTROPY &&
                          problem.layers.back().activation != SIGMOID;
  for (; !predictions.empty(); predictions = predictions.subspan(outputs)) {
    const auto own = predictions.first(outputs);
    const auto guess = outputs > 1 ? std::ranges::max_element(own) - own.begin()
                       : own[0] > (are_scores ? 0 : 0.5) ? 1
                                                         : 0;
    if (const int truth = input.test_classes[first++]; truth >= 0)
      ++counts[truth * classes + guess];
  }
}

std::vector<NamedLayer> named_layers(const TrainingProblem& problem) {
  const ModelLayout model(problem.layers);
  std::vector<NamedLayer> named;
  for (int i = 1; i < std::ssize(problem.layers); ++i) {
    const Layer& layer = problem.layers[i];
    const bool is_new = layer.name != problem.layers[i - 1].name;
    NamedLayer& own = is_new ? named.emplace_back(NamedLayer{layer.name}) : named.back();
    for (const int input : is_new ? layer.inputs : std::vector<int>())
      own.inputs.emplace_back(problem.layers[input].name);
    if (is_new || model[i].parameters > 0) own.type = name_of(layer.type, layer_type_names);
    own.activation = !is_new && layer.type == LayerType::softmax
                         ? "softmax"
                         : activation_names.at(layer.activation);
    own.extent = layer.extent;
    own.parameters += model[i].parameters;
  }
  return named;
}

std::optional<double> examples_per_second(const TrainingProblem& problem,
                                          const TrainingState& training_state) {
  if (training_state.epochs.empty()) return std::nullopt;
  const auto timed =
      std::span(training_state.epochs).subspan(training_state.epochs.size() > 1 ? 1 : 0);
  double seconds = 0;
  for (const EpochRecord& epoch : timed) seconds += epoch.seconds;
  return static_cast<double>(timed.size()) * problem.count(Split::training) / seconds;
}

std::vector<StepTime> merged(std::span<const StepTime> times) {
  std::vector<StepTime> all;
  for (const StepTime& time : times) {
    const auto same = std::ranges::find_if(all, [&](const StepTime& other) {
      return other.layer == time.layer && other.operation == time.operation;
    });
    if (same == all.end()) {
      all.push_back(time);
    } else {
      same->seconds += time.seconds;
    }
  }
  return all;
}

std::string history_table(const NetworkCase& input, const NetworkOutcome& outcome) {
  CsvWriter csv;
  csv.cells("epoch,learning_rate,loss,accuracy,validation_loss,validation_accuracy,seconds")
      .end_row();
  for (int number = 0; const EpochRecord& epoch : outcome.training_state.epochs) {
    csv.number(++number).number(static_cast<float>(epoch.learning_rate));
    for (const auto& grade : {std::optional(epoch.training), epoch.validation}) {
      grade ? csv.number(static_cast<float>(grade->loss)) : csv.text("");
      grade&& input.has_accuracy ? csv.number(static_cast<float>(grade->accuracy)) : csv.text("");
    }
    csv.number(static_cast<float>(epoch.seconds)).end_row();
  }
  return csv.take_rows();
}

std::string timings_table(const NetworkOutcome& outcome) {
  CsvWriter csv;
  csv.cells("layer,operation,seconds_per_step").end_row();
  for (const auto& [layer, operation, seconds] : outcome.times)
    csv.text(layer).text(operation).number(static_cast<float>(seconds)).end_row();
  return csv.take_rows();
}

std::string class_name(const NetworkCase& input, int index) {
  return input.table ? input.table->coding.targets[0].labels.at(index) : std::to_string(index);
}

std::string confusion_table(const NetworkCase& input, const Confusion& confusion) {
  CsvWriter csv;
  csv.cells("class");
  for (int guess = 0; guess < confusion.classes; ++guess)
    csv.text("taken_for_" + class_name(input, guess));
  csv.end_row();
  for (int truth = 0; truth < confusion.classes; ++truth) {
    csv.text(class_name(input, truth));
    for (const std::int64_t count : confusion.row(truth)) csv.number(count);
    csv.end_row();
  }
  return csv.take_rows();
}

}  // namespace viaduct::network
