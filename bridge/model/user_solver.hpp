// A user's Fortran routine, and the data that its case holds for it.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace viaduct::bridge {

/// An array, or else a file that the routine reads for itself.
struct SolverData {
  std::string origin;                  ///< the file that it came from, if any
  std::optional<std::string> bytes{};  ///< of a file
  int rows = 0, columns = 0;
  std::vector<double> entries{};       ///< by columns
  std::map<std::size_t, int> drawn{};  ///< for each random entry, the item of its parameter

  void serialize(auto& archive) { archive(origin, bytes, rows, columns, entries, drawn); }
};

/// A Fortran routine that stands in for our solvers.
struct UserSolver {
  std::string library, routine;
  std::vector<std::string> parameters;  ///< the names of its single numbers, by their items
  std::map<std::string, std::shared_ptr<const SolverData>> data;

  void serialize(auto& archive) { archive(library, routine, parameters, data); }
};

}  // namespace viaduct::bridge
