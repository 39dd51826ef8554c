// A set of records that a case names, and the modes that it shows.
#pragma once

#include <mutex>

#include "bridge/identification/identify.hpp"
#include "bridge/input/record_files.hpp"

namespace viaduct::bridge {

/// Records that have been read and identified. They show at least one mode.
struct MeasuredRecords {
  std::vector<Record> records;
  Identification found;
  std::vector<std::string> warnings, readings;
};

/// Those of `record_keys`, and that of the identification.
std::vector<std::string_view> record_set_keys();

/// Its files may be long, so they are read only once something needs them.
class RecordSet {
 public:
  /// `table` holds the keys that all its files share. The source gains the files.
  RecordSet(const CaseValue& files, const CaseTable& table, CaseSource& source);

  /// Records that show no mode are an InputError, which says why.
  [[nodiscard]] const MeasuredRecords& get() const;

 private:
  [[nodiscard]] MeasuredRecords load() const;

  RecordLoader loader_;
  std::string place_;
  double highest_hz_ = usual_highest_hz;
  mutable std::mutex mutex_;
  mutable std::optional<MeasuredRecords> loaded_;
};

}  // namespace viaduct::bridge
