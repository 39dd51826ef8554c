// A case file of kind "records".
#pragma once

#include "bridge/input/record_set.hpp"

namespace viaduct::bridge {

/// One set of records, and perhaps an earlier one to compare it with.
struct RecordsCase : CaseSource {
  std::shared_ptr<const RecordSet> present, earlier;
  double limit_ms2 = 3.5;  ///< the amplitude for which the damping is wanted

  [[nodiscard]] std::vector<const RecordSet*> sets() const {
    std::vector all{present.get(), earlier.get()};
    std::erase(all, nullptr);
    return all;
  }
};

RecordsCase read_records_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::bridge
