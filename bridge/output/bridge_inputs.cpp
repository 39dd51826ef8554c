// A bridge's case with its defaults filled in.
#include "bridge/output/bridge_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/input/case_keys.hpp"
#include "bridge/output/reliability_json.hpp"
#include "bridge/solvers/direct_solver.hpp"

namespace viaduct::bridge {
namespace {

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

/// The keys of a table that set a field, and have a value.
void add_settings(const BridgeCase& input, std::string_view table, Json& json) {
  for (const CaseKey& key : case_keys()) {
    if (key.table != table || !key.get) continue;
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (!std::is_same_v<T, std::monostate>) json[std::string(key.name)] = value;
        },
        key.get(input));
  }
}

// A section modulus is given with any stress factor in it.
Json fatigue_inputs(const BridgeCase& input) {
  const Fatigue& fatigue = input.study.fatigue;
  Json json;
  add_settings(input, "fatigue", json);
  if (input.study.layout.tracks == 1) json.erase("meeting_percent");
  if (input.study.variables.empty()) json.erase("samples");
  for (const FatigueDetail& detail : fatigue.details) {
    Json& own = json["details"].emplace_back(Json{{"name", detail.name}});
    if (!detail.output_from_end)
      own.update({{"x_m", detail.x}, {"section_modulus_m3", as_written(1e-6 / detail.to_mpa)}});
    for (const auto [cycles, range] : detail.curve.points)
      own["curve"].push_back({cycles, as_written(range)});
    own.update({{"cut_off", detail.curve.has_cut_off}, {"partial_factor", detail.partial_factor}});
  }
  for (const Service& service : fatigue.traffic) {
    Json& own = json["traffic"].emplace_back(Json{{"train", service.train.name},
                                                  {"speed_kmh", service.speed_kmh},
                                                  {"per_day", service.per_day}});
    if (std::isfinite(service.from_year)) own["from_year"] = std::lround(service.from_year);
    if (std::isfinite(service.to_year)) own["to_year"] = std::lround(service.to_year);
    if (service.track) own["track"] = *service.track + 1;
  }
  return json;
}

Json deck_json(const BridgeCase& input) {
  const Layout& layout = input.study.layout;
  Json deck{{"model", nullptr}, {"spans_m", nullptr}};
  add_settings(input, "bridge", deck);
  if (layout.section) deck["section"]["shape"] = name_of(*layout.section, section_shape_names);
  if (layout.portal) {
    deck["portal"] = {{"feet", name_of(layout.portal->feet, feet_names)},
                      {"sway", layout.portal->sway}};
  }
  for (const auto [from, to] : layout.segments)
    deck["segments"].push_back({{"from_m", from}, {"to_m", to}});
  for (const auto [x, is_joint] : layout.articulations)
    deck[is_joint ? "joints_m" : "hinges_m"].push_back(x);
  for (const auto [x, offset] : layout.masses)
    deck["masses"].push_back({{"x_m", x}, {"offset_m", offset}});
  if (const auto& [supports, radiates] = layout.foundation; !supports.empty())
    deck["footings"] = {{"supports", supports}, {"radiation_damping", radiates}};
  if (input.imported) deck.update(input.imported->inputs());
  return deck;
}

