// A network's summary.json, and the data of its report's charts.
#include "network/model.hpp"
#include "reports/network_report.hpp"
#include "reports/summary_parts.hpp"

namespace viaduct {
namespace {

Json regimen_json(const Lesson& lesson) {
  const Regimen& r = lesson.regimen;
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
  const Lesson& lesson = input.lesson;
  Json layers = Json::array();
  for (const NamedLayer& layer : named_layers(lesson)) {
    layers.push_back({{"name", layer.name},
                      {"type", layer.type},
                      {"inputs", layer.inputs},
                      {"activation", layer.activation},
                      {"shape", shape_json(layer.extent)},
                      {"parameters", layer.parameters}});
  }
  return {{"layers", layers},
          {"data",
           {{"shape", shape_json(lesson.layers.front().extent)},
            {"training_examples", lesson.count(Split::training)},
            {"validation_examples", lesson.count(Split::validation)},
            {"test_examples", lesson.count(Split::test)}}},
          {"training", regimen_json(lesson)}};
}

}  // namespace

std::string summary_json(const NetworkCase& input, const NetworkOutcome& outcome) {
  const Transcript& transcript = outcome.transcript;
  Json summary = run_json("network", outcome.run);
  summary.update({{"checkpoints", outcome.run.checkpoints},
                  {"device", outcome.device.kind},
                  {"parameters", ModelLayout(input.lesson.layers).parameters()},
                  {"ending", name_of(transcript.ending, ending_names)},
                  {"epochs", transcript.epochs.size()},
                  {"model_epoch", transcript.model_epoch},
                  {"steps", transcript.bookmark.steps},
                  {"resumed_steps", outcome.resumed_steps},
                  {"examples_per_second", or_null(examples_per_second(input.lesson, transcript))}});
  const auto add = [&](const std::string& split, const std::optional<Grade>& grade) {
    summary[split + "_loss"] = grade ? Json(grade->loss) : Json();
    summary[split + "_accuracy"] = grade && input.has_accuracy ? Json(grade->accuracy) : Json();
  };
  const EpochRecord* kept = transcript.kept();
  add("train", kept != nullptr ? std::optional(kept->training) : std::nullopt);
  add("validation", kept != nullptr ? kept->validation : std::nullopt);
  add("test", outcome.test);
  summary.update({{"warnings", input.warnings},
                  {"inputs", network_inputs_json(input)},
                  {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

std::string chart_data(const NetworkCase& input, const NetworkOutcome& outcome) {
  constexpr std::size_t most_points = 1000;
  const std::vector<EpochRecord>& epochs = outcome.transcript.epochs;
  const std::size_t stride = 1 + epochs.size() / most_points;
  Json curves{{"epochs", Json::array()}, {"kept", outcome.transcript.model_epoch}};
  for (std::size_t i = (epochs.size() + stride - 1) % stride; i < epochs.size(); i += stride) {
    curves["epochs"].push_back(i + 1);
    const auto add = [&](const char* split, const Grade& grade) {
      curves["loss"][split].push_back(grade.loss);
      if (input.has_accuracy) curves["accuracy"][split].push_back(grade.accuracy);
    };
    add("training", epochs[i].training);
    if (epochs[i].validation) add("validation", *epochs[i].validation);
  }
  return text_of({{"curves", curves}}, -1);
}

}  // namespace viaduct
