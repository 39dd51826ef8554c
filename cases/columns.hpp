// The columns of lines and samples, which are keys of a case under their own or their usual names.
#pragma once

#include "formats/table_reader.hpp"

namespace viaduct {

/// With the names that engineers give it, such as "Span" for spans_m.
Column column_of_key(std::string_view key);

/// The key that an ignored column seems to hold under another name, unless a column has it already.
std::optional<std::string> likely_key(const TableReader& table, std::size_t column);

}  // namespace viaduct
