// What scene.js needs of a finite-element model.
#pragma once

#include <string>

#include "bridge/output/scene.hpp"

namespace viaduct::bridge {

/// A JSON object of a few megabytes at most, as a large skin is simplified.
std::string scene_json(const Scene& scene);

}  // namespace viaduct::bridge
