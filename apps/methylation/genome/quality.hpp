// How deeply the samples were read, and how alike they are.
#pragma once

#include <optional>

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

/// One sample's reads over all its sites.
struct Coverage {
  std::int64_t sites = 0, deep_sites = 0;  ///< with any read, and with at least `min_coverage`
  std::uint32_t median_depth = 0;
  double mean_level = no_value;  ///< its modified reads over all its reads
};

Coverage coverage_of(const Methylome& sample, std::uint32_t min_coverage);

/// Pearson's correlations between the levels of a comparison's samples, each over the compared
/// sites that both cover. One that too few sites show is NaN.
struct Similarity {
  std::size_t cases = 0;
  std::vector<std::vector<double>> correlations;

  /// The mean over one sample's pairs, or over all pairs.
  [[nodiscard]] double within_groups(std::optional<std::size_t> sample = {}) const;
  [[nodiscard]] double between_groups(std::optional<std::size_t> sample = {}) const;
};

/// Of a large genome it takes evenly spread steps of the track of differences.
Similarity similarity_of(std::span<const Cohort> cohorts, std::span<const DmrFinds> finds,
                         const DmrRules& rules, std::size_t cases, std::size_t samples);

}  // namespace viaduct::methylation
