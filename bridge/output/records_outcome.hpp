// What a case of records has to report.
#pragma once

#include "bridge/output/records.hpp"

namespace viaduct::bridge {

/// The modes of a case's records, and their changes since any earlier ones. The case must outlive
/// it.
class RecordsOutcome {
 public:
  /// Reads the records.
  explicit RecordsOutcome(const RecordsCase& input);

  void write_tables(ResultFiles& files) const;
  [[nodiscard]] std::string report(const RunFacts& run) const;
  [[nodiscard]] std::string summary(const RunFacts& run) const;
  [[nodiscard]] std::string text(const RunFacts& run) const;

 private:
  const RecordsCase* input_;
  const MeasuredRecords* measured_;
  std::optional<SetComparison> comparison_;
  std::vector<std::string> warnings_;
};

}  // namespace viaduct::bridge
