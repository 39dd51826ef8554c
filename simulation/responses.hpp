// How near each bridge comes to failing the checks that make up the study's limit state.
#pragma once

#include <span>
#include <vector>

#include "railway/task.hpp"
#include "reliability/limit_state.hpp"
#include "simulation/deck.hpp"
#include "simulation/peaks.hpp"

namespace viaduct {

/// Under the task's trains, and with any crests that were found between the speeds, in the order of
/// their samples. Each bridge is held to its own limits. The powers are those of `Terms`.
std::vector<Response> responses_of(const Study& study, const Task& task,
                                   std::span<const Dynamics> samples, const Peaks& peaks,
                                   std::span<const Resonance> crests,
                                   std::span<const double> powers = {});

}  // namespace viaduct
