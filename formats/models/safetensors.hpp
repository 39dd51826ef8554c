// Hugging Face's safetensors files.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/tensor.hpp"

namespace viaduct {

/// The contents of a safetensors file: named tensors, and metadata as text.
struct TensorFile {
  Tensors tensors;
  std::map<std::string, std::string> metadata;
};

/// Doubles are rounded to floats, and tensors of integers are left out. Any fault is an InputError.
TensorFile read_safetensors(const std::filesystem::path& file);
std::string bytes_of(const TensorFile& contents);

}  // namespace viaduct
