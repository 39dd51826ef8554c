// What a search for differentially methylated regions has to report.
#pragma once

#include "apps/methylation/case.hpp"
#include "apps/methylation/genome/feature_file.hpp"
#include "apps/methylation/genome/quality.hpp"
#include "compute/device.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct::methylation {

/// The regions of all comparisons of a methylation case, and how it ran.
struct DmrOutcome {
  struct Chromosome {
    std::string key, name;
  };

  struct Comparison {
    Variability variability;
    std::vector<Cohort> cohorts;  ///< by chromosome; with no samples where a group lacks it
    std::vector<DmrFinds> finds;  ///< by chromosome
    double min_deviate = strong_deviate;
    std::int64_t candidates = 0;
    std::int64_t higher = 0, lower = 0;  ///< regions, by the cases' level
    Similarity similarity;

    [[nodiscard]] std::int64_t total(std::int64_t DmrFinds::*figure) const;
  };

  struct Listed {
    std::size_t comparison = 0, chromosome = 0;
    const Dmr* region = nullptr;
    FeatureIndex::Nearest gene;
  };

  /// Once the searches are done: gives the q-values, and fills the lists and counts.
  void rank(const DmrRules& rules);

  RunFacts run;
  std::vector<std::string> warnings;
  std::vector<Chromosome> chromosomes;
  std::vector<Comparison> comparisons;
  std::vector<Coverage> coverages;  ///< by sample
  std::vector<Listed> regions;      ///< by comparison, and then along the genome
  /// By comparison, and then the surest first, or for dhunter the most different.
  std::vector<Listed> candidates;
  Annotation genes;
  DeviceInfo device;  ///< of the transform
  double reading_seconds = 0, searching_seconds = 0;
  std::int64_t resumed_searches = 0;
};

/// "4 cases against 4 controls"
std::string work_text(const DmrCase& input);
std::string groups_text(const DmrComparison& comparison);
/// "120 regions among 28,000,000 sites: 70 higher in the cases and 50 lower"
std::string finds_text(const DmrOutcome::Comparison& comparison);
/// "chr1:1,001-2,000", as a genome browser takes it.
std::string place_text(const DmrOutcome& outcome, const DmrOutcome::Listed& listed);
std::string verdict_text(const DmrCase& input, const DmrOutcome& outcome);
std::string summary_json(const DmrCase& input, const DmrOutcome& outcome);

std::string regions_table(const DmrCase& input, const DmrOutcome& outcome,
                          std::span<const DmrOutcome::Listed> regions);
std::string sample_means_table(const DmrCase& input, const DmrOutcome& outcome);
std::string regions_bed(const DmrCase& input, const DmrOutcome& outcome);
std::string difference_bedgraph(const DmrCase& input, const DmrOutcome& outcome);

}  // namespace viaduct::methylation
