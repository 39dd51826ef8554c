// A bridge's reliability as JSON.
#include "bridge/output/reliability_json.hpp"

#include "bridge/checks/definitions.hpp"
#include "bridge/output/calibration.hpp"
#include "bridge/output/reliability.hpp"

namespace viaduct::bridge {
namespace {

Json design_point_json(const Study& study, const DesignPoint& point) {
  Json json{{"reliability_index", point.index}, {"probability", normal_cdf(-point.index)}};
  const std::vector<double> values = values_at(study, point);
  for (auto value = values.begin(); const std::string& name : study.variable_names())
    json["inputs"][name] = *value++;
  return json;
}

Json bar_of(double x, const Estimate& estimate) {
  const Exceedance own = estimate.interval();
  return {x, own.probability, own.low, own.high};
}

}  // namespace

Json exceedance_json(const Study& study, const Reliability& found) {
  const auto [probability, low, high, index] = exceedance_of(study, found);
  return {{"probability", probability},
          {"low", low},
          {"high", high},
          {"reliability_index", or_null(index)},
          {"evaluations", found.evaluations}};
}

Json reliability_json(const BridgeCase& input, const Reliability& found) {
  const Study& study = input.study;
  Json json{{"trials", found.trials}, {"method", name_of(found.failures.scheme, scheme_names)}};
  if (study.reliability_options.target_index) {
    json["target_met"] = study.reliability_options.is_met_by(found.failures.fragility.back());
    json["highest_speed_kmh"] = or_null(found.target_kmh(study));
  }
  for (const SubsetLevel& level : found.failures.levels)
    json["levels"].push_back(
        {{"probability", level.probability}, {"acceptance", level.acceptance}});
  for (const DesignPoint& point : found.failures.design_points)
    json["design_points"].push_back(design_point_json(study, point));
  if (const auto& record = found.failures.surrogate) {
    json["surrogate"] = {{"training_samples", record->training_samples},
                         {"unseen_samples", record->unseen_samples},
                         {"error", record->unseen_samples > 0 ? Json(record->error()) : Json()}};
  }
  if (const auto& model = found.surrogate_model) {
    json["surrogate_model"] = {{"output", model->coding.targets.front().name},
                               {"training_samples", model->training_samples},
                               {"unseen_samples", model->unseen_samples},
                               {"error", model->error},
                               {"largest_error", model->largest_error}};
  }
  for (const RemedySearch& search : found.remedies) {
    json["least_added_percent"][std::string(name_of(search.remedy, remedy_names))] =
        or_null(search.min_percent);
  }
  if (input.measured) json["updated"] = updated_json(*input.measured->calibration);
  return json;
}

void add_reliability_inputs(const BridgeCase& input, Json& inputs) {
  const Study& study = input.study;
  const ReliabilityOptions& reliability_options = study.reliability_options;
  Json sampling{{"method", name_of(reliability_options.scheme, scheme_names)},
                {"samples", reliability_options.samples},
                {"seed", study.seed}};
  if (input.given_samples) sampling["file"] = input.given_samples->file.string();
  if (reliability_options.precision)
    sampling.update({{"precision", *reliability_options.precision},
                     {"max_samples", reliability_options.max_samples}});
  for (const auto& [names, coefficient] : input.correlations)
    sampling["correlations"].push_back({{"between", names}, {"coefficient", coefficient}});
  inputs["sampling"] = sampling;
  if (input.measured) inputs["measured"] = measured_json(*input.measured);
  if (!study.is_random()) return;
  Json asked;
  for (const Rule rule : study.limit_state) asked["check"].push_back(definition_of(rule).name);
  if (reliability_options.target_index) asked["target_index"] = *reliability_options.target_index;
  if (reliability_options.sensitivity_samples > 0)
    asked["sensitivity_samples"] = reliability_options.sensitivity_samples;
  for (const Remedy remedy : reliability_options.remedies)
    asked["remedies"].push_back(name_of(remedy, remedy_names));
  inputs["reliability"] = asked;
}

Json reliability_charts(const Study& study, const Reliability& found) {
  Json charts{{"target", study.reliability_options.target_index
                             ? Json(study.reliability_options.target())
                             : Json()}};
  for (auto speed = study.speeds_kmh.begin(); const Estimate& estimate : found.failures.fragility)
    charts["fragility"].push_back(bar_of(*speed++, estimate));
  for (const SubsetLevel& level : found.failures.levels) {
    if (!level.tail.empty()) charts["levels"].push_back(level.tail);
  }
  for (const Influence& influence : found.influences) {
    const auto& [inputs, first, total] = influence;
    charts["influences"].push_back({{"name", influence_name(study, influence)},
                                    {"first", {first.value, first.low, first.high}},
                                    {"total", {total.value, total.low, total.high}}});
  }
  for (const RemedySearch& search : found.remedies) {
    Json json{{"name", name_of(search.remedy, remedy_names)},
              {"least", or_null(search.min_percent)}};
    for (const auto& [percent, estimate] : search.tried)
      json["tried"].push_back(bar_of(percent, estimate));
    charts["remedies"].push_back(json);
  }
  if (const auto& record = found.failures.surrogate) {
    for (const auto [predicted, simulated] : record->comparisons)
      charts["surrogate"].push_back({{"x", simulated}, {"y", predicted}});
  }
  return charts;
}

}  // namespace viaduct::bridge
