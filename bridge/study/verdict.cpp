// The rule that turns a bridge's checks, its probability and its scope into a verdict.
#include "bridge/study/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bridge/checks/definitions.hpp"

namespace viaduct::bridge {
namespace {

std::string what_would_settle(const Study& study, const Reliability& reliability) {
  const ReliabilityOptions& reliability_options = study.reliability_options;
  if (!std::ranges::all_of(study.variables, &Variable::is_drawn))
    return "give every random input a column in the file of samples, or remove the file";
  const double target = reliability_options.target();
  const double excess = reliability.failures.fragility.back().interval().high - target;
  if (reliability.impossible.probability >= std::min(excess, target / 2))
    return reliability.impossible.text();
  if (reliability_options.settles && reliability.evaluations <= reliability_options.samples) {
    return R"(these bridges are too slow to search unasked, so set method = "subset" or "surrogate" in [sampling])";
  }
  if (reliability_options.settles)
    return R"(set method = "subset" and precision = 0.1 in [sampling])";
  if (reliability_options.seeks_rare_failures())
    return "raise samples, or set a finer precision in [sampling]";
  return R"(remove samples and method from [sampling], or set method = "subset")";
}

/// Whether the probability fails the bridge. Where it cannot tell, that is an omission.
bool misses_target(const Study& study, const Reliability& reliability, Appraisal& appraisal) {
  const ReliabilityOptions& reliability_options = study.reliability_options;
  const Estimate& estimate = reliability.failures.fragility.back();
  const auto [probability, low, high, index] = estimate.interval();
  appraisal.deciding_probability = {probability, low, high};
  const Settlement settlement = reliability_options.settlement(estimate);
  if (settlement == Settlement::met) return false;
  std::vector<Omission>& omissions = appraisal.scope.not_checked;
  if ((reliability.has_unsolved || appraisal.failed_crossings > 0) &&
      appraisal.governing.utilisation() <= 1) {
    omissions.push_back(
        {"probability", "it counts as failing the bridges that could not be solved"});
    return false;
  }
  if (settlement == Settlement::missed) return true;
  omissions.push_back(
      {"probability",
       fmt::format("its interval, {:.2g} to {:.2g}, spans the target of {:.2g}; {}", low, high,
                   reliability_options.target(), what_would_settle(study, reliability))});
  return false;
}

}  // namespace

std::optional<double> passing_speed(const Study& study, const Reliability& reliability,
                                    std::optional<double> samples_kmh) {
  if (!study.reliability_options.target_index) return samples_kmh;
  const auto target_kmh = reliability.target_kmh(study);
  const auto is_covered = [&](Rule rule) { return study.limit_state_has(rule); };
  return std::ranges::all_of(speed_rules(study), is_covered) ? target_kmh
                                                             : std::min(target_kmh, samples_kmh);
}

void decide(const Study& study, const Reliability& reliability, Appraisal& appraisal) {
  std::vector<Rule> by_samples = verdict_rules(study);
  appraisal.governing = appraisal.checks.governing(by_samples);
  appraisal.passing_kmh = passing_speed(study, reliability, appraisal.samples_passing_kmh);
  bool fails = false;
  if (study.reliability_options.target_index) {
    std::erase_if(by_samples, [&](Rule rule) { return study.limit_state_has(rule); });
    fails = misses_target(study, reliability, appraisal);
  }
  for (const Check& check : appraisal.checks.all())
    fails = fails || (std::ranges::count(by_samples, check.rule) > 0 && check.utilisation() > 1);
  appraisal.verdict = fails                                 ? Verdict::fails
                      : appraisal.scope.not_checked.empty() ? Verdict::passes
                                                            : Verdict::incomplete;
}

}  // namespace viaduct::bridge
