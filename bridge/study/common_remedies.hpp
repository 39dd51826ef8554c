// The remedies that cure all scenarios of a bridge at once.
#pragma once

#include "bridge/study/scenarios.hpp"

namespace viaduct::bridge {

/// Each outcome has the least amounts for its own scenario, and gets those that serve them all.
void find_common_remedies(std::span<const Scenario> scenarios,
                          std::span<const std::unique_ptr<Executor>> executors,
                          std::span<StudyOutcome> outcomes);

}  // namespace viaduct::bridge
