// A trained network in a safetensors file, with all that is needed to apply it in the metadata.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/tensor.hpp"
#include "neural/table_coding.hpp"

namespace viaduct {

/// The contents of a model's file. One that another program wrote has only tensors.
struct ModelFile {
  Tensors tensors;
  std::string network{};  ///< the keys `layers` and `loss`, as TOML
  std::string input{};    ///< the shape of an example, as text

  /// Of a model that learnt from files of inputs and targets, where those named their columns.
  std::vector<std::string> input_columns{}, target_columns{};
  /// Of a model that learnt from one table.
  std::optional<TableCoding> table{};
  /// What it predicts, and how well it did on rows that it had not seen, in sentences.
  std::string meaning{}, accuracy{};
  /// It stands for a study's simulations. Its columns are keys with units, and none may be empty.
  bool is_surrogate = false;
  bool has_diverged = false;
};

/// Any fault is an InputError.
ModelFile read_model_file(const std::filesystem::path& file);
/// In format 2 if it has a table, and otherwise in format 1.
std::string bytes_of(ModelFile model);

}  // namespace viaduct
