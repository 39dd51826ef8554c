// A finite-element model in one or more files, each of which is read by its name's ending.
#pragma once

#include <filesystem>

#include "formats/fe/results.hpp"

namespace viaduct::fe {

/// Any fault is an InputError, and so is a model with no nodes.
Mesh read_mesh(std::span<const std::filesystem::path> files);
/// Adds the modes and the load cases, with the values at the sites that `results` wants.
void read_results(std::span<const std::filesystem::path> files, const Mesh& mesh, Results& results);

/// Of length, mass and force, in any order, as in "mm-t-N". Mass or force may be left out. Absent
/// if one is not known, or if they do not agree.
std::optional<Units> units_named(std::string_view name);

}  // namespace viaduct::fe
