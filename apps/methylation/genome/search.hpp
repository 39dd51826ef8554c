// The search for differentially methylated regions on one chromosome: what it takes and gives.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <string_view>

#include "apps/methylation/genome/chromosome.hpp"
#include "apps/methylation/genome/haar_pyramid.hpp"

namespace viaduct::methylation {

/// How regions are found: in windows of sites weighted by coverage, or as HPG-Dhunter does.
enum class DmrMethod { coverage, dhunter };
constexpr std::array<std::string_view, 2> dmr_method_names{"coverage", "dhunter"};

constexpr int finest_dmr_level = 2, max_dmr_level = 10;
/// A window of this normal deviate, with p = 0.003, always starts a candidate.
constexpr double strong_deviate = 3;

/// The method and the thresholds of a search for differentially methylated regions.
struct DmrRules {
  static DmrRules usual(DmrMethod method);

  DmrMethod method = DmrMethod::coverage;
  std::uint32_t min_coverage = 5;
  double threshold = 0.25, min_density_percent = 0, min_samples_percent = 50;
  int level = 6;  ///< the longest window has 2^level sites or, for dhunter, bases
  int min_sites = 4;
  Locus max_gap = 1000;
  double fdr = 0.05;

  /// Of a group of that size.
  [[nodiscard]] int samples_needed(std::size_t samples) const;

  void serialize(auto& archive) {
    archive(method, min_coverage, threshold, min_density_percent, min_samples_percent, level,
            min_sites, max_gap, fdr);
  }
};

/// The samples of one comparison on one chromosome, with the cases first.
struct Cohort {
  std::vector<std::shared_ptr<const Pileup>> samples;
  std::size_t cases = 0;

  [[nodiscard]] std::size_t controls() const { return samples.size() - cases; }
  [[nodiscard]] std::size_t words() const;
  void serialize(auto& archive) { archive(samples, cases); }
};

/// How much replicates differ, which is learnt once for a comparison.
struct Variability {
  /// A window's variance, in units of what its sites would give if they varied independently, is
  /// taken to be drawn from a scaled inverse chi-square distribution.
  struct Prior {
    double variance = 1, freedom = 0;

    void serialize(auto& archive) { archive(variance, freedom); }
  };

  double dispersion = 0;      ///< of the beta-binomial distribution at a site
  std::vector<Prior> priors;  ///< by level

  void serialize(auto& archive) { archive(dispersion, priors); }
};

/// The input of a search: one comparison on one chromosome, and its rules.
struct DmrSearch {
  DmrRules rules;
  Variability variability;
  Cohort cohort;
  double min_deviate = strong_deviate;  ///< of a window that may start a candidate

  void serialize(auto& archive) { archive(rules, variability, cohort, min_deviate); }
};

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// A candidate for a differentially methylated region, with its mean levels and its significance.
struct Dmr : Interval {
  struct Sample {
    int sites = 0;
    double reads = 0, mean = 0;

    void serialize(auto& archive) { archive(sites, reads, mean); }
  };

  int sites = 0;
  std::vector<Sample> samples;
  double case_mean = 0, control_mean = 0;
  double p_value = no_value, q_value = no_value;
  double haar_difference = 0;  ///< dhunter's: the largest among its windows

  [[nodiscard]] double difference() const { return case_mean - control_mean; }
  /// In its sites and their density.
  [[nodiscard]] bool is_large_enough(const DmrRules& rules) const;
  /// In its size and its difference.
  [[nodiscard]] bool passes_filters(const DmrRules& rules) const;
  /// Whether it is a result, once it has its q-value. All of dhunter's are.
  [[nodiscard]] bool is_called(const DmrRules& rules) const;
  void serialize(auto& archive) {
    archive(start, end, sites, samples, case_mean, control_mean, p_value, haar_difference);
  }
};

/// The difference between the groups in one window of the track for a genome browser.
struct DifferenceStep : Interval {
  float difference = 0;

  void serialize(auto& archive) { archive(start, end, difference); }
};

/// The result of a search on one chromosome: its candidates, and its track of differences.
struct DmrFinds {
  std::int64_t sites = 0, windows = 0;  ///< that were compared
  std::vector<Dmr> regions;             ///< in their order, with no q-values yet
  std::vector<DifferenceStep> steps;

  void serialize(auto& archive) { archive(sites, windows, regions, steps); }
};

/// From the largest chromosomes, until it has seen enough sites.
Variability learn_variability(std::vector<Cohort> chromosomes, const DmrRules& rules);

/// The fewer the sites, the weaker the windows that start candidates, so that there are always
/// some.
double min_deviate_for(std::span<const Cohort> chromosomes);

DmrFinds find_regions(const DmrSearch& search, TransformDevice device);

/// Gives the candidates of all chromosomes their q-values.
void assign_q_values(std::span<DmrFinds> chromosomes, const DmrRules& rules);

}  // namespace viaduct::methylation
