// The usual layers and training for a table.
#include "apps/network/table_network.hpp"

#include <fmt/format.h>

#include "base/names.hpp"

namespace viaduct::network {
namespace {

int outputs_for(const TableCoding& coding) {
  return static_cast<int>(coding.classifies() ? coding.targets[0].labels.size()
                                              : coding.targets.size());
}

std::string usual_last_layer(const TableCoding& coding) {
  return fmt::format(R"({{ type = "dense", units = {}{} }})", outputs_for(coding),
                     coding.classifies() ? R"(, activation = "softmax")" : "");
}

}  // namespace

std::string usual_layers(const TableCoding& coding) {
  return fmt::format("layers = [{0}, {0}, {1}]",
                     R"({ type = "dense", units = 64, activation = "elu" })",
                     usual_last_layer(coding));
}

// Scaled targets are negative as often as not, so they need a linear layer.
Loss fit_last_layer(const CaseValue& layers, const TableCoding& coding, TrainingProblem& problem) {
  const Layer& last = problem.layers.back();
  const bool is_softmax = last.type == LayerType::softmax;
  const bool gives_one_of_two = coding.classifies() && outputs_for(coding) == 2 && !is_softmax &&
                                last.extent == Extent{1, 1, 1} &&
                                (last.activation == SIGMOID || last.activation == IDENTITY);
  problem.targets = coding.classifies() && !gives_one_of_two ? AS_LABEL : AS_FLOATS;
  if (gives_one_of_two) return BINARY_CROSS_ENTROPY;
  const bool has_right_activation =
      coding.classifies()
          ? last.activation == IDENTITY
          : !is_softmax && (last.activation == IDENTITY || !coding.targets[0].is_scaled);
  if (last.extent != Extent{outputs_for(coding), 1, 1} || !has_right_activation) {
    layers.reject("cannot give {}; end them with {}",
                  coding.classifies() ? fmt::format("the {} classes of {}", outputs_for(coding),
                                                    quote(coding.targets[0].name))
                                      : "the targets' numbers",
                  usual_last_layer(coding));
  }
  return coding.classifies() ? CROSS_ENTROPY : MEAN_SQUARED;
}

// A small table has few steps in an epoch, so it needs more epochs.
void set_usual_training(TrainingProblem& problem) {
  constexpr int most_steps = 100'000, patient_steps = 2000;
  const int rows = problem.count(Split::training);
  if (rows == 0) return;
  TrainingOptions& options = problem.training_options;
  options.batch = std::clamp(rows / 200, 32, 256);
  const int steps = (rows + options.batch - 1) / options.batch;
  options.epochs = std::clamp(most_steps / steps, 20, 2000);
  if (problem.count(Split::validation) > 0)
    options.patience = std::clamp(patient_steps / steps, 10, 200);
}

}  // namespace viaduct::network
