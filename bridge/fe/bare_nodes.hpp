// A deck for a model that is given by its nodes alone.
#pragma once

#include "bridge/fe/alignment.hpp"
#include "formats/fe/mesh.hpp"

namespace viaduct::bridge {

/// Joins the nodes at the level that is nearest to a track's: by beams if they lie in one row along
/// the track, and else by Delaunay's triangles.
std::vector<fe::Facet> join_bare_nodes(std::span<const Vector3> points, const Alignment& track);

}  // namespace viaduct::bridge
