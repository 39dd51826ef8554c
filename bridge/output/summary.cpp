// The summary.json of a bridge or a line.
#include "bridge/output/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "bridge/output/bridge_inputs.hpp"
#include "bridge/output/reliability_json.hpp"
#include "bridge/output/scope_words.hpp"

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

Json checks_json(const Study& study, const Checks& checks) {
  Json all = Json::array();
  for (const Check& check : checks.all()) {
    const CheckDefinition& rule = definition_of(check.rule);
    all.push_back({{"name", rule.name},
                   {"value", as_written(check.value)},
                   {"limit", check.limit},
                   {"unit", rule.unit},
                   {"utilisation", as_written(check.utilisation())},
                   {"passed", check.passed()},
                   {"required", rule.required},
                   {"waived", is_waived(study, check.rule)},
                   {"clause", rule.clause}});
    all.back().update(occasion_json(study, check.crossing, check.location));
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

void add_comparison(const Study& study, const BridgeOutcome& outcome, Json& summary) {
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

}  // namespace

std::string summary_json(const BridgeCase& input, const BridgeOutcome& outcome) {
  const Study& study = input.study;
  const Appraisal& appraisal = outcome.appraisal;
  const Extreme& governing = appraisal.extremes.at(Effect::acceleration);
  Json effects;
  for (const auto& [effect, most] : appraisal.extremes) {
    Json& json = effects[std::string(bridge::definition_of(effect).column)];
    json["max"] = as_written(most.value);
    json.update(occasion_json(study, most.crossing, most.location));
  }
  Json history = occasion_json(study, outcome.history.crossing, {});
  for (const Signal& signal : outcome.history.signals) {
    history["x_m"][std::string(bridge::definition_of(signal.effect).column)] =
        as_written(signal.location.x);
  }
  const CodeFactors code = code_factors(study, input.mean_bridge);
  const auto peak = [&](Effect effect) {
    return appraisal.failed_crossings == study.crossings()
               ? Json()
               : Json(as_written(appraisal.extremes.at(effect).value));
  };
  Json summary = bridge_run_json("bridge", outcome.run);
  summary.update({{"crossings", study.crossings()},
                  {"refined_crossings", outcome.results.refined_crossings},
                  {"screened", study.envelope_samples.has_value()},
                  {"envelope_samples", study.samples_in_envelope()},
                  {"failed_crossings", appraisal.failed_crossings},
                  {"failures", failures_json(study, outcome.results)}});
  summary.update(verdict_json(study, appraisal));
  summary.update({{"warnings", appraisal.warnings},
                  {"max_displacement_m", peak(Effect::displacement)},
                  {"max_acceleration_ms2", peak(Effect::acceleration)},
                  {"governing", occasion_json(study, governing.crossing, governing.location)},
                  {"checks", checks_json(study, appraisal.checks)},
                  {"exceedance", exceedance_json(study, outcome.reliability)},
                  {"reliability", reliability_json(input, outcome.reliability)},
                  {"effects", effects},
                  {"factors",
                   {{"first_frequency_hz", as_written(appraisal.first_frequency_hz)},
                    {"lm71", code.lm71},
                    {"track_defects", code.track_defects},
                    {"additional_damping_percent", code.additional_damping_percent}}},
                  {"history", history}});
  if (study.has_plain_peaks()) add_comparison(study, outcome, summary);
  summary["inputs"] = inputs_json(input);
  summary["ranks"] = ranks_json(outcome.run);
  return text_of(summary) + "\n";
}

std::string summary_json(const LineCase& input, const LineOutcome& outcome) {
  Json summary = bridge_run_json("line", outcome.run);
  summary.update({{"crossings", outcome.crossings()},
                  {"bridges", outcome.ranking.size()},
                  {"failing_bridges", outcome.count(Verdict::fails)},
                  {"incomplete_bridges", outcome.count(Verdict::incomplete)}});
  summary.update(verdict_json(outcome));
  summary["warnings"] = input.warnings;
  for (const Effect effect : {Effect::displacement, Effect::acceleration}) {
    double most = 0;
    for (const auto& ranked : outcome.ranking)
      most = std::max(most, ranked.appraisal.extremes.at(effect).value);
    summary[fmt::format("max_{}", bridge::definition_of(effect).column)] = as_written(most);
  }
  for (const auto& file : input.files) summary["inputs"]["files"].push_back(file.string());
  summary["inputs"].update({{"text", input.text}, {"changes", input.changes}});
  summary["ranks"] = ranks_json(outcome.run);
  return text_of(summary) + "\n";
}

}  // namespace viaduct::bridge
