// Rows and cells of a table that are likely no examples: totals, codes and slips of the pen.
#pragma once

#include "apps/network/text_table.hpp"
#include "neural/table_coding.hpp"

namespace viaduct::network {

/// A row that starts with the likes of "Average" is an InputError, unless that is a label: one that
/// `coding` has, or one that stands among the rows as no summary does.
void refuse_summary_rows(const TextTable& table, const TableCoding& coding);

/// A number far from the rest of its column is an InputError, and so is a label that seems
/// misspelt. One that only occurs once is a warning. The columns that are `as_written` have none of
/// these. `values` has the inputs and then the targets of each row of the table.
void refuse_stray_cells(const TextTable& table, const TableCoding& coding, const ValueRows& values,
                        std::span<const std::string> as_written,
                        std::vector<std::string>& warnings);

}  // namespace viaduct::network
