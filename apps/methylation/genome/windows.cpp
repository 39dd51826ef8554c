// The groups compared in Haar windows of sites. docs/methylation.md has the formulas.
#include "apps/methylation/genome/windows.hpp"

#include <bit>
#include <cmath>

#include "apps/methylation/genome/site_walk.hpp"

namespace viaduct::methylation {
namespace {

/// What n reads are worth: as many as n / (1 + (n − 1) dispersion) independent ones.
class ReadWorth {
 public:
  explicit ReadWorth(double dispersion) : dispersion_(dispersion) {
    for (std::uint32_t reads = 1; reads < usual_.size(); ++reads) usual_[reads] = reckon(reads);
  }

  [[nodiscard]] double of_each(std::uint32_t reads) const {
    return reads < usual_.size() ? usual_[reads] : reckon(reads);
  }

 private:
  [[nodiscard]] double reckon(std::uint32_t reads) const {
    return 1 / (1 + (reads - 1) * dispersion_);
  }

  double dispersion_;
  std::array<double, 256> usual_{};
};

/// Scores the Haar windows of all levels in one pass over a chromosome's sites.
/// A window's approximation is a sum, and so the difference of two running sums. Those of the last
/// sites are kept in a ring.
class WindowScanner {
 public:
  WindowScanner(const Cohort& cohort, const DmrRules& rules, double dispersion, double min_score)
      : rules_(rules),
        groups_{0, cohort.cases, cohort.samples.size()},
        worth_(dispersion),
        min_score_(min_score),
        ring_mask_((std::size_t{2} << rules.level) - 1),
        weighted_(groups_[2]),
        ring_((ring_mask_ + 1) * (groups_[2] + 1)) {}

  WindowScan scan(SiteWalk walk) {
    while (walk.next()) {
      if (!scan_.sites.empty() && walk.position() - scan_.sites.back().position > rules_.max_gap)
        end_stretch();
      add_site(walk);
      const std::size_t sites = scan_.sites.size() - stretch_start_;
      for (int level = finest_dmr_level; level <= rules_.level; ++level) {
        const std::size_t size = std::size_t{1} << level;
        if ((sites & (size / 2 - 1)) != 0 || sites < size) break;
        test_last(size);
      }
    }
    end_stretch();
    return std::move(scan_);
  }

 private:
  struct Sum {
    double value = 0, variance = 0;

    Sum operator+(Sum other) const { return {value + other.value, variance + other.variance}; }
    Sum operator-(Sum other) const { return {value - other.value, variance - other.variance}; }
  };
  struct Weighted {
    double modified = 0, reads = 0;
  };

  /// Over that many sites: each sample's departure from its group, and then the groups' contrast.
  Sum* sums_of(std::size_t sites) { return &ring_[(sites & ring_mask_) * (groups_[2] + 1)]; }

  void add_site(const SiteWalk& walk) {
    std::array<Weighted, 2> totals;
    for (int group = 0; group < 2; ++group) {
      for (std::size_t i = groups_[group]; i < groups_[group + 1]; ++i) {
        const Cytosine& site = walk.samples()[i];
        const double worth = worth_.of_each(site.reads);
        weighted_[i] = {worth * site.modified, worth * site.reads};
        totals[group].modified += weighted_[i].modified;
        totals[group].reads += weighted_[i].reads;
      }
    }
    const auto [cases, controls] = totals;
    const double reads = cases.reads + controls.reads;
    const double modified = cases.modified + controls.modified;
    const double variance = modified * (reads - modified) / (reads * (reads - 1));
    const Sum* before = sums_of(scan_.sites.size());
    Sum* after = sums_of(scan_.sites.size() + 1);
    std::array<double, 2> means{};
    for (int group = 0; group < 2; ++group) {
      const Weighted total = totals[group];
      const double share = 1 / total.reads;
      means[group] = total.modified * share;
      for (std::size_t i = groups_[group]; i < groups_[group + 1]; ++i) {
        const Weighted own = weighted_[i];
        after[i] = before[i] + Sum{own.modified - own.reads * means[group],
                                   variance * share * own.reads * (total.reads - own.reads)};
      }
    }
    const double weight = cases.reads * controls.reads / reads;
    const double difference = means[0] - means[1];
    after[groups_[2]] = before[groups_[2]] + Sum{weight * difference, weight * variance};
    scan_.sites.push_back({walk.position(), static_cast<float>(difference),
                           static_cast<float>(weight), static_cast<float>(variance)});
  }

  /// The last window of each level may be cut short.
  void end_stretch() {
    const std::size_t sites = scan_.sites.size() - stretch_start_;
    for (int level = finest_dmr_level; level <= rules_.level; ++level) {
      const std::size_t half = std::size_t{1} << (level - 1);
      if (sites > half && sites % half != 0) test_last(half + sites % half);
    }
    stretch_start_ = scan_.sites.size();
  }

  void test_last(std::size_t sites) {
    const std::size_t first = scan_.sites.size() - sites;
    const Sum* before = sums_of(first);
    const Sum* after = sums_of(first + sites);
    const Sum contrast = after[groups_[2]] - before[groups_[2]];
    if (contrast.variance <= 0) return;
    ++scan_.tested;
    if (contrast.value * contrast.value < min_score_ * min_score_ * contrast.variance) return;
    Sum squares;
    int freedom = 0;
    for (int group = 0; group < 2; ++group) {
      int replicates = 0;
      for (std::size_t i = groups_[group]; i < groups_[group + 1]; ++i) {
        const Sum departure = after[i] - before[i];
        squares = squares + Sum{departure.value * departure.value, departure.variance};
        replicates += departure.variance > 0 ? 1 : 0;
      }
      freedom += std::max(replicates - 1, 0);
    }
    scan_.windows.push_back(
        {static_cast<std::uint32_t>(first), static_cast<std::uint16_t>(sites),
         static_cast<std::uint16_t>(freedom),
         static_cast<float>(contrast.value / std::sqrt(contrast.variance)),
         static_cast<float>(freedom > 0 ? squares.value / squares.variance : 0)});
  }

  DmrRules rules_;
  std::array<std::size_t, 3> groups_;  // where each starts, and the end
  ReadWorth worth_;
  double min_score_;
  std::size_t ring_mask_, stretch_start_ = 0;
  std::vector<Weighted> weighted_;
  std::vector<Sum> ring_;
  WindowScan scan_;
};

}  // namespace

int SiteWindow::level() const { return std::bit_width(sites - 1U); }

WindowScan scan_windows(const Cohort& cohort, const DmrRules& rules, double dispersion,
                        double min_score, Interval within) {
  return WindowScanner(cohort, rules, dispersion, min_score).scan({cohort, rules, within});
}

}  // namespace viaduct::methylation
