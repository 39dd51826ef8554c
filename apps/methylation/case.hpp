// A case file of kind "dmr".
#pragma once

#include <toml++/toml.h>
#include <optional>
#include <vector>

#include "apps/methylation/genome/methylation_file.hpp"
#include "apps/methylation/genome/search.hpp"
#include "formats/casefile/case_source.hpp"
#include "master/job_batch.hpp"

namespace viaduct::methylation {

/// One biological sample: its files of reads, and which of their rows to take.
struct DmrSample {
  std::string name;
  std::filesystem::path path;
  RowChoice choice;
  std::vector<MethylationFile> files;
};

/// Two groups of samples to compare: the cases and the controls.
struct DmrComparison {
  std::string name;                  ///< empty in a case with no [[comparisons]]
  std::vector<std::size_t> samples;  ///< the cases first
  std::size_t cases = 0;

  /// For a sentence about it.
  [[nodiscard]] std::string prefix() const { return name.empty() ? "" : name + ": "; }
};

/// Samples, and the comparisons to make among them.
struct DmrCase : CaseSource {
  DmrRules rules;
  std::vector<DmrSample> samples;
  std::vector<DmrComparison> comparisons;
  std::vector<std::string> regions;  ///< as written
  std::optional<std::filesystem::path> genes;
  JobSchedule schedule{};
};

/// Looks at the first rows of each file.
DmrCase read_dmr_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::methylation
