// The measured records that a case names.
#pragma once

#include "bridge/records/record.hpp"
#include "formats/casefile/case_source.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

/// Those that say how a record is read. A case gives them for all its files, or for one.
std::vector<std::string_view> record_keys();

/// `files` is one item or a list. Each is a path, or a table with `file`, `sheet`, `columns`,
/// `variable` and any of the record's keys, which then replace those in `shared`. The key
/// `low_pass_hz` comes before the argument. A file in which the logger paused gives several
/// records. Each has a live sensor. The source gains readings and warnings, but the faults are not
/// among those.
std::vector<Record> read_records(const CaseValue& files, const CaseTable& shared,
                                 CaseSource& source, std::optional<double> low_pass_hz = {});

/// The same in two steps: the keys are read now, and the files when the result is called.
using RecordLoader = std::function<std::vector<Record>(CaseSource& notes)>;
RecordLoader plan_records(const CaseValue& files, const CaseTable& shared, CaseSource& source,
                          std::optional<double> low_pass_hz = {});

}  // namespace viaduct::bridge
