// The method of HPG-Dhunter. Its signal has a value for each base from the first site on, which is
// zero where there are too few reads. Haar's approximation is then the sum of a window's sites over
// √(2^level), so the zeros need never be stored.
#include "apps/methylation/genome/dhunter.hpp"

#include <cmath>

#include "apps/methylation/genome/site_walk.hpp"

namespace viaduct::methylation {
namespace {

/// The number of sites in a window of bases, and the sum of their values.
struct BaseWindow {
  int sites = 0;
  double sum = 0;
};

/// Of the samples that are dense enough in the window, if they are enough.
double mean_approximation(std::span<const BaseWindow> samples, const DmrRules& rules) {
  const double bases = std::exp2(rules.level);
  double sum = 0;
  int dense = 0;
  for (const BaseWindow& sample : samples) {
    if (sample.sites == 0 || 100 * sample.sites < rules.min_density_percent * bases) continue;
    sum += sample.sum;
    ++dense;
  }
  return dense >= rules.samples_needed(samples.size()) ? sum / dense / std::sqrt(bases) : no_value;
}

void add_base_windows(const Cohort& cohort, const DmrRules& rules, DmrFinds& finds) {
  Locus origin = beyond_any_locus;
  for (const auto& sample : cohort.samples) origin = std::min(origin, sample->from(0)->position);
  const Locus bases = Locus{1} << rules.level;
  std::vector<BaseWindow> windows(cohort.samples.size());
  SiteWalk walk(cohort, rules);
  for (bool more = walk.next(); more;) {
    const Locus start = walk.position() - (walk.position() - origin) % bases;
    Locus last = start;
    std::ranges::fill(windows, BaseWindow());
    for (; more && walk.position() - start < bases; more = walk.next(), ++finds.sites) {
      last = walk.position();
      for (auto window = windows.begin(); const Cytosine& site : walk.samples()) {
        if (site.reads > 0) *window = {window->sites + 1, window->sum + site.level()};
        ++window;
      }
    }
    const double difference = mean_approximation(std::span(windows).first(cohort.cases), rules) -
                              mean_approximation(std::span(windows).subspan(cohort.cases), rules);
    const Locus end = more ? start + bases : last + 1;  // which is surely on the chromosome
    if (!std::isnan(difference))
      finds.steps.push_back({{start, end}, static_cast<float>(difference)});
  }
  finds.windows = std::ssize(finds.steps);
}

}  // namespace

DmrFinds find_as_dhunter(const Cohort& cohort, const DmrRules& rules) {
  DmrFinds finds;
  add_base_windows(cohort, rules, finds);
  std::vector<DifferenceStep> merged;
  for (const DifferenceStep& step : finds.steps) {
    if (std::abs(step.difference) <= static_cast<float>(rules.threshold)) continue;
    if (merged.empty() || merged.back().end < step.start) merged.push_back(step);
    merged.back().end = step.end;
    if (std::abs(step.difference) > std::abs(merged.back().difference))
      merged.back().difference = step.difference;
  }
  for (const DifferenceStep& run : merged)
    finds.regions.emplace_back(measure_region(cohort, rules, run)).haar_difference = run.difference;
  return finds;
}

}  // namespace viaduct::methylation
