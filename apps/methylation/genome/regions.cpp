// From the windows that differ to regions that end at their own sites.
#include "apps/methylation/genome/regions.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "apps/methylation/genome/site_walk.hpp"
#include "apps/methylation/genome/variability.hpp"

namespace viaduct::methylation {
namespace {

constexpr double greatest_fall = 8;  // of the log-likelihood, across sites that do not differ
constexpr std::int64_t sites_in_a_step = 32;

/// A range of consecutive sites, by their indices, without `end`.
struct SiteRun {
  std::int64_t first = 0, end = 0;
};

/// A run of sites grown from a window, with the sign of its difference and its test.
struct GrownRun : SiteRun {
  double sign = 1;
  ModeratedTest test;
};

/// Grows the windows that differ on one chromosome into regions, and joins neighbours.
class RegionFinder {
 public:
  RegionFinder(const DmrSearch& search, TransformDevice device)
      : search_(&search),
        scan_(scan_windows(search.cohort, search.rules, search.variability.dispersion,
                           search.min_deviate, device)),
        taken_(scan_.sites.size()) {}

  /// Lesser candidates come later, so that they never widen or weaken a stronger one.
  DmrFinds find() {
    DmrFinds finds{std::ssize(scan_.sites), scan_.tested, {}, steps()};
    const DmrRules& rules = search_->rules;
    const Seeds seeds = seeds_among(scan_.windows);
    add_regions(
        seeds, strong_deviate, [&](const Dmr& region) { return region.passes_filters(rules); },
        finds.regions);
    add_regions(
        seeds, search_->min_deviate, [](const Dmr& /*region*/) { return true; }, finds.regions);
    // These windows are not among the tests that a q-value counts, so they start no result.
    add_regions(
        seeds_among(short_windows()), search_->min_deviate,
        [&](const Dmr& region) { return region.sites < rules.min_sites; }, finds.regions);
    std::ranges::sort(finds.regions, {}, &Dmr::start);
    return finds;
  }

 private:
  /// Windows with their normal deviates, the surest first.
  using Seeds = std::vector<std::pair<float, SiteWindow>>;

  [[nodiscard]] Seeds seeds_among(std::span<const SiteWindow> windows) const {
    Seeds seeds;
    for (const SiteWindow& window : windows) {
      const double deviate = ModeratedTest(window, search_->variability).deviate();
      if (deviate >= search_->min_deviate) seeds.emplace_back(deviate, window);
    }
    std::ranges::sort(seeds, {}, [](const auto& seed) {
      return std::tuple(-seed.first, seed.second.first, seed.second.sites);
    });
    return seeds;
  }

  /// Single sites and pairs that score high enough, among those that no region has. Where reads are
  /// sparse, they are all that a difference shows.
  [[nodiscard]] std::vector<SiteWindow> short_windows() const {
    std::vector<SiteWindow> windows;
    const double least = search_->min_deviate * search_->min_deviate;
    for (std::uint32_t first = 0; first < taken_.size(); ++first) {
      double sum = 0;
      double variance = 0;
      for (std::uint32_t at = first; at < first + 2 && at < taken_.size(); ++at) {
        if (taken_[at] != 0 || (at > first && follows_gap(at))) break;
        sum += scan_.sites[at].weight * scan_.sites[at].difference;
        variance += scan_.sites[at].weight * scan_.sites[at].variance;
        if (sum * sum <= least * variance || variance <= 0) continue;
        windows.push_back({.first = first,
                           .sites = static_cast<std::uint16_t>(at + 1 - first),
                           .score = static_cast<float>(sum / std::sqrt(variance))});
      }
    }
    return windows;
  }

  /// Among the sites that no region has yet.
  void add_regions(const Seeds& seeds, double min_deviate, const auto& is_wanted,
                   std::vector<Dmr>& regions) {
    std::optional<GrownRun> last;
    for (GrownRun run : grow_all(seeds, min_deviate)) {
      std::optional<Dmr> region = region_of(run);
      if (!region || !is_wanted(*region)) continue;
      region->p_value = run.test.p_value();
      const bool may_join = region->is_large_enough(search_->rules);
      if (may_join && last && are_neighbours(*last, run)) {
        if (auto joined = region_of({{last->first, run.end}, run.sign, run.test});
            joined && is_wanted(*joined)) {
          joined->p_value = std::min(region->p_value, regions.back().p_value);
          regions.pop_back();
          region = std::move(joined);
          run.first = last->first;
        }
      }
      regions.push_back(std::move(*region));
      mark(run, 1);
      last = may_join ? std::optional(run) : std::nullopt;
    }
  }

  void mark(SiteRun run, char is_taken) {
    std::fill(taken_.begin() + run.first, taken_.begin() + run.end, is_taken);
  }

