// The tables that describe a finite-element model, and how their headings tell them apart.
#pragma once

#include <span>

#include "formats/table_layout.hpp"

namespace viaduct::fe {

enum class TableKind { nodes, elements, modes, displacements, forces, values };

constexpr std::size_t max_element_nodes = 20;
constexpr TableLimits model_table_limits{.mebibytes = 256};

/// A text file or a sheet. One that has the columns of two kinds counts as a table of each.
struct FoundTable {
  TableKind kind{};
  TableFile file;
  std::string label;  ///< the sheet's name or else the file's, and any titles, all `folded`
};

/// By kind, and then in the files' order. A file that holds none is an InputError.
std::vector<FoundTable> find_tables(std::span<const std::filesystem::path> files);

/// A key is a name, followed by its SI unit if it has one. Numbers are taken as they are written.
const std::vector<Column>& columns_of(TableKind kind);

}  // namespace viaduct::fe
