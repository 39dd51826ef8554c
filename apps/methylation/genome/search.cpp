// The search for differentially methylated regions, by either method.
#include "apps/methylation/genome/search.hpp"

#include <algorithm>
#include <cmath>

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

DmrFinds find_regions(const DmrSearch& search) {
  return search.rules.method == DmrMethod::dhunter ? find_as_dhunter(search.cohort, search.rules)
                                                   : find_by_coverage(search);
}

// A region bears the p-value of one window, which no other region bears. So of the regions with
// p ≤ t, no more than t times the number of windows are expected to be false.
std::int64_t control_false_discoveries(std::span<DmrFinds> chromosomes, double fdr) {
  std::vector<Dmr*> ranked;
  double windows = 0;
  for (DmrFinds& finds : chromosomes) {
    windows += static_cast<double>(finds.windows);
    for (Dmr& region : finds.regions) ranked.push_back(&region);
  }
  std::ranges::sort(ranked, {}, &Dmr::p_value);
  double least = 1;
  for (std::size_t rank = ranked.size(); rank > 0; --rank) {
    Dmr& region = *ranked[rank - 1];
    least = region.q_value = std::min(least, region.p_value * windows / static_cast<double>(rank));
  }
  std::int64_t dropped = 0;
  for (DmrFinds& finds : chromosomes)
    dropped +=
        std::erase_if(finds.regions, [=](const Dmr& region) { return region.q_value > fdr; });
  return dropped;
}

}  // namespace viaduct::methylation
