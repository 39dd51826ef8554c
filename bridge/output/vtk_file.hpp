// A finite-element model with its tracks, modes and peaks, as a file for ParaView.
#pragma once

#include <filesystem>

#include "bridge/output/scene.hpp"

namespace viaduct::bridge {

/// An unstructured grid (.vtu), in the coordinates and the unit of length of the model's file.
void write_vtk(const Scene& scene, const std::filesystem::path& path);

}  // namespace viaduct::bridge
