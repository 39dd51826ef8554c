// The columns of lines and samples, which are keys of a case under their own or their usual names.
#pragma once

#include "bridge/model/parameter.hpp"
#include "formats/table_reader.hpp"

namespace viaduct::bridge {

/// With the names that engineers give it, such as "Span" for spans_m.
Column column_of_key(std::string_view key);

/// The key that an ignored column seems to hold under another name, unless a column has it already.
/// The present row must have a number in it.
std::optional<std::string> likely_key(const TableReader& table, std::size_t column);
/// The same among the keys of a fatigue detail.
std::optional<std::string> likely_key_of_detail(const TableReader& table, std::size_t column);

/// A heading such as "Acceleration [m/s²]" is more likely an earlier result than a limit, and would
/// let its bridge pass. So a limit's column has the key as its heading, or says "limit".
void refuse_result_as_limit(const TableReader& table, std::size_t column, Property property);

}  // namespace viaduct::bridge
