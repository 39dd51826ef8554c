// The reactions of springs to the ground, which CalculiX's file does not give rightly.
#pragma once

#include "formats/fe/frd_forces.hpp"

namespace viaduct::fe {

/// ccx leaves a spring's force out of a mode. In a static step, even a linear one, it takes the
/// force of a SPRINGA from its displaced length, so a bearing of length L that slides by u gains
/// k·u²/2L. This finds each grounded spring's stiffness from the static steps, and puts its linear
/// force on its fixed node in every solution. It says whether it could for all.
bool restore_spring_forces(const Mesh& mesh, std::span<Spring> springs,
                           std::span<ElasticForces> all);

}  // namespace viaduct::fe
