// The picture of a case's finite-element model, before a run and after one.
#pragma once

#include "bridge/output/outcome.hpp"
#include "bridge/output/scene.hpp"

namespace viaduct::bridge {

/// As far as the case has been solved. Absent unless its deck is such a model. The case must
/// outlive it.
std::optional<Scene> scene_of(const BridgeCase& input);
/// Of the scenario with the largest acceleration, with that crossing if the modes alone give it.
std::optional<Scene> scene_of(const BridgeOutcome& outcome);

/// A page with that picture alone.
std::string model_html(const BridgeCase& input, const Scene& scene);

}  // namespace viaduct::bridge
