// Answers what a case asks of its bridge's reliability.
#include "bridge/study/reliability_study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/names.hpp"
#include "bridge/solvers/effort.hpp"
#include "bridge/study/screening.hpp"
#include "compute/discovery.hpp"
#include "neural/device_learner.hpp"

namespace viaduct::bridge {
namespace {

LimitState limit_state(const Study& study, TrialRunner& runner,
                       const LimitStateOptions& terms = {}) {
  return {study.variables.size(), static_cast<int>(study.speeds_kmh.size()),
          study.way.irregularity.has_value(), [&runner, terms](std::span<const Trial> trials) {
            return runner.respond(trials, terms);
          }};
}

LimitState beside(const ImpossibleBridges& impossible, LimitState state) {
  state.impossible = impossible.probability;
  return state;
}

/// For the searches, which are led by the highest utilisation.
std::vector<double> powers_of_checks(const Study& study, TrialRunner& runner) {
  const std::size_t checks = study.limit_state.size();
  if (checks == 1) return {};
  runner.begin("weighing the checks");
  std::vector<LimitState> ways;
  for (std::size_t i = 0; i < checks; ++i) {
    LimitStateOptions alone{{}, std::vector<double>(checks)};
    alone.powers[i] = 1;
    ways.push_back(limit_state(study, runner, alone));
  }
  return levelling_powers(ways, subseed(study.seed, 4));
}

LimitState treated_state(const Study& study, TrialRunner& runner, Retrofit retrofit,
                         const std::vector<double>& powers) {
  runner.begin(
      fmt::format("{:g} % more {}", retrofit.percent, name_of(retrofit.remedy, remedy_names)));
  return limit_state(study, runner, {retrofit, powers});
}

/// A search never overrules failures that were simply counted.
void heed_samples(const Fragility& counted, RareFailures& found) {
  for (std::size_t speed = 0; speed < counted.size(); ++speed) {
    if (counted[speed].interval().low <= 10 * found.fragility[speed].interval().high) continue;
    found.fragility[speed] = counted[speed];
    if (speed + 1 == counted.size()) found.scheme = Scheme::monte_carlo;
  }
}

}  // namespace

Regression TrialRunner::fit(const std::vector<Normals>& points, const std::vector<double>& values,
                            std::uint64_t seed) {
  return {points, values, seed, [](const TrainingProblem& problem) {
            return learner_on(open_tensor_device(list_devices("cpu").front()), problem);
          }};
}

void TrialRunner::take(const TrialResults& found, std::vector<Response>& responses) {
  responses.insert(responses.end(), found.responses.begin(), found.responses.end());
  count_ += std::ssize(found.responses);
  if (invalid_reason_.empty()) invalid_reason_ = found.invalid_reason;
  has_unsolved_ = has_unsolved_ || found.has_failure;
}

std::optional<double> Reliability::target_kmh(const Study& study) const {
  for (std::size_t speed = failures.fragility.size(); speed-- > 0;) {
    if (study.reliability_options.is_met_by(failures.fragility[speed]))
      return study.speeds_kmh[speed];
  }
  return std::nullopt;
}

Estimate estimate_with(Retrofit retrofit, const Study& study, TrialRunner& runner) {
  const LimitState state =
      beside(find_impossible_bridges(study),
             treated_state(study, runner, retrofit, powers_of_checks(study, runner)));
  return estimate_treated(study.reliability_options, state,
                          std::bind_front(&TrialRunner::fit, &runner), subseed(study.seed, 3));
}

// If even the lowest speed misses the target, the samples have settled all that there is.
Reliability study_reliability(const Study& study, const BridgeSample& mean,
                              const Fragility& counted, TrialRunner& runner) {
  const ReliabilityOptions& reliability_options = study.reliability_options;
  const bool is_open = reliability_options.settles &&
                       !reliability_options.is_met_by(counted.back()) &&
                       reliability_options.settlement(counted.front()) != Settlement::missed;
  const std::int64_t affordable = is_open ? affordable_trials(study, mean, can_screen(study)) : 0;
  const bool searches =
      reliability_options.seeks_rare_failures() || affordable >= min_settling_trials;
  Reliability found;
  std::vector<double> powers;
  if (searches || !reliability_options.remedies.empty()) {
    powers = powers_of_checks(study, runner);
    found.impossible = find_impossible_bridges(study);
  }
  const Fitter fitter = std::bind_front(&TrialRunner::fit, &runner);
  const bool saves_model =
      reliability_options.scheme == Scheme::surrogate && !study.variables.empty();
  std::vector<Simulation> simulations;
  if (searches) {
    runner.begin("seeking rare failures");
    LimitState state = beside(found.impossible, limit_state(study, runner, {{}, powers}));
    if (saves_model) state = recorded(state, simulations);
    const std::uint64_t seed = subseed(study.seed, 1);
    found.failures = reliability_options.settles
                         ? settle(reliability_options, state, affordable, seed)
                         : seek_failures(reliability_options, state, fitter, seed);
    if (reliability_options.settles && can_screen(study) &&
        confirming_samples(reliability_options) <= affordable_counts(study, mean)) {
      runner.begin("counting failures");
      confirm_by_counting(reliability_options,
                          beside(found.impossible, limit_state(study, runner, {{}, {}, true})),
                          subseed(study.seed, 5), found.failures);
    }
    heed_samples(counted, found.failures);
  } else {
    found.failures.fragility = counted;
    found.failures.scheme = reliability_options.scheme;
  }
  found.evaluations = study.samples + runner.count();
  found.has_unsolved = runner.has_unsolved();

  if (reliability_options.sensitivity_samples > 0) {
    runner.begin("Sobol's indices");
    found.influences =
        sobol_indices(limit_state(study, runner), study.dependence.groups(study.variables.size()),
                      reliability_options.sensitivity_samples, subseed(study.seed, 2));
    std::ranges::stable_sort(found.influences, std::greater(),
                             [](const Influence& own) { return own.total.value; });
  }
  for (const Remedy remedy : reliability_options.remedies) {
    const auto treated = [&](Retrofit retrofit) {
      return beside(found.impossible, treated_state(study, runner, retrofit, powers));
    };
    found.remedies.push_back(search_remedy(reliability_options, remedy,
                                           found.failures.fragility.back(), treated, fitter,
                                           subseed(study.seed, 3)));
  }
  if (saves_model) {
    found.surrogate_model = fit_surrogate_model(
        study, simulations, powers, [&](const auto& points, const auto& values) {
          return runner.fit(points, values, subseed(study.seed, 6));
        });
  }

  found.trials = runner.count();
  constexpr double notable_share = 0.05;
  if (found.impossible.probability >
      notable_share * found.failures.fragility.back().interval().high)
    found.warnings.push_back(found.impossible.text());
  if (!runner.invalid_reason().empty()) {
    found.warnings.push_back(fmt::format(
        "some rare bridges are not real ones, such as one in which {}; cut that distribution off "
        "with low or high",
        runner.invalid_reason()));
  }
  if (runner.has_unsolved()) {
    found.warnings.push_back(fmt::format("some rare bridges {}, and count as failures",
                                         study.layout.traits().is_imported && study.is_linear()
                                             ? "need more modes than were imported"
                                             : "could not be solved"));
  }
  return found;
}

}  // namespace viaduct::bridge
