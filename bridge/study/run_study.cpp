// A whole study as one function.
#include "bridge/study/run_study.hpp"

#include "bridge/study/conclusion.hpp"
#include "bridge/study/lower_speeds.hpp"
#include "bridge/study/verdict.hpp"

namespace viaduct::bridge {
namespace {

StudyOutcome simulate(Study& study, const BridgeSample& mean, Executor& executor) {
  for (;;) {
    const SampleTotals& totals = executor.run_samples();
    const Fragility counted = totals.results.fragility(study);
    const std::int64_t wanted =
        study.reliability_options.seeks_rare_failures()
            ? study.samples
            : study.reliability_options.next_goal(study.samples, counted.back());
    if (wanted <= study.samples)
      return {totals, study_reliability(study, mean, counted, executor.trials())};
    study.samples = wanted;
  }
}

}  // namespace

StudyOutcome run_study(Study& study, const BridgeSample& mean, Scope scope, Executor& executor,
                       WithHistory with_history) {
  StudyOutcome outcome = simulate(study, mean, executor);
  ModalModelCache deck(study, mean.model, ChannelChoice::all);
  outcome.appraisal = conclude(study, deck, outcome.results, outcome.envelope, outcome.reliability,
                               std::move(scope));
  if (with_history == WithHistory::yes) {
    const BridgeSample worst =
        deck.analyse(with_values(study, outcome.results.governing[Quantity::acceleration].values));
    outcome.history =
        executor.replay(worst, outcome.appraisal.extremes.at(Effect::acceleration).crossing);
    for (std::size_t m = 0; m < worst.model->modes(); ++m)
      outcome.history_hz.push_back(worst.frequency(m) / two_pi);
  }
  confirm_speed(study, mean, executor, outcome.appraisal);
  return outcome;
}

void confirm_speed(const Study& study, const BridgeSample& mean, Executor& executor,
                   Appraisal& appraisal) {
  const auto passing_speed_of = [&](Study slower) {
    const StudyOutcome found = simulate(slower, mean, *executor.for_speeds_of(slower));
    return passing_speed(slower, found.reliability, found.results.passing_speed(slower));
  };
  confirm_permitted_speed(study, passing_speed_of, appraisal);
}

}  // namespace viaduct::bridge
