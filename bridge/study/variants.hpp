// One bridge of a line, with its scenarios, from start to end in one thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bridge/model/changed_keys.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/study/scenarios.hpp"

namespace viaduct::bridge {

/// A bridge as it was given, or one scenario of it, with all that a process without its files
/// needs.
struct Variant {
  std::string name;
  Study study;
  Scope scope{};
  std::optional<ModalModel> mean{};  ///< if it has been solved, and so its scope is whole
  std::vector<double> given{};       ///< the rows of any file of samples
  ChangedKeys varied{};              ///< which a user's routine must read

  void serialize(auto& archive) { archive(name, study, scope, mean, given, varied); }
};

/// The first is the bridge as it was given. Their studies become those of a ranked bridge.
ScenarioResults appraise(std::span<Variant> variants, const Kernels& kernels = {});

}  // namespace viaduct::bridge
