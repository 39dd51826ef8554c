// A network case in words.
#include <fmt/format.h>

#include "apps/network/report.hpp"
#include "formats/report/wording.hpp"
#include "neural/model.hpp"

namespace viaduct::network {

std::string work_text(const NetworkCase& input) {
  const TrainingProblem& problem = input.problem;
  const int epochs = problem.training_options.epochs;
  const bool may_end_early =
      problem.training_options.tolerance || problem.training_options.patience;
  return fmt::format("{} with {}; {} {}", counted(std::ssize(named_layers(problem)), "layer"),
                     counted(ModelLayout(problem.layers).parameters(), "parameter"),
                     epochs > 0 ? (may_end_early ? "up to " : "") + counted(epochs, "epoch") + " on"
                                : "predictions for",
                     counted(problem.count(epochs > 0 ? Split::training : Split::test), "example"));
}

std::string metrics_text(const NetworkCase& input, const Metrics& grade) {
  return fmt::format(
      "loss {:.4g}{}", grade.loss,
      input.has_accuracy ? fmt::format(", accuracy {:.2f} %", 100 * grade.accuracy) : "");
}

std::string epoch_text(const NetworkCase& input, const TrainingState& training_state) {
  const EpochRecord& epoch = training_state.epochs.back();
  return fmt::format(
      "epoch {} of {}: {}{}, in {}", training_state.epochs.size(),
      input.problem.training_options.epochs, metrics_text(input, epoch.training),
      epoch.validation ? "; validation " + metrics_text(input, *epoch.validation) : "",
      duration(epoch.seconds));
}

std::string ending_text(const NetworkCase& input, const NetworkOutcome& outcome) {
  const TrainingState& training_state = outcome.training_state;
  const TrainingOptions& training_options = input.problem.training_options;
  const std::int64_t done = std::ssize(training_state.epochs);
  const std::string kept =
      training_state.model_epoch == 0
          ? "The model kept is the one that training began with."
          : fmt::format("The model kept is that of epoch {}{}.",
                        grouped(training_state.model_epoch),
                        training_options.patience ? ", which validated best" : "");
  switch (training_state.ending) {
    case Conclusion::none:
      return "The model was applied as it is.";
    case Conclusion::diverged:
      return fmt::format(
          "The loss became NaN or infinite in epoch {}; lower the learning_rate, or scale the "
          "data. {}",
          grouped(done + 1), kept);
    case Conclusion::tolerance:
      return fmt::format("The loss reached its tolerance of {:g} in epoch {}.{}",
                         *training_options.tolerance, grouped(done),
                         training_options.patience ? " " + kept : "");
    case Conclusion::patience:
      return fmt::format("Validation stalled, so training stopped after {}. {}",
                         counted(done, "epoch"), kept);
    default:
      return fmt::format(
          "Training ran for {}{}.{}", counted(done, "epoch"),
          training_options.tolerance ? ", and the loss did not reach its tolerance" : "",
          training_options.patience ? " " + kept : "");
  }
}

std::string devices_text(const NetworkOutcome& outcome) {
  const std::int64_t servers = std::ssize(outcome.run.servers);
  const std::string name =
      outcome.device.kind == "cpu" ? "the processor, with oneDNN" : outcome.device.name;
  return servers == 0 ? name : fmt::format("{}, {}", counted(servers, "server"), name);
}

std::string verdict_text(const NetworkCase& input, const NetworkOutcome& outcome) {
  const TrainingState& training_state = outcome.training_state;
  const auto rate = examples_per_second(input.problem, training_state);
  std::string text =
      fmt::format("{}: {}, in {}\n", input.name, work_text(input), duration(outcome.run.seconds));
  text += labelled(
      "on", devices_text(outcome) + (rate ? fmt::format("; {} examples/s", rounded(*rate)) : ""));
  if (const EpochRecord* kept = training_state.kept()) {
    text += labelled("ending", ending_text(input, outcome));
    text += labelled("training", metrics_text(input, kept->training));
    if (kept->validation) text += labelled("validation", metrics_text(input, *kept->validation));
  }
  if (outcome.test) text += labelled("test", metrics_text(input, *outcome.test));
  return text + warning_lines(input.warnings);
}

}  // namespace viaduct::network
