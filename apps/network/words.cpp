// A network case in words.
#include <fmt/format.h>

#include "apps/network/report.hpp"
#include "formats/report/wording.hpp"
#include "neural/model.hpp"

namespace viaduct::network {
namespace {

std::string column_names_text(std::span<const ColumnCoding> columns) {
  constexpr std::size_t max_listed = 20;
  std::vector<std::string> names;
  for (const ColumnCoding& column : columns.first(std::min(columns.size(), max_listed))) {
    names.push_back(column.has_labels() ? fmt::format("{} ({})", column.name,
                                                      counted(std::ssize(column.labels), "label"))
                                        : column.name);
  }
  if (columns.size() > max_listed)
    names.push_back(fmt::format("and {} more", columns.size() - max_listed));
  return fmt::to_string(fmt::join(names, ", "));
}

std::string divergence_text(const NetworkCase& input, const NetworkOutcome& outcome,
                            const std::string& kept) {
  const TrainingState& training_state = outcome.training_state;
  const std::string_view remedy = input.table && input.table->coding.inputs[0].is_scaled
                                      ? "lower the learning_rate"
                                      : "lower the learning_rate, or scale the data";
  const LossCheck& losses = outcome.losses.value();
  const std::string_view worth = losses.has_diverged(training_state) ? " It is of no use." : "";
  if (outcome.became_nan) {
    return fmt::format("Training diverged. The loss became NaN or infinite in epoch {}; {}. {}{}",
                       grouped(std::ssize(training_state.epochs) + 1), remedy, kept, worth);
  }
  double highest = losses.kept;
  for (const EpochRecord& epoch : training_state.epochs)
    highest = std::max(highest, epoch.training.loss);
  return fmt::format(
      "Training diverged. An untrained model has a loss of {:.3g}, this training reached {:.3g}, "
      "and its model has {:.3g}; {}. {}{}",
      losses.untrained, highest, losses.kept, remedy, kept, worth);
}

}  // namespace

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

std::string table_lines(const NetworkCase& input) {
  if (!input.table) return {};
  const TrainingProblem& problem = input.problem;
  std::string text = labelled("predicts", column_names_text(input.table->coding.targets)) +
                     labelled("from", column_names_text(input.table->coding.inputs));
  if (input.table->is_held_out) {
    return text + labelled("rows", fmt::format("{} train, {} validate, and {} are held out",
                                               grouped(problem.count(Split::training)),
                                               grouped(problem.count(Split::validation)),
                                               grouped(problem.count(Split::test))));
  }
  if (!input.saved.meaning.empty()) text += labelled("meaning", input.saved.meaning);
  if (!input.saved.accuracy.empty()) text += labelled("accuracy", input.saved.accuracy);
  return input.saved.is_surrogate ? text + labelled("note", no_verdict) : text;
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
      return divergence_text(input, outcome, kept);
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

std::vector<std::string> warnings_of(const NetworkCase& input, const NetworkOutcome& outcome) {
  std::vector<std::string> all = input.warnings;
  if (outcome.training_state.ending == Conclusion::diverged) return all;
  if (outcome.losses && (outcome.losses->has_exploded(outcome.training_state) ||
                         outcome.losses->has_risen_at_end(outcome.training_state))) {
    all.emplace_back(
        "the loss diverged for a time, so the model is probably poorer than it could be; lower the "
        "learning_rate");
  } else if (outcome.losses && !outcome.losses->has_learnt()) {
    all.push_back(
        fmt::format("the model has learnt nothing: its loss is {:.3g}, and an untrained one's is "
                    "{:.3g}; try another learning_rate, or more epochs",
                    outcome.losses->kept, outcome.losses->untrained));
  }
  if (input.table) add_new(prediction_warnings(*input.table, outcome.predictions), all);
  return all;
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
  text += table_lines(input);
  if (const EpochRecord* kept = training_state.kept()) {
    text += labelled("ending", ending_text(input, outcome));
    text += labelled("training", metrics_text(input, kept->training));
    if (kept->validation) text += labelled("validation", metrics_text(input, *kept->validation));
  }
  if (outcome.test && !input.table) text += labelled("test", metrics_text(input, *outcome.test));
  for (const TargetScore& score : outcome.predictions.scores)
    text += labelled(input.table->is_held_out ? "held out" : "these rows",
                     score_text(input.table->coding, score));
  return text + warning_lines(outcome.warnings);
}

}  // namespace viaduct::network
