// A study's routes, and the properties of its samples.
#include "bridge/model/study.hpp"

#include <utility>

namespace viaduct::bridge {

// A drawn profile is as likely to be met one way as the other.
bool Study::allows(Mirror mirror) const {
  if (both_directions) return false;
  if (mirror.of_sides) return attachments.empty() && !has_vehicles();
  const auto has_image = [&](const BearingOrDamper& part) {
    return std::ranges::any_of(attachments, [&](const BearingOrDamper& other) {
      return other.kind == part.kind && other.part == part.part &&
             std::abs(other.x + part.x - layout.ends_and_supports.back()) < 1e-9;
    });
  };
  return way.measured.slopes.empty() && std::ranges::all_of(attachments, has_image);
}

bool Study::is_simulated(Route route, std::span<const Mirror> symmetries) const {
  if (both_directions == false && route.rank() % 2 == 1) return false;
  return std::ranges::none_of(symmetries, [&](Mirror mirror) {
    return mirror.image(route, layout.tracks).rank() < route.rank() && allows(mirror);
  });
}

std::vector<Route> Study::routes(std::span<const Mirror> symmetries) const {
  std::vector<Route> all;
  for (std::size_t track = 0; std::cmp_less(track, layout.tracks); ++track) {
    for (const Route route : {Route{track, track == 1}, Route{track, track != 1}}) {
      if (is_simulated(route, symmetries)) all.push_back(route);
    }
  }
  return all;
}

bool Study::has_ballast() const {
  return std::ranges::any_of(mean.all(), [](const auto& entry) {
    return entry.first.property == Property::ballast_depth && entry.second > 0;
  });
}

bool Study::has_mass_cases() const {
  return mass_cases.are_wanted.value_or(false) && !resumes_format_1 && has_ballast();
}

std::string Study::name_of(Parameter parameter) const {
  return parameter.property == Property::solver_parameter ? solver->parameters[parameter.item - 1]
                                                          : parameter.name();
}

std::vector<std::string> Study::variable_names() const {
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable& variable : variables) names.push_back(name_of(variable.parameter));
  return names;
}

void derive_defaults(const Study& study, Properties& properties) {
  using enum Property;
  constexpr double sticking_slip = 1e-4;
  const auto is_given = [&](Parameter which) { return study.origins.properties.has(which); };
  if (study.type && !is_given(damping)) {
    double longest = 0;
    for (int i = 1; i <= study.layout.spans; ++i)
      longest = std::max(longest, *properties[{span, i}]);
    properties.set(damping, code_damping_percent(*study.type, longest));
  }
  for (const BearingOrDamper& bearing : study.attachments) {
    const Parameter own{sticking_stiffness, bearing.part};
    if (bearing.kind == BearingOrDamper::Kind::friction && !is_given(own))
      properties.set(own, *properties[{friction_force, bearing.part}] / sticking_slip);
  }
}

Properties properties_at(const Study& study, Normals normals, std::span<const double> given) {
  study.dependence.apply(normals);
  Properties properties = study.mean;
  auto next_given = given.begin();
  for (auto normal = normals.begin(); const auto& [parameter, distribution] : study.variables) {
    properties.set(parameter, distribution ? distribution->at(*normal) : *next_given++);
    ++normal;
  }
  derive_defaults(study, properties);
  return properties;
}

Limits limits_of(const Study& study, const Properties& properties) {
  Limits own = study.limits;
  own.acceleration = properties[Property::acceleration_limit].value_or(own.acceleration);
  own.span_over_deflection =
      properties[Property::span_over_deflection].value_or(own.span_over_deflection);
  if (const auto twist_mm = properties[Property::twist_limit]) own.twist = *twist_mm / 1000;
  own.comfort = properties[Property::comfort_limit].value_or(own.comfort);
  own.wheel_unloading = properties[Property::unloading_limit].value_or(own.wheel_unloading);
  return own;
}

Properties with_ballast(const Study& study, Properties properties) {
  if (study.ballast == Ballast::as_given) return properties;
  const bool is_light = study.ballast == Ballast::light;
  const MassCases& cases = study.mass_cases;
  const double given = properties[Property::ballast_density].value_or(lightest_ballast_density);
  properties.set(Property::ballast_density, is_light ? std::min(given, cases.light_density)
                                                     : std::max(given, cases.heavy_density));
  const double factor = 1 + (is_light ? -cases.depth_percent : cases.depth_percent) / 100.0;
  for (const auto& [parameter, depth] : properties.all()) {
    if (parameter.property == Property::ballast_depth) properties.set(parameter, factor * depth);
  }
  return properties;
}

Properties with_values(const Study& study, std::span<const double> values) {
  Properties properties = study.mean;
  for (std::size_t i = 0; i < values.size(); ++i) {
    properties.set(study.variables[i].parameter, values[i]);
  }
  derive_defaults(study, properties);
  return properties;
}

void append_values(const Study& study, const Properties& properties, std::vector<double>& values) {
  for (const Variable& variable : study.variables)
    values.push_back(*properties[variable.parameter]);
}

}  // namespace viaduct::bridge
