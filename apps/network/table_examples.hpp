// The examples of a case that gives one table.
#pragma once

#include "apps/network/case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::network {

/// Reads the key `table` and its fellows in [data]. Shares the rows among training, validation and
/// test, and learns the columns' coding from the first share, unless `result.saved` has one. Sets
/// the problem's counts and seed, and `result.table`, `inputs` and `targets`.
/// `classifies` is what the case's layers or loss show, if they do.
void read_table_examples(const CaseTable& data, const CaseTable& training,
                         std::optional<bool> classifies, CaseSource& source, NetworkCase& result);

}  // namespace viaduct::network
