// The stresses and section forces in one of a model's tables.
#pragma once

#include "formats/fe/results.hpp"
#include "formats/fe/table_rows.hpp"

namespace viaduct::fe {

/// Adds those at the wanted sites. A beam with several rows gives its start and its end. Any other
/// element with a row for each of its nodes gives their mean.
void read_table_values(ModelTable& table, const ModelTables& tables, Results& results);

}  // namespace viaduct::fe
