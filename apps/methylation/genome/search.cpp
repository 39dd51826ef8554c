// The search for differentially methylated regions, by either method.
#include "apps/methylation/genome/search.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "apps/methylation/genome/dhunter.hpp"
#include "apps/methylation/genome/regions.hpp"

namespace viaduct::methylation {

DmrRules DmrRules::usual(DmrMethod method) {
  if (method == DmrMethod::coverage) return {};
  return {.method = method, .min_coverage = 100, .threshold = 0.3, .min_density_percent = 7};
}

int DmrRules::samples_needed(std::size_t samples) const {
  const double share = min_samples_percent * static_cast<double>(samples) / 100;
  return std::max(1, static_cast<int>(std::ceil(share)));
}

std::size_t Cohort::words() const {
  std::size_t sum = 0;
  for (const auto& sample : samples) sum += sample->words();
  return sum;
}

bool Dmr::is_large_enough(const DmrRules& rules) const {
  return sites >= rules.min_sites && 100.0 * sites >= rules.min_density_percent * length();
}

bool Dmr::passes_filters(const DmrRules& rules) const {
  return std::abs(difference()) >= rules.threshold - 1e-9 && is_large_enough(rules);
}

bool Dmr::is_called(const DmrRules& rules) const {
  return rules.method == DmrMethod::dhunter || (passes_filters(rules) && q_value <= rules.fdr);
}

// There are about as many windows as sites, and a sample has about as many sites as words.
double min_deviate_for(std::span<const Cohort> chromosomes) {
  constexpr double windows_by_chance = 5000, largest_p = 0.2;
  double sites = 1;
  for (const Cohort& cohort : chromosomes) {
    if (!cohort.samples.empty())
      sites += static_cast<double>(cohort.words()) / static_cast<double>(cohort.samples.size());
  }
  const double p = std::min(windows_by_chance / sites, largest_p);
  return std::min(std::numbers::sqrt2 * boost::math::erfc_inv(p), strong_deviate);
}

DmrFinds find_regions(const DmrSearch& search, TransformDevice device) {
  return search.rules.method == DmrMethod::dhunter ? find_as_dhunter(search.cohort, search.rules)
                                                   : find_by_coverage(search, device);
}

// A region bears the p-value of one window, which no other region bears. So of the regions with
// p ≤ t, no more than t times the number of windows are expected to be false. Only those that pass
// the filters count towards a rank, since the others will not be in the list.
void assign_q_values(std::span<DmrFinds> chromosomes, const DmrRules& rules) {
  std::vector<Dmr*> ranked;
  double windows = 0;
  double rank = 0;
  for (DmrFinds& finds : chromosomes) {
    windows += static_cast<double>(finds.windows);
    for (Dmr& region : finds.regions) {
      ranked.push_back(&region);
      rank += region.passes_filters(rules) ? 1 : 0;
    }
  }
  std::ranges::sort(ranked, std::greater(), &Dmr::p_value);
  double least = 1;
  for (Dmr* region : ranked) {
    least = region->q_value = std::min(least, region->p_value * windows / std::max(rank, 1.0));
    rank -= region->passes_filters(rules) ? 1 : 0;
  }
}

}  // namespace viaduct::methylation
