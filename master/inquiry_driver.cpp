// Answers what a case asks of its bridge's reliability.
#include "master/inquiry_driver.hpp"

#include "base/names.hpp"
#include "master/trials.hpp"

namespace viaduct {

Reliability inquire(const BridgeCase& input, bool for_gpus, const StudyState& state, CaseRun& run) {
  const Study& study = input.study;
  const Inquiry& inquiry = study.inquiry;
  Trials trials(input, for_gpus, state, run);
  const Fragility counted = state.findings.fragility(study);
  Reliability found;
  if (inquiry.seeks_rare_failures()) {
    trials.begin("seeking rare failures");
    found.failures =
        seek_failures(inquiry, trials.limit_state(), trials.fitter(), subseed(study.seed, 1));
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
      return trials.limit_state(retrofit);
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
