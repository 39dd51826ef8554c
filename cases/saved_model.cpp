// model.safetensors.
#include "cases/saved_model.hpp"

#include <cmath>

#include "base/names.hpp"
#include "cases/document.hpp"
#include "network/model.hpp"

namespace viaduct {
namespace {

constexpr const char* model_format = "1";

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
  const Lesson& lesson = input.lesson;
  write_safetensors(
      file, {ModelLayout(lesson.layers).tensors_of(model),
             {{"format", "pt"},
              {"viaduct_format", model_format},
              {"input", text_of(lesson.layers.front().extent)},
              {"network", fmt::format("loss = \"{}\"\n{}\n", loss_names.at(lesson.regimen.loss),
                                      input.layers_text)}}});
}

}  // namespace viaduct