void add_attachments(const Study& study, Json& bridge) {
  for (const BearingOrDamper& part : study.attachments) {
    Json& json = bridge[part.is_bearing() ? "bearings" : "dampers"][part.part - 1];
    json["type"] = name_of(part.kind, attachment_names);
    if (part.is_bearing()) {
      json["supports"].push_back(part.support);
    } else {
      json["x_m"] = part.x;
      if (study.twists())
        json["offset_m"] = part.y(study.mean[{Property::track_offset, 1}].value_or(0));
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

/// Its single numbers and random entries come with the other properties.
Json solver_json(const UserSolver& solver) {
  Json json{{"library", solver.library}, {"routine", solver.routine}};
  for (const auto& [name, data] : solver.data) {
    Json& own = json["parameters"][name];
    if (!data->origin.empty()) own["file"] = data->origin;
    if (!data->bytes) own["shape"] = {data->rows, data->columns};
  }
  return json;
}

void add_fleet_inputs(std::span<const FleetTrain> fleet, Json& inputs) {
  for (const FleetTrain& member : fleet) {
    Json& own = inputs["fleet"][member.is_new ? "new" : "present"].emplace_back(
        Json{{"train", member.train.name}});
    if (member.speed_kmh) own["speed_kmh"] = *member.speed_kmh;
  }
}

}  // namespace

Json inputs_json(const BridgeCase& input) {
  const Study& study = input.study;
  const ModalModel& model = *input.mean_bridge.model;
  Json inputs{{"case", input.files.front().string()}, {"bridge", deck_json(input)}};
  add_settings(input, "project", inputs["project"] = Json::object());
  for (const Train& train : study.trains) inputs["traffic"]["trains"].push_back(train.name);
  inputs["traffic"].update({{"speeds_kmh", study.speeds_kmh},
                            {"line_speed_kmh", nullptr},
                            {"load_factor", 1.0},
                            {"speed_factor", 1.0},
                            {"sleeper_spacing_m", nullptr},
                            {"both_directions", true}});
  add_settings(input, "traffic", inputs["traffic"]);
  if (!study.spread.ballast_depth) inputs["traffic"].erase("sleeper_width_m");
  add_attachments(study, inputs["bridge"]);
  add_vehicles(input, inputs);
  if (study.solver) inputs["solver"] = solver_json(*study.solver);
  std::vector<double> points;
  std::vector<double> offsets;
  for (const Location& location : model.points.locations) {
    if (offsets.empty() || location.offset != offsets.back()) offsets.push_back(location.offset);
    if (location.offset == model.points.locations.front().offset) points.push_back(location.x);
  }
  Json& analysis = inputs["analysis"];
  add_settings(input, "analysis", analysis);
  analysis.update({{"modes", model.modes()},
                   {"elements", model.elements},
                   {"degrees_of_freedom", model.unknowns},
                   {"points_m", points},
                   {"offsets_m", offsets}});
  if (study.capabilities().examines_every_crossing) {
    analysis["time_step_s"] = direct_time_step(study, input.mean_bridge);
  } else {
    analysis.erase("newton_iterations");
  }
  add_reliability_inputs(input, inputs);
  const Limits& limits = study.limits;
  inputs["limits"] = {
      {"acceleration_ms2", limits.acceleration},
      {"span_over_deflection", limits.span_over_deflection},
      {"twist_mm", limits.twist ? Json(1000 * *limits.twist) : Json()},
      {"determinant_length_m", code_factors(study, input.mean_bridge).determinant_length}};
  add_settings(input, "limits", inputs["limits"]);
  if (!study.has_mass_cases()) {
    for (const char* key :
         {"light_ballast_kg_per_m3", "heavy_ballast_kg_per_m3", "ballast_depth_percent"})
      inputs["limits"].erase(key);
  }
  if (study.has_mass_cases())
    inputs["analysis"]["mass_cases"] = true;
  else if (!study.has_ballast() || !study.mass_cases.are_wanted.has_value())
    inputs["analysis"].erase("mass_cases");
  inputs["limits"]["edition"] = name_of(limits.edition, edition_names);
  if (input.annex) inputs["limits"]["annex"] = input.annex->name;
  if (!study.waived.empty()) inputs["limits"]["waive"] = study.waived;
  if (study.has_vehicles())
    inputs["limits"].update(
        {{"comfort_ms2", limits.comfort}, {"wheel_unloading", limits.wheel_unloading}});
  add_properties(study, inputs);
  if (study.fatigue.is_asked) inputs["fatigue"] = fatigue_inputs(input);
  add_fleet_inputs(study.fleet, inputs);
  add_settings(input, "output", inputs["output"]);
  return inputs;
}

}  // namespace viaduct::bridge
