// The table [training] of a network.
#include "apps/network/training_table.hpp"

#include <cmath>

#include "apps/network/example_file.hpp"
#include "apps/network/layer_list.hpp"

namespace viaduct::network {
namespace {

constexpr int max_epochs = 1'000'000;

/// A key that only some choice of another has a use for.
std::optional<CaseValue> key_for(const CaseTable& table, std::string_view key, bool applies,
                                 std::string_view need) {
  auto value = table.find(key);
  if (value && !applies) value->reject("needs {}; set that, or remove it", need);
  return value;
}

double from_zero(const CaseValue& value) {
  if (value.number() < 0) value.reject("is {:g}, but must not be negative", value.number());
  return value.number();
}

void read_optimizer(const CaseTable& table, TrainingOptions& r) {
  if (const auto value = table.find("optimizer"))
    r.optimizer = value->choice<Optimizer>(optimizer_names);
  const bool adam = r.optimizer == Optimizer::adam;
  constexpr std::string_view of_adam = R"(optimizer = "adam")";
  r.learning_rate = adam ? 1e-3 : 1e-2;
  if (const auto value = table.find("learning_rate")) r.learning_rate = from_zero(*value);
  if (const auto value = key_for(table, "momentum", !adam, R"(optimizer = "sgd")"))
    r.momentum = value->fraction();
  if (const auto value = key_for(table, "beta1", adam, of_adam)) r.beta1 = value->fraction();
  if (const auto value = key_for(table, "beta2", adam, of_adam)) r.beta2 = value->fraction();
  if (const auto value = key_for(table, "epsilon", adam, of_adam))
    r.epsilon = value->number_within(1e-30, 1);
  if (const auto value = table.find("l1")) r.l1 = from_zero(*value);
  if (const auto value = table.find("l2")) r.l2 = from_zero(*value);
}

void read_schedule(const CaseTable& table, TrainingOptions& r) {
  if (const auto value = table.find("schedule"))
    r.schedule = value->choice<RateSchedule>(schedule_names);
  const bool steps = r.schedule == RateSchedule::step;
  const bool decays = steps || r.schedule == RateSchedule::exponential;
  key_for(table, "decay", decays, R"(schedule = "step" or "exponential")");
  key_for(table, "decay_epochs", steps, R"(schedule = "step")");
  if (decays) r.decay = table.at("decay", "0.5").number_within(0, 1);
  if (steps)
    r.decay_epochs = static_cast<int>(table.at("decay_epochs", "10").integer(1, max_epochs));
}

void read_stopping(const CaseTable& table, TrainingProblem& problem) {
  if (const auto value = key_for(table, "patience", problem.count(Split::validation) > 0,
                                 "examples to validate on, as with validation = 0.1"))
    problem.training_options.patience = value->integer(1, max_epochs);
  if (const auto value = table.find("tolerance"))
    problem.training_options.tolerance = from_zero(*value);
}

void check_batch(const CaseTable& table, const TrainingProblem& problem) {
  const int smallest = std::min(problem.training_options.batch, problem.count(Split::training));
  for (const Layer& layer : problem.layers) {
    if (layer.type == LayerType::batch_norm && smallest == 1 && pixels_of(layer.extent) == 1) {
      throw InputError(
          "{}: {} has no spread to normalise in a batch of one; use a batch, and data, of two "
          "examples or more",
          table.place(), layer.name);
    }
    if (std::int64_t{problem.largest_batch()} * size_of(layer.extent) > max_layer_entries) {
      throw InputError(
          "{}: a batch of {} of {}, which gives {}, passes the limit of {} entries; use a smaller "
          "batch",
          table.place(), problem.training_options.batch, layer.name, text_of(layer.extent),
          max_layer_entries);
    }
  }
}

}  // namespace

CaseTable training_table(const CaseTable& root) {
  return root.table("training",
                    {"loss", "optimizer", "learning_rate", "momentum", "beta1", "beta2", "epsilon",
                     "l1", "l2", "schedule", "decay", "decay_epochs", "batch", "epochs", "seed",
                     "shuffle", "validation", "tolerance", "patience"});
}

void read_loss(const std::optional<CaseValue>& given, std::optional<Loss> usual,
               TrainingProblem& problem) {
  Layers& layers = problem.layers;
  const Layer last = layers.back();
  const bool is_softmax = last.type == LayerType::softmax;
  const bool has_classes = pixels_of(last.extent) == 1 && last.extent.channels > 1;
  const Loss loss = problem.training_options.loss =
      given ? given->choice<Loss>(loss_names)
            : usual.value_or(is_softmax && has_classes ? CROSS_ENTROPY : MEAN_SQUARED);
  if (loss == CROSS_ENTROPY && !has_classes) {
    given->reject(
        "needs a row of two classes or more, but {} gives {}; for one answer use a sigmoid and "
        "\"binary_cross_entropy\"",
        last.name, text_of(last.extent));
  }
  if (loss == CROSS_ENTROPY && last.activation != IDENTITY)
    given->reject("needs the last layer to end in a softmax, or to be linear");
  if (loss != BINARY_CROSS_ENTROPY) return;
  if (is_softmax || (last.activation != IDENTITY && last.activation != SIGMOID))
    given->reject("needs the last layer to end in a sigmoid, or to be linear");
  if (last.activation == IDENTITY) return;
  layers.back().activation = IDENTITY;  // so that the loss can read the scores before it
  layers.push_back({LayerType::activation,
                    last.name,
                    {static_cast<int>(layers.size()) - 1},
                    last.extent,
                    {},
                    SIGMOID});
}

void read_shares(const CaseTable& table, double usual_validation, TrainingProblem& problem) {
  if (const auto value = table.find("seed"))
    problem.training_options.seed = value->integer(0, std::numeric_limits<std::int64_t>::max());
  auto& [training, validation, test] = problem.counts;
  const auto share = table.find("validation");
  validation =
      static_cast<int>(std::lround((share ? share->fraction() : usual_validation) * training));
  if (share && share->fraction() > 0 && (validation == 0 || validation == training))
    share->reject("would hold out {} of the {} examples; each side needs one at least", validation,
                  training);
  training -= validation;
}

void read_training(const CaseTable& table, TrainingProblem& problem) {
  TrainingOptions& r = problem.training_options;
  if (const auto value = table.find("batch"))
    r.batch = static_cast<int>(value->integer(1, max_examples));
  if (problem.count(Split::training) > 0) {
    if (r.epochs == 0 || table.find("epochs"))
      r.epochs = static_cast<int>(table.at("epochs", "10").integer(0, max_epochs));
    read_stopping(table, problem);
  } else {
    key_for(table, "epochs", table.find("epochs") && table.find("epochs")->number() == 0,
            "train_x and train_y in [data]");
  }
  if (const auto value = table.find("shuffle")) r.shuffle = value->boolean();
  read_optimizer(table, r);
  read_schedule(table, r);
  check_batch(table, problem);
}

}  // namespace viaduct::network
