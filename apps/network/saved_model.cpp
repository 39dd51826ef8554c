// model.safetensors.
#include "apps/network/saved_model.hpp"

#include <cmath>

#include <boost/algorithm/string.hpp>

#include "base/names.hpp"
#include "formats/casefile/document.hpp"
#include "neural/model.hpp"

namespace viaduct::network {
namespace {

constexpr const char* model_format = "1";

std::string lines_of(std::vector<std::string> names) {
  for (std::string& name : names) name = printable(name);
  return boost::join(names, "\n");
}

}  // namespace

SavedModel::SavedModel(const std::filesystem::path& file)
    : name_(file.string()), contents_(read_safetensors(file)) {
  auto& metadata = contents_.metadata;
  if (!metadata.contains("viaduct_format")) return;
  if (metadata["viaduct_format"] != model_format)
    throw InputError("{} was written by a later viaduct; use that one", name_);
  check_case_text(metadata["network"], file);
  description_ = parse_document(metadata["network"], name_ + ":", {});
}

ExampleColumns SavedModel::columns() const {
  const auto names_of = [&](const char* key) {
    std::vector<std::string> names;
    const auto own = contents_.metadata.find(key);
    if (own != contents_.metadata.end()) boost::split(names, own->second, boost::is_any_of("\n"));
    return names;
  };
  return {names_of("input_columns"), names_of("target_columns")};
}

void SavedModel::check_input(const Extent& input) const {
  const auto own = contents_.metadata.find("input");
  if (description_.empty() || own == contents_.metadata.end() || own->second == text_of(input))
    return;
  throw InputError("{} was trained on examples of {}, but these are {}; give it such examples",
                   name_, printable(own->second), text_of(input));
}

std::vector<float> SavedModel::take_for(const Layers& layers) try {
  std::vector<float> model = ModelLayout(layers).model_of(std::move(contents_.tensors));
  if (!std::ranges::all_of(model, [](float x) { return std::isfinite(x); }))
    throw InputError("some of its numbers are not finite");
  return model;
} catch (const InputError& misfit) {
  throw InputError("{}: {}", name_, misfit.what());
}

void save_model(const std::filesystem::path& file, const NetworkCase& input,
                std::span<const float> model) {
  const TrainingProblem& problem = input.problem;
  TensorFile contents{
      ModelLayout(problem.layers).tensors_of(model),
      {{"format", "pt"},
       {"viaduct_format", model_format},
       {"input", text_of(problem.layers.front().extent)},
       {"network", fmt::format("loss = \"{}\"\n{}\n", loss_names.at(problem.training_options.loss),
                               input.layers_text)}}};
  const auto& [inputs, targets] = input.columns;
  if (inputs.size() > 1) contents.metadata["input_columns"] = lines_of(inputs);
  if (targets.size() > 1) contents.metadata["target_columns"] = lines_of(targets);
  write_safetensors(file, contents);
}

}  // namespace viaduct::network