  [[nodiscard]] bool follows_gap(std::int64_t site) const {
    return site > 0 &&
           scan_.sites[site].position - scan_.sites[site - 1].position > search_->rules.max_gap;
  }

  [[nodiscard]] Interval interval_of(SiteRun run) const {
    return {scan_.sites[run.first].position, scan_.sites[run.end - 1].position + 1};
  }

  [[nodiscard]] double mean_of(SiteRun run, float Contrast::*figure) const {
    double sum = 0;
    double weight = 0;
    for (const Contrast& site : std::span(scan_.sites).subspan(run.first, run.end - run.first)) {
      sum += site.weight * site.*figure;
      weight += site.weight;
    }
    return sum / weight;
  }

  [[nodiscard]] std::vector<DifferenceStep> steps() const {
    std::vector<DifferenceStep> all;
    const std::int64_t count = std::ssize(scan_.sites);
    for (SiteRun run; (run.first = run.end++) < count;) {
      while (run.end < std::min(run.first + sites_in_a_step, count) && !follows_gap(run.end))
        ++run.end;
      all.push_back({interval_of(run), static_cast<float>(mean_of(run, &Contrast::difference))});
    }
    return all;
  }

  /// The surest window goes first, and one that overlaps a region starts no other.
  std::vector<GrownRun> grow_all(const Seeds& seeds, double min_deviate) {
    std::vector<GrownRun> runs;
    for (const auto& [deviate, seed] : seeds) {
      if (deviate < min_deviate) break;
      if (std::ranges::count(std::span(taken_).subspan(seed.first, seed.sites), 1) > 0) continue;
      mark(runs.emplace_back(grow(seed)), 1);
    }
    for (const GrownRun& run : runs) mark(run, 0);
    std::ranges::sort(runs, {}, &GrownRun::first);
    return runs;
  }

  /// From the window's strongest sites, as far either way as its difference is likelier than none.
  [[nodiscard]] GrownRun grow(const SiteWindow& seed) const {
    GrownRun run{{seed.first, seed.first + seed.sites},
                 std::copysign(1, seed.score),
                 {seed, search_->variability}};
    const std::int64_t core = core_of(run);
    for (int round = 0; round < 2; ++round) {
      const double difference = mean_of(run, &Contrast::difference);
      const double variance = mean_of(run, &Contrast::variance) * run.test.variance;
      if (run.sign * difference <= 0) break;
      run.first = reach(core, -1, difference, variance);
      run.end = reach(core, 1, difference, variance) + 1;
    }
    return run;
  }

  [[nodiscard]] std::int64_t core_of(const GrownRun& run) const {
    const auto evidence = [&](std::int64_t site) {
      if (site < run.first || site >= run.end) return 0.0;
      return run.sign * scan_.sites[site].weight * scan_.sites[site].difference;
    };
    std::pair<double, std::int64_t> best{0, run.first};
    for (std::int64_t site = run.first; site < run.end; ++site) {
      if (evidence(site) <= 0) continue;
      best = std::max(best, {evidence(site - 1) + evidence(site) + evidence(site + 1), site});
    }
    return best.second;
  }

  /// The last site that way.
  [[nodiscard]] std::int64_t reach(std::int64_t from, int way, double difference,
                                   double variance) const {
    std::int64_t best = from;
    double fall = 0;
    for (std::int64_t at = from + way; at >= 0 && at < std::ssize(taken_); at += way) {
      if (taken_[at] != 0 || follows_gap(way > 0 ? at : at + 1) || fall > greatest_fall) break;
      const Contrast& site = scan_.sites[at];
      fall -= site.weight * difference * (site.difference - difference / 2) / variance;
      if (fall < 0) std::tie(fall, best) = std::pair(0, at);
    }
    return best;
  }

  [[nodiscard]] bool are_neighbours(const GrownRun& left, const GrownRun& right) const {
    constexpr int max_between = 2;
    if (left.sign != right.sign || right.first - left.end > max_between) return false;
    for (std::int64_t site = left.end; site <= right.first; ++site) {
      if (follows_gap(site) || taken_[site] != 0) return false;
    }
    return true;
  }

  /// If the samples' means differ in the run's own direction.
  [[nodiscard]] std::optional<Dmr> region_of(const GrownRun& run) const {
    Dmr region = measure_region(search_->cohort, search_->rules, interval_of(run));
    if (run.sign * region.difference() < -1e-9) return std::nullopt;
    return region;
  }

  const DmrSearch* search_;
  WindowScan scan_;
  std::vector<char> taken_;
};

}  // namespace

DmrFinds find_by_coverage(const DmrSearch& search, TransformDevice device) {
  return RegionFinder(search, device).find();
}

}  // namespace viaduct::methylation
