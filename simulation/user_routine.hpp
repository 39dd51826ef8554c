// A user's own solver: a Fortran routine in a shared library (docs/own-solver.md).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "railway/study.hpp"
#include "simulation/deck.hpp"
#include "simulation/kernels.hpp"
#include "simulation/peaks.hpp"
#include "simulation/routine_inputs.hpp"

namespace viaduct {

/// For a host that may not share the library's folder. Unless the file at that path holds these
/// bytes, they are loaded in its place.
void provide_library(const std::string& path, std::string_view bytes);

/// A user's routine, loaded and ready to be called. The study must outlive it.
class UserRoutine {
 public:
  /// A library that cannot be loaded, or lacks the routine, is an InputError.
  explicit UserRoutine(const Study& study);

  /// The lanes are this bridge's.
  void solve(const Dynamics& bridge, int train, std::span<const Lane> lanes, Peaks& peaks) const;

 private:
  using Routine = void (*)(int* sample, int* train, int* axles, double* positions, double* loads,
                           double* speed, double* peaks, int* status, double* time);

  const Study* study_;
  Routine routine_;
  DataFiles files_;
};

}  // namespace viaduct
