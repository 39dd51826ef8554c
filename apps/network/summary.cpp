// A network's summary.json, and the data of its report's charts.
#include <cmath>

#include "apps/network/report.hpp"
#include "formats/report/summary_parts.hpp"
#include "neural/model.hpp"

namespace viaduct::network {
namespace {

Json training_json(const TrainingProblem& problem) {
  const TrainingOptions& r = problem.training_options;
  Json keys{{"loss", name_of(r.loss, loss_names)}, {"batch", r.batch}, {"epochs", r.epochs}};
  if (r.epochs == 0) return keys;
  keys.update(
      {{"optimizer", name_of(r.optimizer, optimizer_names)}, {"learning_rate", r.learning_rate}});
  keys.update(r.optimizer == Optimizer::sgd
                  ? Json{{"momentum", r.momentum}}
                  : Json{{"beta1", r.beta1}, {"beta2", r.beta2}, {"epsilon", r.epsilon}});
  keys.update({{"l1", r.l1}, {"l2", r.l2}, {"schedule", name_of(r.schedule, schedule_names)}});
  if (r.schedule == RateSchedule::step || r.schedule == RateSchedule::exponential)
    keys.update({{"decay", r.decay}, {"decay_epochs", r.decay_epochs}});
  keys.update({{"seed", r.seed},
               {"shuffle", r.shuffle},
               {"tolerance", or_null(r.tolerance)},
               {"patience", or_null(r.patience)}});
  return keys;
}

Json shape_json(const Extent& extent) {
  return pixels_of(extent) == 1 ? Json::array({extent.channels})
                                : Json::array({extent.channels, extent.height, extent.width});
}

Json network_inputs_json(const NetworkCase& input) {
  const TrainingProblem& problem = input.problem;
  Json layers = Json::array();
  for (const NamedLayer& layer : named_layers(problem)) {
    layers.push_back({{"name", layer.name},
                      {"type", layer.type},
                      {"inputs", layer.inputs},
                      {"activation", layer.activation},
                      {"shape", shape_json(layer.extent)},
                      {"parameters", layer.parameters}});
  }
  return {{"layers", layers},
          {"data",
           {{"shape", shape_json(problem.layers.front().extent)},
            {"training_examples", problem.count(Split::training)},
            {"validation_examples", problem.count(Split::validation)},
            {"test_examples", problem.count(Split::test)}}},
          {"training", training_json(problem)}};
}

void add_table_summary(const NetworkCase& input, const Predictions& predictions, Json& summary) {
  const TableCoding& coding = input.table->coding;
  for (const ColumnCoding& column : coding.inputs) summary["input_columns"].push_back(column.name);
  for (const ColumnCoding& column : coding.targets)
    summary["target_columns"].push_back(column.name);
  if (coding.classifies()) summary["labels"] = coding.targets[0].labels;
  summary["cautioned_rows"] = predictions.cautioned();
  summary["scores"] = Json::object();
  for (const TargetScore& score : predictions.scores) {
    summary["scores"][score.name] = coding.classifies()
                                        ? Json{{"rows", score.rows}, {"accuracy", score.accuracy}}
                                        : Json{{"rows", score.rows},
                                               {"rms_error", score.rms_error},
                                               {"mean_absolute_error", score.mean_error},
                                               {"r_squared", or_null(score.r_squared)}};
  }
  if (input.saved.is_surrogate) {
    summary.update({{"meaning", input.saved.meaning},
                    {"accuracy", input.saved.accuracy},
                    {"verdict", nullptr},
                    {"passed", false}});
  }
}

Json parity_json(const TableExamples& table, const Predictions& predictions,
                 std::size_t max_points) {
  constexpr std::size_t max_charts = 6;
  const TableCoding& coding = table.coding;
  Json charts;
  for (std::size_t target = 0; target < std::min(coding.targets.size(), max_charts); ++target) {
    Json chart{{"name", coding.targets[target].name}};
    for (std::size_t row = 0; row < predictions.values.size();
         row += 1 + predictions.values.size() / max_points) {
      const double truth = table.test_values[row][coding.inputs.size() + target];
      if (std::isnan(truth)) continue;
      chart["truth"].push_back(truth);
      chart["predicted"].push_back(predictions.values[row][target]);
    }
    if (chart.contains("truth")) charts.push_back(chart);
  }
  return charts;
}

}  // namespace

std::string summary_json(const NetworkCase& input, const NetworkOutcome& outcome) {
  const TrainingState& training_state = outcome.training_state;
  Json summary = run_json("network", outcome.run);
  summary.update(
      {{"checkpoints", outcome.run.checkpoints},
       {"device", outcome.device.kind},
       {"parameters", ModelLayout(input.problem.layers).parameters()},
       {"ending", name_of(training_state.ending, ending_names)},
       {"epochs", training_state.epochs.size()},
       {"model_epoch", training_state.model_epoch},
       {"steps", training_state.cursor.steps},
       {"resumed_steps", outcome.resumed_steps},
       {"examples_per_second", or_null(examples_per_second(input.problem, training_state))}});
  const auto add = [&](const std::string& split, const std::optional<Metrics>& grade) {
    summary[split + "_loss"] = grade ? Json(grade->loss) : Json();
    summary[split + "_accuracy"] = grade && input.has_accuracy ? Json(grade->accuracy) : Json();
  };
  const EpochRecord* kept = training_state.kept();
  add("train", kept != nullptr ? std::optional(kept->training) : std::nullopt);
  add("validation", kept != nullptr ? kept->validation : std::nullopt);
  add("test", outcome.test);
  if (input.table) add_table_summary(input, outcome.predictions, summary);
  summary.update({{"warnings", outcome.warnings},
                  {"inputs", network_inputs_json(input)},
                  {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

std::string chart_data(const NetworkCase& input, const NetworkOutcome& outcome) {
  constexpr std::size_t max_points = 1000;
  const std::vector<EpochRecord>& epochs = outcome.training_state.epochs;
  const std::size_t stride = 1 + epochs.size() / max_points;
  Json curves{{"epochs", Json::array()}, {"kept", outcome.training_state.model_epoch}};
  for (std::size_t i = (epochs.size() + stride - 1) % stride; i < epochs.size(); i += stride) {
    curves["epochs"].push_back(i + 1);
    const auto add = [&](const char* split, const Metrics& grade) {
      curves["loss"][split].push_back(grade.loss);
      if (input.has_accuracy) curves["accuracy"][split].push_back(grade.accuracy);
    };
    add("training", epochs[i].training);
    if (epochs[i].validation) add("validation", *epochs[i].validation);
  }
  Json data{{"curves", curves}};
  if (input.table && !input.table->coding.classifies())
    data["parity"] = parity_json(*input.table, outcome.predictions, max_points);
  return text_of(data, -1);
}

}  // namespace viaduct::network
