// The groups compared in Haar windows of sites, at every level and at both shifts.
#pragma once

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

/// The cases' level less the controls' at one site. Its variance is `variance / weight`.
struct Contrast {
  Locus position = 0;
  float difference = 0, weight = 0, variance = 0;
};

/// A Haar window of consecutive sites, with its score for the groups' difference.
struct SiteWindow {
  std::uint32_t first = 0;
  std::uint16_t sites = 0;
  std::uint16_t freedom = 0;  ///< of the spread
  float score = 0;            ///< its difference in standard errors, were its sites independent
  float spread = 0;           ///< the variance between its replicates, over what that would give

  [[nodiscard]] int level() const;
};

/// One chromosome's contrasts by site, and the windows that scored high enough to keep.
struct WindowScan {
  std::vector<Contrast> sites;
  std::vector<SiteWindow> windows;
  std::int64_t tested = 0;
};

/// Keeps the windows with a score of at least that size. No window spans a gap.
WindowScan scan_windows(const Cohort& cohort, const DmrRules& rules, double dispersion,
                        double min_score, TransformDevice device, Interval within = {});

}  // namespace viaduct::methylation
