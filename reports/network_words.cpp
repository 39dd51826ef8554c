// A network case in words.
#include <fmt/format.h>

#include "network/model.hpp"
#include "reports/network_report.hpp"
#include "reports/wording.hpp"

namespace viaduct {

std::string work_text(const NetworkCase& input) {
  const Lesson& lesson = input.lesson;
  const int epochs = lesson.regimen.epochs;
  const bool may_end_early = lesson.regimen.tolerance || lesson.regimen.patience;
  return fmt::format("{} with {}; {} {}", counted(std::ssize(named_layers(lesson)), "layer"),
                     counted(ModelLayout(lesson.layers).parameters(), "parameter"),
                     epochs > 0 ? (may_end_early ? "up to " : "") + counted(epochs, "epoch") + " on"
                                : "predictions for",
                     counted(lesson.count(epochs > 0 ? Split::training : Split::test), "example"));
}

std::string grade_text(const NetworkCase& input, const Grade& grade) {
  return fmt::format(
      "loss {:.4g}{}", grade.loss,
      input.has_accuracy ? fmt::format(", accuracy {:.2f} %", 100 * grade.accuracy) : "");
}

std::string epoch_text(const NetworkCase& input, const Transcript& transcript) {
  const EpochRecord& epoch = transcript.epochs.back();
  return fmt::format("epoch {} of {}: {}{}, in {}", transcript.epochs.size(),
                     input.lesson.regimen.epochs, grade_text(input, epoch.training),
                     epoch.validation ? "; validation " + grade_text(input, *epoch.validation) : "",
                     duration(epoch.seconds));
}

std::string ending_text(const NetworkCase& input, const NetworkOutcome& outcome) {
  const Transcript& transcript = outcome.transcript;
  const Regimen& regimen = input.lesson.regimen;
  const std::int64_t done = std::ssize(transcript.epochs);
  const std::string kept =
      transcript.model_epoch == 0
          ? "The model kept is the one that training began with."
          : fmt::format("The model kept is that of epoch {}{}.", grouped(transcript.model_epoch),
                        regimen.patience ? ", which validated best" : "");
  switch (transcript.ending) {
    case Conclusion::none:
      return "The model was applied as it is.";
    case Conclusion::diverged:
      return fmt::format(
          "The loss became NaN or infinite in epoch {}; lower the learning_rate, or scale the "
          "data. {}",
          grouped(done + 1), kept);
    case Conclusion::tolerance:
      return fmt::format("The loss reached its tolerance of {:g} in epoch {}.{}",
                         *regimen.tolerance, grouped(done), regimen.patience ? " " + kept : "");
    case Conclusion::patience:
      return fmt::format("Validation stalled, so training stopped after {}. {}",
                         counted(done, "epoch"), kept);
    default:
      return fmt::format("Training ran for {}{}.{}", counted(done, "epoch"),
                         regimen.tolerance ? ", and the loss did not reach its tolerance" : "",
                         regimen.patience ? " " + kept : "");
  }
}

std::string devices_text(const NetworkOutcome& outcome) {
  const std::int64_t servers = std::ssize(outcome.run.servers);
  const std::string name =
      outcome.device.kind == "cpu" ? "the processor, with oneDNN" : outcome.device.name;
  return servers == 0 ? name : fmt::format("{}, {}", counted(servers, "server"), name);
}

std::string verdict_text(const NetworkCase& input, const NetworkOutcome& outcome) {
  const Transcript& transcript = outcome.transcript;
  const auto rate = examples_per_second(input.lesson, transcript);
  std::string text =
      fmt::format("{}: {}, in {}\n", input.name, work_text(input), duration(outcome.run.seconds));
  text += labelled(
      "on", devices_text(outcome) + (rate ? fmt::format("; {} examples/s", rounded(*rate)) : ""));
  if (const EpochRecord* kept = transcript.kept()) {
    text += labelled("ending", ending_text(input, outcome));
    text += labelled("training", grade_text(input, kept->training));
    if (kept->validation) text += labelled("validation", grade_text(input, *kept->validation));
  }
  if (outcome.test) text += labelled("test", grade_text(input, *outcome.test));
  return text + warning_lines(input.warnings);
}

}  // namespace viaduct
