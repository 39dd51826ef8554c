// The arrays of a MATLAB file. libmatio reads them, in a module that is loaded only then: with HDF5
// it brings over thirty libraries, which would slow the start of every rank.
#pragma once

#include <functional>
#include <string>

#include "base/dense.hpp"

namespace viaduct::logger {

/// What is asked and told of each real matrix. A struct's field is named "struct.field".
struct MatVisitor {
  std::function<bool(const std::string& name, const Shape& shape)> wants;
  /// The array lasts only for this call, and one thread reads it.
  std::function<void(const std::string& name, const Source& array)> take;
};

/// The module's `viaduct_mat_arrays`. It returns false if the file is damaged or of another format.
using VisitMatArrays = bool(const char* path, const MatVisitor& visitor);

}  // namespace viaduct::logger
