// The summary.json of a bridge.
#include "bridge/output/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "bridge/output/bridge_inputs.hpp"
#include "bridge/output/calibration.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/reliability_json.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

Json occasion_json(const Study& study, const Crossing& crossing,
                   const std::optional<Location>& location) {
  Json json{{"sample", crossing.sample == mean_sample ? Json("mean") : Json(crossing.sample)}};
  if (crossing.speed_kmh > 0) {
    json.update({{"train", study.trains[crossing.train].name}, {"speed_kmh", crossing.speed_kmh}});
  }
  if (!location || !location->is_known()) return json;
  json["x_m"] = as_written(location->x);
  if (study.twists()) json["offset_m"] = as_written(location->offset);
  return json;
}

/// The same with its scenario, if the case has any.
template <class Found>
Json occasion_json(const BridgeOutcome& outcome, const Found& found) {
  const ScenarioOutcome& scenario = outcome.scenarios[found.scenario];
  Json json = occasion_json(scenario.study(), found.crossing, found.location);
  if (outcome.has_scenarios()) json["scenario"] = scenario.name();
  return json;
}

Json scenarios_json(const BridgeOutcome& outcome) {
  Json all = Json::array();
  for (const ScenarioOutcome& scenario : outcome.scenarios) {
    const Appraisal& own = scenario.appraisal;
    all.push_back(
        {{"name", scenario.name()},
         {"verdict", name_of(own.verdict, verdict_names)},
         {"first_frequency_hz", as_written(own.first_frequency_hz)},
         {"max_acceleration_ms2", as_written(own.extremes.at(Effect::acceleration).value)},
         {"max_displacement_m", as_written(own.extremes.at(Effect::displacement).value)},
         {"permitted_line_speed_kmh", or_null(permitted_line_speed(own.passing_kmh))}});
  }
  return all;
}

Json convergence_json(std::span<const ConvergenceRun> runs) {
  Json all = Json::array();
  for (const ConvergenceRun& run : runs) {
    all.push_back({{"change", run.change},
                   {"elements", run.elements},
                   {"modes", run.modes},
                   {"time_step_s", as_written(run.time_step)},
                   {"first_frequency_hz", as_written(run.first_hz)},
                   {"max_acceleration_ms2", as_written(run.acceleration)},
                   {"max_displacement_m", as_written(run.displacement)}});
  }
  return all;
}

Json checks_json(const BridgeOutcome& outcome) {
  const Study& study = outcome.as_given().study();
  Json all = Json::array();
  for (const Check& check : outcome.appraisal.checks.all()) {
    const CheckDefinition& rule = definition_of(check.rule);
    all.push_back({{"name", rule.name},
                   {"value", as_written(check.value)},
                   {"limit", check.limit},
                   {"unit", rule.unit},
                   {"utilisation", as_written(check.utilisation())},
                   {"passed", check.passed()},
                   {"required", is_required(study, check.rule)},
                   {"waived", is_waived(study, check.rule)},
                   {"clause", clause_in(study.limits.edition, rule.clause)},
                   {"formula", formula_text(check)}});
    all.back().update(occasion_json(outcome, check));
  }
  return all;
}

Json failures_json(const Study& study, const StudyResults& results) {
  Json all = Json::array();
  for (const auto& [crossing, time] : results.first_failures) {
    all.emplace_back(occasion_json(study, crossing, {}))["time_s"] = as_written(time);
  }
  return all;
}

void add_comparison(const Study& study, const StudyOutcome& outcome, Json& summary) {
  for (const QuantityDefinition& row : detailed_quantities) {
    if (!row.is_in(study) || row.given_by == GivenBy::moving_load_model) continue;
    const float largest = outcome.results.governing[row.quantity].worst.value;
    summary[fmt::format("max_{}", row.column)] = largest >= 0 ? Json(as_written(largest)) : Json();
  }
  const MovingLoadPeaks plain = plain_peaks(outcome.envelope);
  summary["plain"] = {
      {"max_displacement_m", as_written(plain.displacement)},
      {"max_acceleration_ms2", as_written(plain.acceleration)},
      {"exceedance_probability", static_cast<double>(outcome.results.plainly_exceeding) /
                                     static_cast<double>(study.samples)}};
}

}  // namespace

