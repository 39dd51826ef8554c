// The readers of each format. A model may lie in several files, so each reader adds to what is
// known. Any fault is an InputError with the file and, in text, the line.
#pragma once

#include <filesystem>

#include "formats/fe/results.hpp"

namespace viaduct::fe {

// Each adds any nodes, elements and units, and stops early where its format allows.
void read_frd_mesh(const std::filesystem::path& file, Mesh& mesh);
void read_op2_mesh(const std::filesystem::path& file, Mesh& mesh);
void read_bulk_data_mesh(const std::filesystem::path& file, Mesh& mesh);
void read_universal_mesh(const std::filesystem::path& file, Mesh& mesh);

// Each adds any modes and load cases, once the mesh is whole. It skips nodes that the mesh lacks.
void read_frd_results(const std::filesystem::path& file, const Mesh& mesh, Results& results);
void read_op2_results(const std::filesystem::path& file, const Mesh& mesh, Results& results);
void read_punch_results(const std::filesystem::path& file, const Mesh& mesh, Results& results);
void read_universal_results(const std::filesystem::path& file, const Mesh& mesh, Results& results);

// The same for all of a model's text tables and workbooks together, in any order.
void read_table_mesh(std::span<const std::filesystem::path> files, Mesh& mesh);
void read_table_results(std::span<const std::filesystem::path> files, const Mesh& mesh,
                        Results& results);

}  // namespace viaduct::fe
