// Answers what a case asks of its bridge's reliability.
#include "master/inquiry_driver.hpp"

#include "base/names.hpp"
#include "master/trials.hpp"

namespace viaduct {
namespace {

/// For the searches, which are led by the highest utilisation.
std::vector<double> powers_of_checks(const Study& study, Trials& trials) {
  const std::size_t checks = study.limit_state.size();
  if (checks == 1 || (!study.inquiry.seeks_rare_failures() && study.inquiry.remedies.empty()))
    return {};
  trials.begin("weighing the checks");
  std::vector<LimitState> ways;
  for (std::size_t i = 0; i < checks; ++i) {
    Terms alone{{}, std::vector<double>(checks)};
    alone.powers[i] = 1;
    ways.push_back(trials.limit_state(alone));
  }
  return levelling_powers(ways, subseed(study.seed, 4));
}

}  // namespace

Reliability inquire(const BridgeCase& input, bool for_gpus, const StudyState& state, CaseRun& run) {
  const Study& study = input.study;
  const Inquiry& inquiry = study.inquiry;
  Trials trials(input, for_gpus, state, run);
  const Fragility counted = state.findings.fragility(study);
  const std::vector<double> powers = powers_of_checks(study, trials);
  Reliability found;
  if (inquiry.seeks_rare_failures()) {
    trials.begin("seeking rare failures");
    found.failures = seek_failures(inquiry, trials.limit_state({{}, powers}), trials.fitter(),
                                   subseed(study.seed, 1));
  } else {
    found.failures.fragility = counted;
  }
  found.evaluations = study.samples + trials.count();

  if (inquiry.sensitivity_samples > 0) {
    trials.begin("Sobol's indices");
    found.influences =
        sobol_indices(trials.limit_state(), study.dependence.groups(study.variables.size()),
                      inquiry.sensitivity_samples, subseed(study.seed, 2));
    std::ranges::stable_sort(found.influences, std::greater(),
                             [](const Influence& own) { return own.total.value; });
  }
  for (const Remedy remedy : inquiry.remedies) {
    const auto treated = [&](Retrofit retrofit) {
      trials.begin(fmt::format("{:g} % more {}", retrofit.percent, name_of(remedy, remedy_names)));
      return trials.limit_state({retrofit, powers});
    };
    found.remedies.push_back(search_remedy(inquiry, remedy, found.failures.fragility.back(),
                                           treated, trials.fitter(), subseed(study.seed, 3)));
  }
  found.trials = trials.count();
  found.warnings = trials.warnings();
  if (counted.back().interval().low > 10 * found.failures.fragility.back().interval().high) {
    found.warnings.emplace_back(
        "more of the study's own samples fail than the probability allows, so the search has "
        "missed a way of failing; use method = \"subset\" with more samples");
  }
  return found;
}

}  // namespace viaduct
