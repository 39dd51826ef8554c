// A user's own solver: a Fortran routine in a shared library (docs/own-solver.md).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/solvers/peaks.hpp"
#include "bridge/solvers/routine_inputs.hpp"

namespace viaduct::bridge {

/// For a host that may not share the library's folder. Unless the file at that path holds these
/// bytes, they are loaded in its place.
void provide_library(const std::string& path, std::string_view bytes);

/// A user's routine, loaded and ready to be called. The study must outlive it.
class UserRoutine {
 public:
  /// A library that cannot be loaded, or lacks the routine, is an InputError.
  explicit UserRoutine(const Study& study);

  /// The lanes are this bridge's.
  void solve(const BridgeSample& bridge, int train, std::span<const Lane> lanes, Peaks& peaks,
             AskedKeys* asked = nullptr) const;
  /// One crossing of this bridge as sample 0, under the first train at the middle speed.
  [[nodiscard]] AskedKeys try_once(BridgeSample bridge) const;

 private:
  using Routine = void (*)(int* sample, int* train, int* axles, double* positions, double* loads,
                           double* speed, double* peaks, int* status, double* time);

  const Study* study_;
  Routine routine_;
  DataFiles files_;
};

}  // namespace viaduct::bridge
