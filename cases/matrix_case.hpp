// A case file of kind "matrix", read and checked.
#pragma once

#include <toml++/toml.h>

#include "cases/case.hpp"

namespace viaduct {

/// Opens the matrices, and makes sure that they fit the operation.
MatrixCase read_matrix_document(const toml::table& document, CaseSource source);

}  // namespace viaduct
