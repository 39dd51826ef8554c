// The sites that a comparison uses, one after another, with every sample's reads.
#pragma once

#include <algorithm>

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

/// A cursor over the sites at which enough samples have enough reads.
/// For dhunter, one such sample is enough.
class SiteWalk {
 public:
  /// The cohort must outlive it.
  SiteWalk(const Cohort& cohort, const DmrRules& rules, Interval within = {});

  bool next() {
    while ((position_ = ahead_) < end_) {
      ahead_ = beyond_any_locus;
      const int cases = take(0, cases_);
      const int controls = take(cases_, cursors_.size());
      if (cases >= cases_needed_ && controls >= controls_needed_ && cases + controls > 0)
        return true;
    }
    return false;
  }

  [[nodiscard]] Locus position() const { return position_; }
  /// A sample with too few reads has none.
  [[nodiscard]] std::span<const Cytosine> samples() const { return samples_; }

 private:
  int take(std::size_t first, std::size_t end) {
    int covered = 0;
    for (std::size_t i = first; i < end; ++i) {
      Pileup::Cursor& cursor = cursors_[i];
      const bool is_here = cursor->position == position_;
      const std::uint32_t counts = is_here && cursor->reads >= min_coverage_ ? 1 : 0;
      samples_[i].modified = counts * cursor->modified;
      samples_[i].reads = counts * cursor->reads;
      covered += static_cast<int>(counts);
      if (is_here) cursor.advance();
      ahead_ = std::min(ahead_, cursor->position);
    }
    return covered;
  }

  std::vector<Pileup::Cursor> cursors_;
  std::vector<Cytosine> samples_;
  std::size_t cases_;
  int cases_needed_ = 0, controls_needed_ = 0;
  std::uint32_t min_coverage_;
  Locus position_ = 0, ahead_ = beyond_any_locus, end_;
};

/// A sample's mean is that of its sites' levels, and a group's that of its samples' means.
Dmr measure_region(const Cohort& cohort, const DmrRules& rules, Interval interval);

}  // namespace viaduct::methylation
