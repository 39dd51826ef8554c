// In plain words, why a comparison has no significant region.
#include "apps/methylation/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/report/wording.hpp"

namespace viaduct::methylation {
namespace {

std::string chance_text(const DmrRules& rules, const Dmr& best, std::int64_t windows) {
  const double by_chance = best.p_value * static_cast<double>(windows);
  return fmt::format(
      "The best candidate with at least {} and a difference of {:g} or more has p = {:.2g}. Among "
      "the {} tested, chance alone gives {} as strong. On its own, a region needs p ≤ {:.2g}.",
      counted(rules.min_sites, "site"), rules.threshold, best.p_value, counted(windows, "window"),
      by_chance >= 1.5
          ? "about " + grouped(std::llround(by_chance))
          : fmt::format("one in {:.0f} % of such studies", -100 * std::expm1(-by_chance)),
      rules.fdr / static_cast<double>(windows));
}

void add_candidate_reasons(const DmrRules& rules, const DmrOutcome::Comparison& own,
                           std::vector<std::string>& reasons) {
  const Dmr* best = nullptr;
  std::int64_t small = 0;
  for (const DmrFinds& finds : own.finds) {
    for (const Dmr& region : finds.regions) {
      if (!region.passes_filters(rules)) {
        small += region.q_value <= rules.fdr ? 1 : 0;
      } else if (best == nullptr || region.p_value < best->p_value) {
        best = &region;
      }
    }
  }
  if (small > 0) {
    reasons.push_back(fmt::format(
        "{} significant, but below threshold = {:g}, min_sites = {} or min_density_percent = {:g}.",
        counted(small, "candidate") + (small > 1 ? " are" : " is"), rules.threshold,
        rules.min_sites, rules.min_density_percent));
  }
  if (best != nullptr) {
    reasons.push_back(chance_text(rules, *best, own.total(&DmrFinds::windows)));
  } else if (small == 0) {
    reasons.push_back(fmt::format("No candidate of {} or more differs by {:g}, the threshold.",
                                  counted(rules.min_sites, "site"), rules.threshold));
  }
}

void add_sample_reasons(const DmrCase& input, const DmrOutcome& outcome, std::size_t comparison,
                        std::vector<std::string>& reasons) {
  const DmrComparison& groups = input.comparisons[comparison];
  const DmrOutcome::Comparison& own = outcome.comparisons[comparison];
  const double within = own.similarity.within_groups();
  const double between = own.similarity.between_groups();
  if (!std::isnan(within - between)) {
    reasons.push_back(fmt::format(
        "Replicates have a correlation of {:.2f}, and samples of different groups of {:.2f}{}.",
        within, between,
        within - between < 0.05 ? ": over the genome, the groups are hardly apart" : ""));
  }
  const double variance =
      own.variability.priors.empty() ? 0 : own.variability.priors.back().variance;
  if (variance >= 1.5) {
    reasons.push_back(fmt::format(
        "In long windows, samples differ with {:.1f} times the variance of independent sites, and "
        "the test allows for that.",
        variance));
  }
  const auto deep_share = [&](std::size_t sample) {
    const Coverage& coverage = outcome.coverages[sample];
    return static_cast<double>(coverage.deep_sites) /
           static_cast<double>(std::max<std::int64_t>(coverage.sites, 1));
  };
  const std::size_t thinnest = std::ranges::min(groups.samples, {}, deep_share);
  if (deep_share(thinnest) < 0.75 && outcome.coverages[thinnest].sites > 0) {
    reasons.push_back(
        fmt::format("In {}, only {:.0f} % of the sites have {} or more; a lower min_coverage uses "
                    "more of them.",
                    input.samples[thinnest].name, 100 * deep_share(thinnest),
                    counted(input.rules.min_coverage, "read")));
  }
  const std::size_t fewest = std::min(groups.cases, groups.samples.size() - groups.cases);
  if (fewest < 3) {
    reasons.push_back(fmt::format("A group has only {}, and more would make the test stronger.",
                                  counted(static_cast<std::int64_t>(fewest), "sample")));
  }
}

}  // namespace

std::vector<std::string> why_no_region(const DmrCase& input, const DmrOutcome& outcome,
                                       std::size_t comparison) {
  const DmrOutcome::Comparison& own = outcome.comparisons[comparison];
  if (input.rules.method == DmrMethod::dhunter || own.higher + own.lower > 0) return {};
  std::vector<std::string> reasons;
  if (own.total(&DmrFinds::windows) == 0) {
    reasons.emplace_back("No window has enough reads in both groups to be tested.");
  } else {
    add_candidate_reasons(input.rules, own, reasons);
  }
  add_sample_reasons(input, outcome, comparison, reasons);
  return reasons;
}

}  // namespace viaduct::methylation
