// summary.json.
#include "reports/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "reports/matrix_report.hpp"
#include "reports/reliability_json.hpp"
#include "reports/summary_parts.hpp"
#include "simulation/direct_solver.hpp"

namespace viaduct {
namespace {

/// The double that reads as this value does in the tables.
double as_written(double value) { return std::stod(fmt::format("{}", static_cast<float>(value))); }

Json parameter_json(const Study& study, Parameter parameter) {
  const auto variable = std::ranges::find(study.variables, parameter, &Variable::parameter);
  const double mean = *study.mean[parameter];
  if (variable == study.variables.end()) return mean == rigid ? Json("rigid") : Json(mean);
  if (!variable->distribution) return {{"distribution", "file"}, {"mean", mean}};
  const Distribution& given = *variable->distribution;
  Json json{{"distribution", name_of(given.kind, distribution_names)}};
  if (given.has_moments()) json.update({{"mean", given.mean}, {"sd", given.sd}});
  if (std::isfinite(given.low)) json["low"] = given.low;
  if (given.kind == Distribution::Kind::triangular) json["mode"] = given.mode;
  if (std::isfinite(given.high)) json["high"] = given.high;
  return json;
}

void add_properties(const Study& study, Json& inputs) {
  for (const auto& [parameter, mean] : study.mean.all()) {
    const PropertyKey& key = key_of(parameter.property);
    if (parameter.property == Property::solver_parameter) {
      inputs["solver"]["parameters"][study.name_of(parameter)] = parameter_json(study, parameter);
      continue;
    }
    std::string pointer = parameter.segment > 0 ? fmt::format("/bridge/segments/{}/{}",
                                                              parameter.segment - 1, key.name)
                                                : fmt::format("/{}/{}", key.table, key.name);
    if (key.per == Per::part)
      pointer = fmt::format("/{}/{}/{}", key.table, parameter.item - 1, key.name);
    std::ranges::replace(pointer, '.', '/');
    Json& place = inputs[Json::json_pointer(pointer)];
    if (key.per == Per::part || (parameter.item == 0 && parameter.property != Property::span)) {
      place = parameter_json(study, parameter);
      continue;
    }
    // A file of samples may give one item of a list whose others have the common value.
    if (!place.is_array())
      place = Json(place.is_null() ? 0 : list_size(study.layout, parameter.property), place);
    place[std::max(parameter.item, 1) - 1] = parameter_json(study, parameter);
  }
}

Json deck_json(const BridgeCase& input) {
  const Layout& layout = input.study.layout;
  Json deck{{"model", name_of(layout.model, model_names)}, {"spans_m", nullptr}};
  if (input.type) deck["type"] = name_of(*input.type, deck_type_names);
  if (layout.section) deck["section"]["shape"] = name_of(*layout.section, section_shape_names);
  if (layout.portal) {
    deck["portal"] = {{"feet", name_of(layout.portal->feet, feet_names)},
                      {"sway", layout.portal->sway}};
  }
  for (const auto [from, to] : layout.segments)
    deck["segments"].push_back({{"from_m", from}, {"to_m", to}});
  if (const auto& files = input.imported) {
    const bool of_modes = layout.model == Model::modes;
    if (of_modes) deck["frequencies"] = files->frequencies.string();
    if (!of_modes)
      deck.update({{"stiffness", files->stiffness.string()}, {"mass", files->mass.string()}});
    for (const auto& file : files->tracks)
      deck[of_modes ? "shapes" : "track"].push_back(file.string());
  }
  return deck;
}

void add_attachments(const Study& study, Json& bridge) {
  for (const Attachment& part : study.attachments) {
    Json& json = bridge[part.is_bearing() ? "bearings" : "dampers"][part.part - 1];
    json["type"] = name_of(part.kind, attachment_names);
    if (part.is_bearing()) {
      json["supports"].push_back(part.support);
    } else {
      json["x_m"] = part.x;
      if (study.twists()) json["offset_m"] = part.offset;
    }
    if (part.lever) json["lever_m"] = *part.lever;
  }
}

void add_vehicles(const BridgeCase& input, Json& inputs) {
  const Study& study = input.study;
  for (const Train& train : study.trains) {
    for (const Vehicle& vehicle : train.vehicles) {
      Json& json = inputs["vehicles"][vehicle.part - 1];
      json["train"] = train.name;
      json["positions_m"].push_back(vehicle.position);
      if (vehicle.coaches == 0) continue;
      json.update({{"coaches", vehicle.coaches},
                   {"bogie_centres_m", vehicle.bogie_centres},
                   {"wheelbase_m", vehicle.wheelbase}});
    }
  }
  if (const auto& drawn = study.way.irregularity) {
    inputs["track"] = {{"irregularity", name_of(drawn->spectrum, spectrum_names)},
                       {"wavelengths_m", {drawn->shortest, drawn->longest}}};
  }
  if (input.profile_file) inputs["track"]["profile"] = input.profile_file->string();
}

Json inputs_json(const BridgeCase& input) {
  const Study& study = input.study;
  const Analysis& analysis = study.analysis;
  const ModalModel& model = *input.mean_bridge.model;
  Json inputs{{"case", input.files.front().string()}, {"bridge", deck_json(input)}};
  for (const Train& train : study.trains) inputs["traffic"]["trains"].push_back(train.name);
  inputs["traffic"].update({{"speeds_kmh", study.speeds_kmh},
                            {"line_speed_kmh", or_null(input.line_speed_kmh)},
                            {"load_factor", 1.0},
                            {"speed_factor", 1.0},
                            {"sleeper_spacing_m", or_null(input.sleeper_spacing)},
                            {"both_directions", study.both_directions},
                            {"maintenance", name_of(study.maintenance, maintenance_names)}});
  add_attachments(study, inputs["bridge"]);
  add_vehicles(input, inputs);
  if (study.solver)
    inputs["solver"] = {{"library", study.solver->library}, {"routine", study.solver->routine}};
  std::vector<double> points;
  for (const Spot& spot : model.points.spots) {
    if (spot.offset == model.points.spots.front().offset) points.push_back(spot.x);
  }
  inputs["analysis"] = {{"method", name_of(analysis.method, method_names)},
                        {"modes", model.modes()},
                        {"elements", model.elements},
                        {"degrees_of_freedom", model.unknowns},
                        {"points_m", points},
                        {"offsets_m", analysis.offsets.empty() ? input.mean_bridge.structure->tracks
                                                               : analysis.offsets},
                        {"refine_speeds", analysis.refine_speeds},
                        {"additional_damping", analysis.additional_damping},
                        {"track_defects", analysis.track_defects}};
  if (analysis.time_step) inputs["analysis"]["time_step_s"] = *analysis.time_step;
  if (analysis.method == Method::direct) {
    inputs["analysis"].update({{"time_step_s", direct_time_step(study, input.mean_bridge)},
                               {"newton_iterations", analysis.newton_iterations}});
  }
  add_inquiry(input, inputs);
  const Limits& limits = study.limits;
  inputs["limits"] = {
      {"acceleration_ms2", limits.acceleration},
      {"span_over_deflection", limits.span_over_deflection},
      {"twist_mm", limits.twist ? Json(1000 * *limits.twist) : Json()},
      {"determinant_length_m", code_factors(study, input.mean_bridge).determinant_length},
      {"lm71_alpha", limits.lm71_factor}};
  if (study.has_vehicles())
    inputs["limits"].update(
        {{"comfort_ms2", limits.comfort}, {"wheel_unloading", limits.wheel_unloading}});
  add_properties(study, inputs);
  inputs["output"] = {{"crossings", input.rows.crossings},
                      {"samples", input.rows.samples},
                      {"effects", name_of(analysis.examined, examined_names)}};
  return inputs;
}

Json occasion_json(const Study& study, const Crossing& crossing, const std::optional<Spot>& spot) {
  Json json{{"sample", crossing.sample == mean_sample ? Json("mean") : Json(crossing.sample)}};
  if (crossing.speed_kmh > 0) {
    json.update({{"train", study.trains[crossing.train].name}, {"speed_kmh", crossing.speed_kmh}});
  }
  if (!spot || !spot->is_known()) return json;
  json["x_m"] = as_written(spot->x);
  if (study.twists()) json["offset_m"] = as_written(spot->offset);
  return json;
}

Json checks_json(const Study& study, const Checks& checks) {
  Json all = Json::array();
  for (const Check& check : checks.all()) {
    const RuleName& rule = viaduct::name_of(check.rule);
    all.push_back({{"name", rule.name},
                   {"value", as_written(check.value)},
                   {"limit", check.limit},
                   {"unit", rule.unit},
                   {"utilisation", as_written(check.utilisation())},
                   {"passed", check.passed()},
                   {"required", rule.required},
                   {"clause", rule.clause}});
    all.back().update(occasion_json(study, check.crossing, check.spot));
  }
  return all;
}

Json failures_json(const Study& study, const Findings& findings) {
  Json all = Json::array();
  for (const auto& [crossing, time] : findings.first_failures) {
    all.emplace_back(occasion_json(study, crossing, {}))["time_s"] = as_written(time);
  }
  return all;
}

void add_comparison(const Study& study, const BridgeOutcome& outcome, Json& summary) {
  if (const auto comfort = outcome.appraisal.checks.find(Rule::comfort)) {
    summary["max_vehicle_acceleration_ms2"] = as_written(comfort->value);
    summary["max_wheel_unloading"] =
        as_written(outcome.appraisal.checks.find(Rule::wheel_unloading)->value);
  }
  const Plain plain = plain_peaks(outcome.envelope);
  summary["plain"] = {
      {"max_displacement_m", as_written(plain.displacement)},
      {"max_acceleration_ms2", as_written(plain.acceleration)},
      {"exceedance_probability", static_cast<double>(outcome.findings.plainly_exceeding) /
                                     static_cast<double>(study.samples)}};
}

Json bridge_run_json(const RunFacts& run) {
  Json keys = run_json("bridge", run);
  keys.update({{"sweep_on", run.sweep_on_servers ? "servers" : "workers"},
               {"offload_threshold", or_null(run.offload_threshold)},
               {"offloaded_factorisations", run.offloaded_factorisations},
               {"handed_back", run.handed_back},
               {"resumed_crossings", run.resumed_crossings},
               {"checkpoints", run.checkpoints}});
  return keys;
}

/// A long list of numbers is told by its ends.
std::string plain(const Json& value) {
  constexpr std::size_t most_numbers = 12;
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (!value.is_structured()) return text_of(value);
  if (value.size() > most_numbers && value.is_array() && value.front().is_number()) {
    return fmt::format("{} values from {} to {}", value.size(), plain(value.front()),
                       plain(value.back()));
  }
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    const bool named = value.is_object() && item.key() != "distribution";
    parts.push_back(named ? item.key() + " " + plain(item.value()) : plain(item.value()));
  }
  return fmt::to_string(
      fmt::join(parts, std::ranges::any_of(value, &Json::is_object) ? "; " : ", "));
}

}  // namespace

