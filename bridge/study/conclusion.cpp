// From what a study's tasks have found to whether its bridge passes.
#include "bridge/study/conclusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bridge/checks/along_deck.hpp"
#include "bridge/checks/check_search.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/solvers/replay.hpp"
#include "bridge/study/verdict.hpp"

namespace viaduct::bridge {
namespace {

/// A line or a bare verdict shows no effect and no place, but only the checks that
/// `examine_governing` offers.
std::vector<Effect> effects_to_conclude(const CheckEvaluator& evaluator) {
  std::vector<Effect> effects = evaluator.bridge().model->all_effects();
  if (!evaluator.study().is_only_ranked && !evaluator.study().seeks_no_ranges) return effects;
  std::erase_if(effects, [&](Effect effect) {
    return effect != Effect::sag && std::ranges::none_of(all_rules(), [&](Rule rule) {
             const CheckDefinition& check = definition_of(rule);
             return !check.required && check.source == CheckInput::examination &&
                    evaluator.effect_of(rule) == effect;
           });
  });
  return effects;
}

/// Gives the sweep's own peak its place. The results gain the crossing's other effects, unless its
/// task has examined it.
Extreme examine_governing(const Study& study, ModalModelCache& deck, const Governing& governing,
                          Effect effect, EffectBounds& bounds, StudyResults& results) {
  BridgeSample bridge = deck.analyse(with_values(study, governing.values));
  bridge.sample = governing.sample;
  const Crossing crossing = crossing_of(study, governing.sample, governing.worst);
  Extreme peak{effect, governing.worst.value, Location::unknown(), crossing};
  const CheckEvaluator evaluator(study, bridge);
  if (is_solved_directly(study, bridge, crossing)) {
    const std::vector<Location>& locations = bridge.model->points.locations;
    if (governing.worst.point < locations.size()) peak.location = locations[governing.worst.point];
  } else if (study.capabilities().gives_history) {
    const std::vector<Extreme> extremes =
        bounds.recovery(bridge, crossing.train)
            .examine(bridge, crossing, effects_to_conclude(evaluator), nullptr);
    const auto own = std::ranges::find(extremes, effect, &Extreme::effect);
    if (own != extremes.end()) peak.location = own->location;
    Examination examination;
    add_examined(evaluator, bounds, extremes, examination);
    const auto sag = std::ranges::find(extremes, Effect::sag, &Extreme::effect);
    results.checks.offer(evaluator.of_effect(Rule::deflection, *sag, 0));
    if (!study.examines_samples()) results.add(examination);
  }
  for (const Rule rule : {Rule::acceleration, Rule::track_defects}) {
    if (effect != Effect::acceleration) break;
    Check check = evaluator.of_peak(rule, peak.value, crossing);
    check.location = peak.location;
    results.checks.offer(check);
  }
  return peak;
}

void warn_of_lifting(const Study& study, const StudyResults& results, const Envelope& envelope,
                     Appraisal& appraisal) {
  std::int64_t lifting = 0;
  for (const EnvelopeCell& cell : envelope) lifting += cell.lifting;
  if (lifting == 0) return;
  const Governing& most = results.governing[Quantity::wheel_unloading];
  const Crossing worst = crossing_of(study, most.sample, most.worst);
  appraisal.warnings.push_back(fmt::format(
      "a wheel loses contact in {} crossing{}, such as {} at {:.4g} km/h (sample {})", lifting,
      lifting == 1 ? "" : "s", study.trains[worst.train].name, worst.speed_kmh, worst.sample));
}

void add_unsolved(const Study& study, const BridgeSample& mean, const StudyResults& results,
                  const Envelope& envelope, Appraisal& appraisal) {
  for (const EnvelopeCell& cell : envelope) appraisal.failed_crossings += cell.failed;
  const std::string_view solver =
      study.solver ? study.solver->routine.c_str() : "the direct method";
  const char* remedy = study.solver ? "; it set its status, or gave no finite peak, as when its "
                                      "arguments are not DOUBLE PRECISION"
                                    : "; try a shorter time_step_s, or more newton_iterations";
  const auto [between, short_of_modes] = results.unsolved;
  std::vector<Omission>& omissions = appraisal.scope.not_checked;
  if (appraisal.failed_crossings > 0) {
    const auto& [first, time] = results.first_failures.front();
    const std::int64_t others = appraisal.failed_crossings - 1;
    omissions.push_back(
        {"acceleration",
         fmt::format("{} did not converge for sample {} under {} at {:.4g} km/h, at {:.4g} s{}{}",
                     solver, first.sample, study.trains[first.train].name, first.speed_kmh, time,
                     others > 0 ? fmt::format(", nor in {} more", others) : "", remedy)});
  } else if (between > 0) {
    omissions.push_back(
        {"acceleration", fmt::format("{} did not converge at {} speeds between the study's{}",
                                     solver, between, remedy)});
  }
  if (appraisal.failed_crossings + between > 0) appraisal.checks.leave_open();
  if (short_of_modes == 0 || mean.short_of_modes) return;  // which the scope has already
  omissions.push_back(
      {"acceleration",
       fmt::format(
           "the imported modes end before the code's cut-off{}; export more, or set modes in "
           "[analysis] if the deck has no others below it",
           study.samples > 1 ? fmt::format(" in {} of the samples", short_of_modes) : "")});
}

/// Vehicles and stiffer ends can halve a peak, but a slip of units does far more.
void compare_user_solver(const Study& study, const Envelope& envelope, Appraisal& appraisal) {
  constexpr double min_share = 1.0 / 3;
  const auto compare = [&](Effect effect, Quantity plain) {
    double modal = 0;
    for (const EnvelopeCell& cell : envelope)
      modal = std::max<double>(modal, cell[plain].maximum());
    const double own = appraisal.extremes.at(effect).value;
    if (own >= min_share * modal || appraisal.failed_crossings > 0) return;
    omit(study,
         {std::string(plausibility_name),
          fmt::format("{} gives a largest {} of {:.3g}, where the modal method gives {:.3g}; check "
                      "its units, and that [bridge] describes the same deck",
                      study.solver->routine, definition_of(effect).column, own, modal)},
         appraisal.scope);
  };
  compare(Effect::acceleration, Quantity::plain_acceleration);
  compare(Effect::displacement, Quantity::plain_displacement);
}

/// Dashpots couple the modes, which one ratio for each mode cannot show in full. The margin covers
/// every shortfall that was found against a model with real dashpots (docs/verification.md).
void doubt_radiation(const Study& study, const BridgeSample& mean, Appraisal& appraisal) {
  constexpr double per_damping_ratio = 10, max_margin = 0.6;
  if (!study.layout.foundation.radiates) return;
  const double of_mean = per_damping_ratio * std::ranges::max(mean.model->extra_damping);
  const double margin = study.variables.empty() ? std::min(max_margin, of_mean) : max_margin;
  const Rule rule =
      is_waived(study, Rule::track_defects) ? Rule::acceleration : Rule::track_defects;
  if (is_waived(study, rule) || (1 + margin) * appraisal.checks.find(rule)->utilisation() <= 1)
    return;
  omit(study,
       {std::string(radiation_name),
        fmt::format("with the soil's dashpots, the true acceleration can be {:.0f} % higher, which "
                    "is over its limit; set radiation_damping = false, or confirm the peak with a "
                    "model that has real dashpots and then waive it",
                    100 * margin)},
       appraisal.scope);
}

/// A static effect of an imported model lacks the modes that were not saved. Its margin is twice
/// what the last half of them changed.
void doubt_convergence(const Study& study, const BridgeSample& mean, Appraisal& appraisal) {
  if (!mean.model->imported) return;
  for (const Rule rule : verdict_rules(study)) {
    const CheckDefinition& definition = definition_of(rule);
    const auto& unconverged = mean.model->imported->unconverged;
    const auto change =
        definition.effect ? unconverged.find(*definition.effect) : unconverged.end();
    const auto check = appraisal.checks.find(rule);
    if (change == unconverged.end() || !check || !check->passed() ||
        (1 + 2 * change->second) * check->utilisation() <= 1)
      continue;
    appraisal.scope.not_checked.push_back(
        {std::string(definition.name),
         fmt::format(
             "it is at {:.0f} % of its limit, but has converged only to {:.2g} %; save more "
             "modes, or static load cases of one axle along each track",
             100 * check->utilisation(), 100 * change->second)});
  }
}

}  // namespace

Appraisal conclude(const Study& study, ModalModelCache& deck, StudyResults& results,
                   const Envelope& envelope, const Reliability& reliability, Scope scope) {
  Appraisal appraisal;
  appraisal.scope = std::move(scope);
  const BridgeSample mean = deck.analyse(study.mean);
  appraisal.first_frequency_hz = mean.first_frequency() / two_pi;
  add_mirror_image(study, *mean.model, results.profiles);
  appraisal.beyond_lm71 = beyond_lm71(study, mean, results.profiles);

  EffectBounds bounds(study);
  const std::array peaks{examine_governing(study, deck, results.governing[Quantity::displacement],
                                           Effect::displacement, bounds, results),
                         examine_governing(study, deck, results.governing[Quantity::acceleration],
                                           Effect::acceleration, bounds, results)};
  appraisal.checks = results.checks;
  // Unless it counts, this is made for the mean bridge alone.
  if (const CheckEvaluator evaluator(study, mean); evaluator.can_make(Rule::comfort_deflection) &&
                                                   !results.checks.find(Rule::comfort_deflection))
    appraisal.checks.offer(evaluator.of_deck(Rule::comfort_deflection));
  appraisal.extremes = results.extremes;
  for (const Extreme& peak : peaks) appraisal.extremes[peak.effect] = peak;
  appraisal.exceeding = results.exceeding;
  appraisal.samples_passing_kmh = results.passing_speed(study);

  warn_of_lifting(study, results, envelope, appraisal);
  add_unsolved(study, mean, results, envelope, appraisal);
  doubt_convergence(study, mean, appraisal);
  if (study.solver) compare_user_solver(study, envelope, appraisal);
  doubt_radiation(study, mean, appraisal);
  decide(study, reliability, appraisal);
  return appraisal;
}

}  // namespace viaduct::bridge
