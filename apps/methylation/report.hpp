// What a search for differentially methylated regions has to report.
#pragma once

#include "apps/methylation/case.hpp"
#include "apps/methylation/genome/feature_file.hpp"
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
    std::int64_t unsure = 0;      ///< regions with too large a q-value

    [[nodiscard]] std::int64_t total(std::int64_t DmrFinds::*figure) const;
  };

  struct Listed {
    std::size_t comparison = 0, chromosome = 0;
    const Dmr* region = nullptr;
    FeatureIndex::Nearest gene;
  };

  /// By comparison, and then along the genome.
  [[nodiscard]] std::vector<Listed> listed() const;

  RunFacts run;
  std::vector<std::string> warnings;
  std::vector<Chromosome> chromosomes;
  std::vector<Comparison> comparisons;
  Annotation genes;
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
/// The surest first, or for dhunter the most different.
std::vector<DmrOutcome::Listed> strongest(const DmrOutcome& outcome, std::size_t count);
std::string verdict_text(const DmrCase& input, const DmrOutcome& outcome);
std::string summary_json(const DmrCase& input, const DmrOutcome& outcome);

std::string regions_table(const DmrCase& input, const DmrOutcome& outcome);
std::string sample_means_table(const DmrCase& input, const DmrOutcome& outcome);
std::string regions_bed(const DmrCase& input, const DmrOutcome& outcome);
std::string difference_bedgraph(const DmrCase& input, const DmrOutcome& outcome);

std::string report_html(const DmrCase& input, const DmrOutcome& outcome);

}  // namespace viaduct::methylation
