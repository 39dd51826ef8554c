// What measured records show: in words, in tables and on a page.
#pragma once

#include "bridge/identification/changes.hpp"
#include "bridge/input/records_case.hpp"
#include "formats/report/html.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// "7.85 ± 0.012", with as many digits as the error bears.
std::string uncertain_text(Uncertain estimate);
/// "3 passages and 58 min of ambient vibration, at 4 sensors"
std::string contents_text(const MeasuredRecords& measured);
/// `limit_ms2` is the amplitude for which the damping is wanted.
std::string records_lines(const MeasuredRecords& measured, double limit_ms2);
std::string changes_lines(const SetComparison& comparison);
Json modes_json(const MeasuredRecords& measured, double limit_ms2);

constexpr std::array<std::string_view, 5> records_files{
    "identified.csv", "identified_shapes.csv", "damping.csv", "passages.csv", "faults.csv"};
void write_records_tables(const MeasuredRecords& measured, double limit_ms2, ResultFiles& folder);
std::string changes_csv(const SetComparison& comparison);

/// The sections under headings of this tag. The result is the data that records.js draws them from.
Json add_records(const MeasuredRecords& measured, double limit_ms2, std::string_view heading,
                 Page& page);

std::string records_html(const RecordsCase& input, const std::optional<SetComparison>& comparison,
                         const std::vector<std::string>& warnings, const RunFacts& run);

}  // namespace viaduct::bridge
