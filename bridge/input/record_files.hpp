// The measured records that a case names.
#pragma once

#include "bridge/records/record.hpp"
#include "formats/casefile/case_source.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Those that say how a record is read. A case gives them for all its files, or for one.
std::vector<std::string_view> record_keys();

/// Reads some files. One in which the logger paused gives several records, and each has a live
/// sensor. The notes gain readings and warnings, but the faults are not among those.
using RecordLoader = std::function<std::vector<Record>(CaseSource& notes)>;

/// `files` is one item or a list. Each is a path, or a table with `file`, `sheet`, `columns`,
/// `variable` and any of the record's keys, which then replace those in `shared`.
RecordLoader plan_records(const CaseValue& files, const CaseTable& shared, CaseSource& source);

}  // namespace viaduct::bridge
