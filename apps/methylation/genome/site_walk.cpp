// The sites that a comparison uses.
#include "apps/methylation/genome/site_walk.hpp"

namespace viaduct::methylation {
namespace {

double group_mean(std::span<const Dmr::Sample> samples) {
  double sum = 0;
  int present = 0;
  for (const Dmr::Sample& sample : samples) {
    if (sample.sites == 0) continue;
    sum += sample.mean;
    ++present;
  }
  return sum / present;
}

}  // namespace

SiteWalk::SiteWalk(const Cohort& cohort, const DmrRules& rules, Interval within)
    : samples_(cohort.samples.size()),
      cases_(cohort.cases),
      min_coverage_(rules.min_coverage),
      end_(within.end) {
  for (const auto& sample : cohort.samples)
    ahead_ = std::min(ahead_, cursors_.emplace_back(sample->from(within.start))->position);
  if (rules.method == DmrMethod::dhunter) return;
  cases_needed_ = rules.samples_needed(cohort.cases);
  controls_needed_ = rules.samples_needed(cohort.controls());
}

Dmr measure_region(const Cohort& cohort, const DmrRules& rules, Interval interval) {
  Dmr region{interval, 0, std::vector<Dmr::Sample>(cohort.samples.size())};
  for (SiteWalk walk(cohort, rules, interval); walk.next(); ++region.sites) {
    for (auto sample = region.samples.begin(); const Cytosine& site : walk.samples()) {
      if (site.reads > 0)
        *sample = {sample->sites + 1, sample->reads + site.reads, sample->mean + site.level()};
      ++sample;
    }
  }
  for (Dmr::Sample& sample : region.samples)
    sample.mean = sample.sites > 0 ? sample.mean / sample.sites : no_value;
  region.case_mean = group_mean(std::span(region.samples).first(cohort.cases));
  region.control_mean = group_mean(std::span(region.samples).subspan(cohort.cases));
  return region;
}

}  // namespace viaduct::methylation
