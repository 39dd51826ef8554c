// A case file of kind "network".
#include "apps/network/case.hpp"

#include <sstream>

#include "apps/network/data_table.hpp"
#include "apps/network/layer_list.hpp"
#include "apps/network/saved_model.hpp"
#include "apps/network/training_table.hpp"
#include "neural/model.hpp"

namespace viaduct::network {
namespace {

std::string layers_text_of(const toml::table& document) {
  toml::table alone;
  alone.insert("layers", find_key(document, "layers")->second);
  std::ostringstream text;
  text << alone;
  return std::move(text).str();
}

}  // namespace

NetworkCase read_network_document(const toml::table& document, CaseSource source) {
  const CaseTable root =
      CaseValue(document, "").table({"kind", "model", "layers", "data", "training"});
  const CaseTable data = root.table("data", {"train_x", "train_y", "test_x", "test_y", "channels"});
  const CaseTable training = training_table(root);
  std::optional<SavedModel> saved;
  if (const auto model = root.find("model")) {
    saved.emplace(source.add_file(model->file(source)));
  } else {
    std::ignore = data.at("train_x", "\"train_x.npy\"");
  }
  NetworkCase result;
  if (saved) result.columns = saved->columns();
  DataReader examples(data, source, result.columns);
  TrainingProblem& problem = result.problem;
  const bool takes_its_layers =
      saved && !root.find("layers") && saved->description().contains("layers");
  const toml::table& described = takes_its_layers ? saved->description() : document;
  const CaseTable description =
      takes_its_layers ? CaseValue(described, "").table({"layers", "loss"}) : root;
  if (takes_its_layers) saved->check_input(examples.input());
  problem.layers = read_layers(description.at("layers", R"([{ type = "dense", units = 10 }])"),
                               examples.input());
  result.layers_text = layers_text_of(described);
  read_loss(training.find("loss") ? training.find("loss") : description.find("loss"), problem);
  examples.fill(result);
  read_training(training, problem);
  const std::int64_t parameters = ModelLayout(problem.layers).parameters();
  if (parameters > max_layer_entries)
    throw InputError("{}: the layers have {} parameters, and the limit is {}", root.place(),
                     parameters, max_layer_entries);
  if (problem.training_options.epochs > 0 && parameters == 0)
    throw InputError("{}: the layers have nothing to train; add a dense or a conv layer",
                     root.place());
  if (saved) result.model = saved->take_for(problem.layers);
  static_cast<CaseSource&>(result) = std::move(source);
  return result;
}

}  // namespace viaduct::network
