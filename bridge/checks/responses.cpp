// What one bridge's checks come to: for the verdict, and for the methods of reliability.
#include "bridge/checks/responses.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "bridge/checks/definitions.hpp"

namespace viaduct::bridge {
namespace {

/// Examining is dear, so later samples are examined only where a check may pass this utilisation.
double min_sought(const Study& study, std::int64_t sample) {
  return sample < (study.envelope_samples ? 1 : 4) ? -1 : sample < 100 ? notable_utilisation : 1;
}

/// Of a check that decides nothing. Those that this leaves out come from the mean bridge, or from
/// the examined crossings.
bool is_worth_showing(const CheckDefinition& check, bool is_dear, double least) {
  return is_dear ? check.required && least < 1 : check.worst_at_rest == nullptr;
}

/// The cheapest come first, so that what they find spares the others' search.
constexpr std::array by_cost{CheckInput::deck, CheckInput::peaks, CheckInput::examination};

/// A failure between two speeds counts from the higher.
int speed_number(const Study& study, double speed_kmh) {
  return static_cast<int>(std::ranges::lower_bound(study.speeds_kmh, speed_kmh) -
                          study.speeds_kmh.begin());
}

/// Calls `take(rule, power)` for each check of the limit state that has a power.
void for_each_weighed(const Study& study, const CheckEvaluator& evaluator,
                      std::span<const double> powers, const auto& take) {
  for (const CheckInput source : by_cost) {
    for (std::size_t i = 0; i < study.limit_state.size(); ++i) {
      const double power = powers.empty() ? 1 : powers[i];
      if (power > 0 && evaluator.source_of(study.limit_state[i]) == source)
        take(study.limit_state[i], power);
    }
  }
}

/// Far from its limit, a load effect only guides a search, and its bound does that as well. This
/// stands in for the utilisation unless that is higher. It rises with the bound, but stays under 1.
double stand_in(double bound) {
  constexpr double far = 0.4;
  return bound < far ? bound : far + (1 - far) * (1 - far / bound) / 4;
}

/// The checks that a study can make, the cheapest first.
std::vector<Rule> rules_by_cost(const CheckEvaluator& evaluator) {
  std::vector<Rule> rules;
  for (const CheckInput source : by_cost) {
    for (const Rule rule : all_rules()) {
      if (evaluator.source_of(rule) == source && evaluator.can_make(rule)) rules.push_back(rule);
    }
  }
  return rules;
}

/// Of the checks on a peak, the one with the lowest limit leaves the others no bands to find.
std::vector<Rule> strictest_first(const CheckEvaluator& evaluator,
                                  std::span<const Rule> cheapest_first, int train) {
  std::vector<Rule> rules(cheapest_first.begin(), cheapest_first.end());
  const auto reads_peak = [&](Rule rule) { return evaluator.source_of(rule) == CheckInput::peaks; };
  const auto first = std::ranges::find_if(rules, reads_peak);
  std::ranges::stable_sort(first, std::find_if_not(first, rules.end(), reads_peak), std::greater(),
                           [&](Rule rule) {
                             return evaluator.of_peak(rule, 1, {0, train, 0}).utilisation();
                           });
  return rules;
}

// The windows of one sample need not be another's, so a random bridge claims none.
TrainLimit limit_of(const Study& study, int train, std::span<const Rule> rules,
                    CheckSearch& search) {
  TrainLimit limit;
  FirstFailingSpeed first = search.first_unsolved(train);
  if (first.passed_kmh < any_speed) limit.rule = Rule::acceleration;
  for (const Rule rule : rules) {
    const FirstFailingSpeed own = search.first_failure(rule, first.failed_kmh, train);
    if (own.passed_kmh < first.passed_kmh) limit.rule = rule;
    first.lower_to(own);
  }
  if (!limit.rule) return limit;
  limit.passing_kmh = first.passed_kmh;
  limit.add_failing({first.passed_kmh, study.is_random() ? any_speed : first.failed_kmh});
  for (const Rule rule : strictest_first(search.evaluator(), rules, train)) {
    for (const SpeedBand window : limit.windows(study.speeds_kmh.back())) {
      for (const auto [from_kmh, to_kmh] : search.failing_bands(rule, train, window))
        limit.add_failing({std::max(from_kmh, first.passed_kmh), to_kmh});
    }
  }
  return limit;
}

}  // namespace

void check_trains(CheckSearch& search, Examination& examination) {
  const Study& study = search.evaluator().study();
  const std::int64_t sample = search.evaluator().bridge().sample;
  std::vector<Rule> rules = rules_by_cost(search.evaluator());
  std::erase_if(rules,
                [&](Rule rule) { return !is_required(study, rule) || is_waived(study, rule); });
  std::vector<TrainLimit> limits;
  for (int train = search.first_train(); train < search.end_train(); ++train) {
    TrainLimit& limit = limits.emplace_back();
    if (study.lists_trains() && sample != mean_sample)
      limit = limit_of(study, train, rules, search);
    limit.train = study.trains[train].name;
  }
  for (int train = search.first_train(); study.gives_curves(sample) && train < search.end_train();
       ++train)
    limits[train - search.first_train()].curve = search.curve_of(train);
  merge(limits, examination.trains);
}

int check_sample(const Study& study, std::int64_t sample, CheckSearch& search,
                 Examination& examination) {
  FirstFailingSpeed of_verdict = search.first_unsolved();
  FirstFailingSpeed of_limit_state = of_verdict;
  for (const Rule rule : rules_by_cost(search.evaluator())) {
    const bool counts = is_required(study, rule) && !is_waived(study, rule);
    const bool limits = study.limit_state_has(rule);
    const bool is_dear = search.evaluator().source_of(rule) == CheckInput::examination;
    const double least = is_dear ? min_sought(study, sample) : -1;
    const bool is_only_shown = !counts && !limits;
    if (is_only_shown && !is_worth_showing(definition_of(rule), is_dear, least)) continue;

    const auto known = examination.checks.find(rule);
    const double floor = std::max(least, known ? known->utilisation() : -1);
    if (const auto worst = study.seeks_only_its_speed ? std::nullopt : search.highest(rule, floor))
      examination.checks.offer(*worst);
    if (is_only_shown) continue;

    const FirstFailingSpeed first_failing = search.first_failure(
        rule, std::max(counts ? of_verdict.failed_kmh : 0, limits ? of_limit_state.failed_kmh : 0));
    if (counts) of_verdict.lower_to(first_failing);
    if (limits) of_limit_state.lower_to(first_failing);
  }
  examination.passing_kmh = std::min(examination.passing_kmh, of_verdict.passed_kmh);
  return speed_number(study, of_limit_state.failed_kmh);
}

Response response_of(const Study& study, CheckSearch& search, const LimitStateOptions& terms) {
  const CheckEvaluator& evaluator = search.evaluator();
  const std::span<const double> powers = terms.powers;
  const bool only_guides =
      std::ranges::count_if(powers, [](double power) { return power > 0; }) > 1;
  const auto highest_up_to = [&](double speed_kmh) {
    constexpr double ceiling = 1e9;
    double most = 0;
    for_each_weighed(study, evaluator, powers, [&](Rule rule, double power) {
      const double allowance = evaluator.allowance_at(rule, speed_kmh);
      if (const auto bound =
              only_guides && most < 1 ? search.rough_bound(rule, speed_kmh) : std::nullopt)
        most = std::max(most, stand_in(std::pow(*bound / allowance, power)));
      if (const auto worst = search.highest(rule, allowance * std::pow(most, 1 / power), speed_kmh))
        most = std::min(std::pow(worst->utilisation() / allowance, power), ceiling);
    });
    return static_cast<float>(most);
  };
  const FirstFailingSpeed unsolved = search.first_unsolved();
  FirstFailingSpeed first = unsolved;
  for_each_weighed(study, evaluator, powers, [&](Rule rule, double /*power*/) {
    first.lower_to(search.first_failure(rule, first.failed_kmh));
  });

  if (terms.only_counts) return {0, speed_number(study, first.failed_kmh)};
  Response response{highest_up_to(study.speeds_kmh.back()), speed_number(study, first.failed_kmh)};
  if (unsolved.failed_kmh < any_speed)
    response.utilisation = std::max(response.utilisation, unsolved_utilisation);
  if (response.first_failing == std::ssize(study.speeds_kmh)) {
    response.margin = response.utilisation;
  } else if (response.first_failing > 0) {
    response.margin = highest_up_to(study.speeds_kmh[response.first_failing - 1]);
  }
  return response;
}

}  // namespace viaduct::bridge
