// A whole study as one function.
#include "bridge/study/run_study.hpp"

#include "bridge/study/conclusion.hpp"
#include "bridge/study/lower_speeds.hpp"
#include "bridge/study/train_speeds.hpp"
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

/// Of the same bridges at other speeds, or under other trains.
std::optional<double> passing_speed_of(Study& other, const BridgeSample& mean, Executor& executor,
                                       std::vector<TrainLimit>& trains) {
  const StudyOutcome found = simulate(other, mean, *executor.for_speeds_of(other));
  merge(found.results.trains, trains);
  return passing_speed(other, found.reliability, found.results.passing_speed(other));
}

}  // namespace

StudyOutcome run_study(Study& study, const BridgeSample& mean, Scope scope, Executor& executor,
                       WithHistory with_history) {
  StudyOutcome outcome = simulate(study, mean, executor);
  ModalModelCache deck(study, mean.model, ChannelChoice::all);
  outcome.fatigue = executor.assess_fatigue(mean);
  add_fatigue_check(study, outcome.fatigue, outcome.results.checks, scope);
  outcome.appraisal = conclude(study, deck, outcome.results, outcome.envelope, outcome.reliability,
                               std::move(scope));
  outcome.appraisal.trains = outcome.results.trains;
  outcome.fleet = compare_fleet(study, mean);
  outcome.categories = carried_categories(study, mean);
  if (with_history == WithHistory::yes) {
    const BridgeSample worst =
        deck.analyse(with_values(study, outcome.results.governing[Quantity::acceleration].values));
    outcome.history =
        executor.replay(worst, outcome.appraisal.extremes.at(Effect::acceleration).crossing);
    for (std::size_t m = 0; m < worst.model->modes(); ++m)
      outcome.history_hz.push_back(worst.frequency(m) / two_pi);
  }
  confirm_speed(study, mean, executor, outcome.appraisal);
  const auto speed_alone = [&](Study alone) {
    Appraisal own;
    own.passing_kmh = passing_speed_of(alone, mean, executor, own.trains);
    confirm_speed(alone, mean, executor, own);
    return own.passing_kmh;
  };
  complete_trains(study, speed_alone, outcome.appraisal);
  return outcome;
}

void confirm_speed(const Study& study, const BridgeSample& mean, Executor& executor,
                   Appraisal& appraisal) {
  confirm_permitted_speed(
      study,
      [&](Study slower) { return passing_speed_of(slower, mean, executor, appraisal.trains); },
      appraisal);
}

}  // namespace viaduct::bridge
