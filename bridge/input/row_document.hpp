// The keys of one bridge of a line: the line's, those of any case that its row names, and the
// row's.
#pragma once

#include "bridge/input/register.hpp"
#include "bridge/input/scenario_table.hpp"

namespace viaduct::bridge {

/// The source is the line's, and gains the row's own case. Both must outlive what is returned.
DocumentMaker row_document_maker(const RegisterRow& row, CaseSource& source);

}  // namespace viaduct::bridge
