// From the windows that differ to regions that end at their own sites.
#include "apps/methylation/genome/regions.hpp"

#include <cmath>
#include <optional>

#include "apps/methylation/genome/site_walk.hpp"
#include "apps/methylation/genome/variability.hpp"

namespace viaduct::methylation {
namespace {

constexpr double min_deviate = 3;    // of a window that may start a region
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
  explicit RegionFinder(const DmrSearch& search)
      : search_(&search),
        scan_(
            scan_windows(search.cohort, search.rules, search.variability.dispersion, min_deviate)),
        taken_(scan_.sites.size()) {}

  DmrFinds find() {
    DmrFinds finds{std::ssize(scan_.sites), scan_.tested, {}, steps()};
    std::optional<GrownRun> last;
    for (GrownRun run : grow_all()) {
      std::optional<Dmr> region = region_of(run);
      if (!region) continue;
      region->p_value = run.test.p_value();
      if (last && are_neighbours(*last, run)) {
        if (auto joined = region_of({{last->first, run.end}, run.sign, run.test})) {
          joined->p_value = std::min(region->p_value, finds.regions.back().p_value);
          finds.regions.pop_back();
          region = std::move(joined);
          run.first = last->first;
        }
      }
      finds.regions.push_back(std::move(*region));
      last = run;
    }
    return finds;
  }

 private:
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
  std::vector<GrownRun> grow_all() {
    std::vector<std::pair<float, const SiteWindow*>> seeds;
    for (const SiteWindow& window : scan_.windows) {
      const double deviate = ModeratedTest(window, search_->variability).deviate();
      if (deviate >= min_deviate) seeds.emplace_back(-deviate, &window);
    }
    std::ranges::sort(seeds);
    std::vector<GrownRun> runs;
    for (const auto& [order, seed] : seeds) {
      if (std::ranges::count(std::span(taken_).subspan(seed->first, seed->sites), 1) > 0) continue;
      const GrownRun& run = runs.emplace_back(grow(*seed));
      std::fill(taken_.begin() + run.first, taken_.begin() + run.end, 1);
    }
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
      if (follows_gap(site)) return false;
    }
    return true;
  }

  /// If it passes the filters.
  [[nodiscard]] std::optional<Dmr> region_of(const GrownRun& run) const {
    const DmrRules& rules = search_->rules;
    const std::int64_t sites = run.end - run.first;
    const Interval interval = interval_of(run);
    if (sites < rules.min_sites ||
        100 * static_cast<double>(sites) < rules.min_density_percent * interval.length())
      return std::nullopt;
    Dmr region = measure_region(search_->cohort, rules, interval);
    if (run.sign * region.difference() < rules.threshold - 1e-9) return std::nullopt;
    return region;
  }

  const DmrSearch* search_;
  WindowScan scan_;
  std::vector<char> taken_;
};

}  // namespace

DmrFinds find_by_coverage(const DmrSearch& search) { return RegionFinder(search).find(); }

}  // namespace viaduct::methylation
