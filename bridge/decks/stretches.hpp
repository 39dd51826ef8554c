// A deck's stretches as a mesh can take them, however short, soft or stiff they were given.
#pragma once

#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// That of a span's median stiffness, by length. Spans count from 0.
const Section& usual_section(const Structure& structure, std::size_t span);

/// The same deck to within 1e-4 in its frequencies, with no element so stiff that rounding in it
/// would drown the others. Every stretch keeps its flexibility and its mass.
Structure for_meshing(Structure structure);

/// Where the shapes kink or jump: at the articulations, and at the ends and the middle of each
/// short stretch that acts as a hinge.
std::vector<double> joints_of(const Structure& structure);

}  // namespace viaduct::bridge
