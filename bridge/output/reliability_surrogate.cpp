// surrogate.safetensors, and what it says of itself.
#include <fmt/format.h>

#include "bridge/checks/definitions.hpp"
#include "bridge/output/reliability.hpp"
#include "formats/models/model_file.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::bridge {
namespace {

std::string surrogate_output_text(const Study& study, const SurrogateModel& model) {
  if (model.powers.empty()) {
    return fmt::format("utilisation is the highest value of the check {}, divided by its limit",
                       definition_of(study.limit_state.front()).name);
  }
  std::vector<std::string> terms;
  terms.reserve(model.powers.size());
  for (auto power = model.powers.begin(); const Rule rule : study.limit_state)
    terms.push_back(fmt::format("{} (c = {:g})", definition_of(rule).name, *power++));
  return fmt::format(
      "weighted_utilisation is the highest u^c of the checks {}, where u is a check's highest "
      "value divided by its limit. Under 0.55 it may be only a bound",
      fmt::join(terms, ", "));
}

std::string surrogate_meaning(const BridgeOutcome& outcome, const SurrogateModel& model) {
  const Study& study = outcome.governing().study();
  const auto& speeds = study.speeds_kmh;
  return fmt::format(
      "{}. The limit is at 1. It is for the case {}{}, under {} at {}{:g} km/h. Every other input "
      "is as in that case{}.",
      surrogate_output_text(study, model), outcome.as_given().input->name,
      outcome.has_scenarios()
          ? fmt::format(" in its governing scenario alone ({})", outcome.governing().name())
          : "",
      study.trains.size() == 1 ? study.trains.front().name
                               : "its " + counted(std::ssize(study.trains), "train"),
      speeds.size() > 1 ? fmt::format("{:g} to ", speeds.front()) : "", speeds.back(),
      study.way.irregularity ? ", and the track's profile is a random one" : "");
}

std::string surrogate_accuracy_text(const SurrogateModel& model) {
  return fmt::format(
      "On {} that it had not seen, it was off by {} % (root mean square), and by {} % at most.{}",
      counted(model.unseen_samples, "simulated bridge"), figure(100 * model.error),
      figure(100 * model.largest_error),
      model.unseen_failures == 0
          ? " None of them was over the limit."
          : fmt::format(" Of the {} over the limit, it put {} under it.",
                        grouped(model.unseen_failures), grouped(model.missed_failures)));
}

}  // namespace

void write_surrogate(const BridgeOutcome& outcome, ResultFiles& folder) {
  const auto& model = outcome.governing().reliability.surrogate_model;
  if (!model) return;
  folder.write(surrogate_file, bytes_of(ModelFile{.tensors = model->network.tensors(),
                                                  .network = Regression::description(),
                                                  .input = std::to_string(model->coding.width()),
                                                  .table = model->coding,
                                                  .meaning = surrogate_meaning(outcome, *model),
                                                  .accuracy = surrogate_accuracy_text(*model),
                                                  .is_surrogate = true}));
}

}  // namespace viaduct::bridge
