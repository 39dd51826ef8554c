// A case file of kind "matrix", read and checked.
#pragma once

#include <toml++/toml.h>
#include <optional>
#include <vector>

#include "algebra/command.hpp"
#include "algebra/pipeline.hpp"
#include "formats/casefile/case_source.hpp"

namespace viaduct::matrix {

/// One operation, and the files of its operands.
struct MatrixCase : CaseSource {
  std::string_view operation;
  Command command;
  std::vector<Source> operands;
  Shape shape;           ///< of the result; empty if that is a number
  bool is_flat = false;  ///< the result has one dimension
  std::optional<bool> stream;
  Streaming streaming;
};

/// Opens the matrices, and makes sure that they fit the operation.
MatrixCase read_matrix_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::matrix