Json bridge_run_json(std::string_view kind, const RunFacts& run) {
  Json keys = run_json(kind, run);
  keys.update({{"sweep_on", run.sweep_on_servers ? "servers" : "workers"},
               {"offload_threshold", or_null(run.offload_threshold)},
               {"offloaded_factorisations", run.offloaded_factorisations},
               {"handed_back", run.handed_back},
               {"resumed_crossings", run.resumed_crossings},
               {"checkpoints", run.checkpoints}});
  return keys;
}

std::string summary_json(const BridgeOutcome& outcome) {
  const ScenarioOutcome& given = outcome.as_given();
  const ScenarioOutcome& deciding = outcome.governing();
  const ScenarioOutcome& shaken = outcome.most_shaken();
  const BridgeCase& input = *given.input;
  const Study& study = input.study;
  const Appraisal& appraisal = outcome.appraisal;
  Json effects;
  for (const auto& [effect, most] : appraisal.extremes) {
    Json& json = effects[std::string(bridge::definition_of(effect).column)];
    json["max"] = as_written(most.value);
    json.update(occasion_json(outcome, most));
  }
  Json history = occasion_json(study, given.history.crossing, {});
  for (const Signal& signal : given.history.signals) {
    history["x_m"][std::string(bridge::definition_of(signal.effect).column)] =
        as_written(signal.location.x);
  }
  const CodeFactors code = code_factors(study, input.mean_bridge);
  const auto peak = [&](Effect effect) {
    return shaken.appraisal.failed_crossings == shaken.study().crossings()
               ? Json()
               : Json(as_written(appraisal.extremes.at(effect).value));
  };
  Json summary = bridge_run_json("bridge", outcome.run);
  summary.update({{"crossings", study.crossings()},
                  {"refined_crossings", given.results.refined_crossings},
                  {"screened", study.envelope_samples.has_value()},
                  {"envelope_samples", study.samples_in_envelope()},
                  {"failed_crossings", appraisal.failed_crossings},
                  {"failures", failures_json(study, given.results)}});
  summary.update(verdict_json(study, appraisal));
  summary.update(
      {{"warnings", appraisal.warnings},
       {"max_displacement_m", peak(Effect::displacement)},
       {"max_acceleration_ms2", peak(Effect::acceleration)},
       {"governing", occasion_json(outcome, appraisal.extremes.at(Effect::acceleration))},
       {"checks", checks_json(outcome)},
       {"exceedance", exceedance_json(deciding.study(), deciding.reliability)},
       {"reliability", reliability_json(*deciding.input, deciding.reliability)},
       {"effects", effects},
       {"factors",
        {{"first_frequency_hz", as_written(appraisal.first_frequency_hz)},
         {"lm71", code.lm71},
         {"track_defects", code.track_defects},
         {"additional_damping_percent", code.additional_damping_percent}}},
       {"history", history}});
  if (shaken.study().has_plain_peaks()) add_comparison(shaken.study(), shaken, summary);
  if (outcome.has_scenarios())
    summary.update(
        {{"governing_scenario", deciding.name()}, {"scenarios", scenarios_json(outcome)}});
  summary.update(fatigue_json(outcome));
  if (input.measured) summary["calibration"] = calibration_json(outcome);
  const auto [needs_analysis, reason] = advice_on(input);
  summary["dynamic_analysis"] = {{"needed", needs_analysis}, {"reason", reason}};
  summary["convergence"] = convergence_json(outcome.convergence);
  summary["inputs"] = inputs_json(input);
  summary["ranks"] = ranks_json(outcome.run);
  return text_of(summary) + "\n";
}

}  // namespace viaduct::bridge