std::string summary_json(const BridgeCase& input, const BridgeOutcome& outcome) {
  const Study& study = input.study;
  const Appraisal& appraisal = outcome.appraisal;
  const Extreme& governing = appraisal.extremes.at(Effect::acceleration);
  Json effects;
  for (const auto& [effect, most] : appraisal.extremes) {
    Json& json = effects[std::string(viaduct::name_of(effect).column)];
    json["max"] = as_written(most.value);
    json.update(occasion_json(study, most.crossing, most.spot));
  }
  Json history = occasion_json(study, outcome.history.crossing, {});
  for (const Signal& signal : outcome.history.signals) {
    history["x_m"][std::string(viaduct::name_of(signal.effect).column)] = as_written(signal.spot.x);
  }
  const CodeFactors code = code_factors(study, input.mean_bridge);
  const auto peak = [&](Effect effect) {
    return appraisal.failed_crossings == study.crossings()
               ? Json()
               : Json(as_written(appraisal.extremes.at(effect).value));
  };
  Json summary = bridge_run_json(outcome.run);
  summary.update({{"crossings", study.crossings()},
                  {"refined_crossings", outcome.findings.refined_crossings},
                  {"failed_crossings", appraisal.failed_crossings},
                  {"failures", failures_json(study, outcome.findings)},
                  {"passed", outcome.passed(study)},
                  {"highest_passing_speed_kmh", or_null(appraisal.passing_kmh)},
                  {"warnings", appraisal.warnings},
                  {"max_displacement_m", peak(Effect::displacement)},
                  {"max_acceleration_ms2", peak(Effect::acceleration)},
                  {"governing", occasion_json(study, governing.crossing, governing.spot)},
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
  Json summary = bridge_run_json(outcome.run);
  summary.update({{"crossings", outcome.crossings()},
                  {"bridges", outcome.ranking.size()},
                  {"failing_bridges", outcome.failing()},
                  {"passed", outcome.failing() == 0},
                  {"highest_passing_speed_kmh", or_null(outcome.passing_kmh())},
                  {"warnings", input.warnings}});
  for (const Effect effect : {Effect::displacement, Effect::acceleration}) {
    double most = 0;
    for (const auto& ranked : outcome.ranking)
      most = std::max(most, ranked.appraisal.extremes.at(effect).value);
    summary[fmt::format("max_{}", viaduct::name_of(effect).column)] = as_written(most);
  }
  for (const auto& file : input.files) summary["inputs"]["files"].push_back(file.string());
  summary["inputs"].update({{"text", input.text}, {"changes", input.changes}});
  summary["ranks"] = ranks_json(outcome.run);
  return text_of(summary) + "\n";
}

std::string summary_json(const MatrixCase& input, const MatrixOutcome& outcome) {
  const OnceAnswer& answer = outcome.answer;
  const Command& command = input.command;
  const auto shape_json = [](const Shape& shape) {
    return Json::array({shape.rows, shape.columns});
  };
  Json summary = run_json("matrix", outcome.run);
  summary.update(
      {{"operation", input.operation},
       {"precision", precision_name(input.operands[0].shape.precision)},
       {"device", outcome.own_device ? outcome.own_device->kind : outcome.run.servers[0].device},
       {"streamed", answer.streamed},
       {"transport", answer.transport.empty() ? Json() : Json(answer.transport)},
       {"products", answer.products}});
  summary.update(input.shape.empty() ? Json{{"value", answer.value}}
                                     : Json{{"shape", shape_json(input.shape)}});
  Json inputs{{"operation", input.operation}};
  for (std::size_t i = 0; i < input.operands.size(); ++i)
    inputs[i == 0 ? "a" : "b"] = input.files[i + 1].string();
  if (command.operation == Operation::function) {
    summary.update({{"degree", answer.degree}, {"halvings", answer.halvings}});
    inputs["series"] = name_of(command.series, series_names);
  }
  if (command.operation == Operation::polynomial) inputs["coefficients"] = command.numbers;
  if (command.operation == Operation::solve || command.operation == Operation::inverse)
    inputs["form"] = name_of(command.form, form_names);
  summary.update(
      {{"warnings", input.warnings}, {"inputs", inputs}, {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

bool holds_results_of(const std::filesystem::path& folder, const RunFacts& run) {
  const Json summary = Json::parse(std::ifstream(folder / "summary.json"), nullptr, false);
  const auto says = [&](const char* key, std::string_view value) {
    return summary.contains(key) && summary[key] == value;
  };
  return says("fingerprint", run.fingerprint) && says("version", run.version);
}

std::vector<std::pair<std::string, std::string>> resolved_inputs(const BridgeCase& input) {
  std::vector<std::pair<std::string, std::string>> rows;
  const auto add = [&](const auto& self, const std::string& name, const Json& value) -> void {
    if (name == "bridge.segments" || name == "bridge.bearings" || name == "bridge.dampers" ||
        name == "vehicles") {
      for (int i = 0; const Json& segment : value)
        rows.emplace_back(fmt::format("{} {}", name, ++i), plain(segment));
    } else if (value.is_object() && !value.contains("distribution")) {
      for (const auto& item : value.items())
        self(self, (name.empty() ? "" : name + ".") + item.key(), item.value());
    } else if (!value.is_null()) {
      rows.emplace_back(name, plain(value));
    }
  };
  add(add, "", inputs_json(input));
  return rows;
}

}  // namespace viaduct
