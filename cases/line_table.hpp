// A line: a table with a bridge in each row, and a key of a case in each column.
#pragma once

#include <filesystem>

#include "cases/case.hpp"

namespace viaduct {

LineCase read_line(const CaseSource& source, const TableFile& table);

/// Whether a row of the file names two of a line's columns or more, with no sign of a case among
/// them.
bool has_header_of_a_line(const std::filesystem::path& file);

}  // namespace viaduct
