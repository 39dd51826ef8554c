// Several variants of one bridge, under one verdict.
#include "bridge/study/scenarios.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bridge/study/common_remedies.hpp"

namespace viaduct::bridge {
namespace {

/// Other trains, such as freight, have a speed of their own. If they pass at it, the line keeps
/// its.
bool keeps_own_speed(const Study& study, const Study& given, const Appraisal& own) {
  return own.passing_kmh == study.speeds_kmh.back() && !shares_a_train(study, given);
}

/// The scenario that limits the line's speed.
std::size_t slowest_of(std::span<const Scenario> scenarios,
                       std::span<const StudyOutcome> outcomes) {
  std::size_t slowest = 0;
  for (std::size_t i = 1; i < outcomes.size(); ++i) {
    const Appraisal& own = outcomes[i].appraisal;
    if (own.passing_kmh < outcomes[slowest].appraisal.passing_kmh &&
        !keeps_own_speed(*scenarios[i].study, *scenarios.front().study, own))
      slowest = i;
  }
  return slowest;
}

/// A low permitted speed needs a search further down, also in the scenarios that did not set it.
void confirm_lowest_speed(std::span<const Scenario> scenarios,
                          std::span<const std::unique_ptr<Executor>> executors,
                          std::span<StudyOutcome> outcomes) {
  const auto lowest = [&] {
    return outcomes[slowest_of(scenarios, outcomes)].appraisal.passing_kmh;
  };
  std::optional<double> confirmed = any_speed;
  while (confirmed && confirmed != lowest()) {
    confirmed = lowest();
    for (std::size_t i = 0; confirmed && i < outcomes.size(); ++i) {
      Appraisal& own = outcomes[i].appraisal;
      if (own.passing_kmh <= confirmed) continue;
      const auto before = std::exchange(own.passing_kmh, confirmed);
      confirm_speed(*scenarios[i].study, *scenarios[i].mean, *executors[i], own);
      if (own.passing_kmh == confirmed) own.passing_kmh = before;
    }
  }
  for (std::size_t i = 0; !confirmed && outcomes.size() > 1 && i < outcomes.size(); ++i) {
    Appraisal& own = outcomes[i].appraisal;  // on which some trains may still have a speed
    for (const StudyOutcome& other : outcomes)
      merge(std::vector(other.appraisal.trains), own.trains);
    const auto before = std::exchange(own.passing_kmh, std::nullopt);
    confirm_speed(*scenarios[i].study, *scenarios[i].mean, *executors[i], own);
    own.passing_kmh = before;
  }
}

/// Each entry once. One that some scenarios lack names those that have it.
template <class Entry>
std::vector<Entry> gathered(std::span<const Scenario> scenarios, const auto& entries_of,
                            const auto& text_of) {
  std::vector<Entry> all;
  std::vector<std::vector<std::string_view>> names;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    for (const Entry& entry : entries_of(i)) {
      const std::size_t place = std::ranges::find(all, entry) - all.begin();
      if (place == all.size()) all.push_back(entry);
      names.resize(all.size());
      names[place].push_back(scenarios[i].name);
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (names[i].size() < scenarios.size())
      std::invoke(text_of, all[i]) += fmt::format(" ({})", fmt::join(names[i], ", "));
  }
  return all;
}

void gather_remarks(std::span<const Scenario> scenarios, std::span<const StudyOutcome> outcomes,
                    Appraisal& all) {
  const auto scope_of = [&](std::size_t i) -> const Scope& { return outcomes[i].appraisal.scope; };
  const auto sentences = [&](const auto& of) {
    return gathered<std::string>(scenarios, of, std::identity());
  };
  all.scope = {
      gathered<Omission>(
          scenarios, [&](std::size_t i) { return scope_of(i).not_checked; }, &Omission::reason),
      sentences([&](std::size_t i) { return scope_of(i).narrowed; }),
      sentences([&](std::size_t i) { return scope_of(i).assumed; })};
  all.warnings = sentences([&](std::size_t i) { return outcomes[i].appraisal.warnings; });
}

/// Those of one effect and one sign that overlap become one, with the largest excess among them.
std::vector<Lm71Excess> joined(std::vector<Lm71Excess> places) {
  const auto kind_of = [](const Lm71Excess& one) { return std::pair(one.effect, one.trains < 0); };
  const auto excess = [](const Lm71Excess& one) { return std::abs(one.trains - one.lm71); };
  std::ranges::stable_sort(
      places, {}, [&](const Lm71Excess& one) { return std::pair(kind_of(one), one.from); });
  std::vector<Lm71Excess> all;
  for (const Lm71Excess& place : places) {
    if (all.empty() || kind_of(all.back()) != kind_of(place) || all.back().to < place.from) {
      all.push_back(place);
      continue;
    }
    const Lm71Excess last = all.back();
    if (excess(place) > excess(last)) all.back() = place;
    all.back().from = last.from;
    all.back().to = std::max(last.to, place.to);
  }
  return all;
}

void add_scenario(const Appraisal& own, std::size_t number, Appraisal& all) {
  for (Check check : own.checks.all()) {
    check.scenario = number;
    const auto known = all.checks.find(check.rule);
    if (!known || check.utilisation() > known->utilisation()) all.checks.offer(check);
  }
  for (auto [effect, extreme] : own.extremes) {
    extreme.scenario = number;
    Extreme& kept = all.extremes.try_emplace(effect, extreme).first->second;
    if (extreme.value > kept.value) kept = extreme;
  }
  all.exceeding = std::max(all.exceeding, own.exceeding);
  all.failed_crossings += own.failed_crossings;
  merge(own.trains, all.trains);
  std::ranges::copy(own.beyond_lm71, std::back_inserter(all.beyond_lm71));
}

Appraisal combined(std::span<const Scenario> scenarios, std::span<const StudyOutcome> outcomes) {
  Appraisal all = outcomes.front().appraisal;
  if (outcomes.size() == 1) return all;
  for (std::size_t i = 1; i < outcomes.size(); ++i) add_scenario(outcomes[i].appraisal, i, all);
  all.slowest_scenario = slowest_of(scenarios, outcomes);
  const Appraisal& slowest = outcomes[all.slowest_scenario].appraisal;
  all.passing_kmh = slowest.passing_kmh;
  all.searched_from_kmh = slowest.searched_from_kmh;
  for (std::size_t i = 1; i < outcomes.size(); ++i) {
    if (!keeps_own_speed(*scenarios[i].study, *scenarios.front().study, outcomes[i].appraisal))
      all.samples_passing_kmh =
          std::min(all.samples_passing_kmh, outcomes[i].appraisal.samples_passing_kmh);
  }
  const auto worst = std::ranges::min_element(outcomes, is_worse, &StudyOutcome::appraisal);
  all.verdict = worst->appraisal.verdict;
  all.deciding_probability = worst->appraisal.deciding_probability;
  // Without a probability, an omission elsewhere does not hide the highest utilisation.
  const auto governing = all.deciding_probability || all.verdict == Verdict::fails
                             ? worst
                             : std::ranges::max_element(outcomes, {}, [](const StudyOutcome& own) {
                                 return own.appraisal.governing.utilisation();
                               });
  all.governing = governing->appraisal.governing;
  all.governing.scenario = governing - outcomes.begin();
  if (std::ranges::any_of(outcomes, [](const StudyOutcome& one) {
        return std::ranges::any_of(one.appraisal.checks.all(), &Check::open);
      }))
    all.checks.leave_open();
  all.beyond_lm71 = joined(std::move(all.beyond_lm71));
  gather_remarks(scenarios, outcomes, all);
  // Scenarios that only guess at a bridge fail it only if they all do.
  if (std::ranges::count(all.scope.not_checked, survey_name, &Omission::name) > 0 &&
      std::ranges::any_of(outcomes, [](const StudyOutcome& one) {
        return one.appraisal.verdict != Verdict::fails;
      }))
    all.verdict = Verdict::incomplete;
  return all;
}

}  // namespace

bool shares_a_train(const Study& one, const Study& other) {
  return std::ranges::find_first_of(one.trains, other.trains, {}, &Train::name, &Train::name) !=
         one.trains.end();
}

bool is_worse(const Appraisal& one, const Appraisal& other) {
  const auto severity = [](const Appraisal& own) {
    return std::tuple(own.verdict == Verdict::fails, !own.passed(),
                      own.deciding_probability.value_or(std::array<double, 3>()).front(),
                      own.governing.utilisation());
  };
  return severity(one) > severity(other);
}

ScenarioResults run_scenarios(std::span<const Scenario> scenarios, const ExecutorOf& executor_of,
                              WithHistory with_history) {
  ScenarioResults results;
  std::vector<std::unique_ptr<Executor>> executors;
  for (const auto& [name, study, mean, scope] : scenarios) {
    Executor& executor = *executors.emplace_back(executor_of(executors.size()));
    results.outcomes.push_back(run_study(*study, *mean, scope, executor, with_history));
  }
  confirm_lowest_speed(scenarios, executors, results.outcomes);
  find_common_remedies(scenarios, executors, results.outcomes);
  results.appraisal = combined(scenarios, results.outcomes);
  results.categories = results.outcomes.front().categories;
  for (auto scenario = scenarios.begin(); const StudyOutcome& outcome : results.outcomes) {
    keep_higher(outcome.fleet, scenario++->name, results.fleet);
    if (results.categories && outcome.categories)
      std::transform(outcome.categories->begin(), outcome.categories->end(),
                     results.categories->begin(), results.categories->begin(), std::logical_and());
  }
  return results;
}

}  // namespace viaduct::bridge
