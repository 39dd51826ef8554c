// The physical numbers of a bridge, its track and its vehicles. Any of them may be random.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/model/deck_traits.hpp"

namespace viaduct::bridge {

/// The stiffness of what does not give way.
constexpr double rigid = std::numeric_limits<double>::infinity();

/// A physical quantity of a bridge, its track or its vehicles.
/// A property's number picks its stream of random numbers, so new ones go at the end.
enum class Property {
  mass,
  stiffness,
  first_frequency,
  damping,
  support_stiffness,
  load_factor,
  modulus,
  density,
  added_mass,
  width,
  height,
  flange,
  web,
  span,
  overhang,
  rotational_stiffness,
  shear_stiffness,
  torsion_stiffness,
  polar_inertia,
  track_offset,
  skew,
  ballast_depth,
  ballast_width,
  ballast_density,
  leg_height,
  leg_stiffness,
  leg_mass,
  leg_axial_stiffness,
  axial_stiffness,
  plate_width,
  thickness,
  poisson,
  transverse_modulus,
  shear_modulus,
  stiffness_factor,
  mass_factor,
  sprung_mass,
  sprung_stiffness,
  sprung_damping,
  wheelset_mass,
  body_mass,
  body_inertia,
  bogie_mass,
  bogie_inertia,
  primary_stiffness,
  primary_damping,
  secondary_stiffness,
  secondary_damping,
  rail_stiffness,
  rail_mass,
  sleeper_spacing,
  sleeper_mass,
  pad_stiffness,
  pad_damping,
  ballast_stiffness,
  ballast_damping,
  yield_force,
  stiffness_ratio,
  friction_force,
  sticking_stiffness,
  viscous_damping,
  viscous_exponent,
  viscous_stiffness,
  tuned_mass,
  tuned_frequency,
  tuned_damping,
  solver_parameter,
  speed_factor,
  acceleration_limit,
  span_over_deflection,
  twist_limit,
  comfort_limit,
  unloading_limit,
  bearing_spacing,
  end_rotation_limit,
  point_mass,
  footing_length,
  footing_width,
  footing_depth,
  footing_mass,
  soil_modulus,
  soil_poisson,
  soil_density,
  soil_damping,
  deck_depth,
  joint_rotation_limit,
};

/// What a list of values has one for. What may vary by span may vary by segment too.
/// A part is one entry of a list of tables, such as a vehicle.
enum class Per { deck, span, support, end, track, part };
/// The signs that a property's value may have.
enum class Sign { positive, not_negative, any };

/// The values that a property has in real bridges and trains. Outside them there is no deck.
struct Plausible {
  double least = 0, most = rigid;  ///< the key's own limit holds too
  bool is_advice = false;          ///< a lower value may be meant, as a leg with next to no mass is
};

/// One item of a list of tables: "mass" for "bridge.masses".
std::string_view part_name(std::string_view list);

/// How a case file writes a property, and what values it may have.
struct PropertyKey {
  Property property;
  std::string_view table, name;
  Sign sign;
  double limit;  ///< beyond any bridge, so a value there is a slip of units
  Per per;
  unsigned models;  ///< a bit for each whose deck has it
  std::string_view help;
  Plausible plausible{};

  [[nodiscard]] constexpr bool applies_to(Model model) const {
    return ((models >> static_cast<unsigned>(model)) & 1U) != 0;
  }
};

constexpr auto property_keys = [] {
  using Key = Property;
  using enum Sign;
  using enum Per;
  constexpr auto bit = [](Model model) { return 1U << static_cast<unsigned>(model); };
  constexpr unsigned none = 0;
  constexpr unsigned beams = bit(Model::beam);
  constexpr unsigned plates = bit(Model::plate);
  constexpr unsigned meshed = beams | plates;
  constexpr unsigned imported = bit(Model::modes) | bit(Model::matrices) | bit(Model::fe);
  constexpr unsigned all = meshed | imported;
  const auto usually = [](double least) { return Plausible{.least = least, .is_advice = true}; };
  // clang-format off
  return std::to_array<PropertyKey>({
    {Key::mass, "bridge", "mass_kg_per_m",
     positive, 1e8, span, beams, "The mass per length", {100}},
    {Key::stiffness, "bridge", "EI_Nm2",
     positive, 1e18, span, beams, "The bending stiffness", {1e6}},
    {Key::first_frequency, "bridge", "first_frequency_hz",
     positive, 1e4, deck, beams, "The first frequency of vertical bending", {0.05, 1000}},
    {Key::damping, "bridge", "damping_percent",
     not_negative, 100, deck, all, "The deck's own damping"},
    {Key::support_stiffness, "bridge", "support_stiffness_N_per_m",
     positive, 1e100, support, meshed, "A support's vertical stiffness", {1e5}},
    {Key::load_factor, "traffic", "load_factor",
     positive, 1e4, deck, all, "A factor on every axle load"},
    {Key::modulus, "bridge", "E_Pa",
     positive, 1e13, span, meshed, "Young's modulus", {1e8}},
    {Key::density, "bridge", "density_kg_per_m3",
     positive, 1e5, span, meshed, "The material's density", {100, 3e4}},
    {Key::added_mass, "bridge", "added_mass_kg_per_m",
     not_negative, 1e8, span, meshed, "The mass of track, parapets and similar"},
    {Key::width, "bridge.section", "width_m",
     positive, 100, span, beams, "The overall width", {0.05}},
    {Key::height, "bridge.section", "height_m",
     positive, 100, span, beams, "The overall height", {0.05}},
    {Key::flange, "bridge.section", "flange_thickness_m",
     positive, 10, span, beams, "The thickness of each flange", {1e-3}},
    {Key::web, "bridge.section", "web_thickness_m",
     positive, 10, span, beams, "The thickness of each web", {1e-3}},
    {Key::span, "bridge", "spans_m",
     positive, 1000.5, span, all, "The span's length along the track"},
    {Key::overhang, "bridge", "overhangs_m",
     not_negative, 100, end, all, "The length beyond the outer support"},
    {Key::rotational_stiffness, "bridge", "rotational_stiffness_Nm_per_rad",
     not_negative, 1e100, support, meshed, "A support's rotational stiffness"},
    {Key::shear_stiffness, "bridge", "GA_N",
     positive, 1e100, span, meshed, "The shear stiffness", {1e6}},
    {Key::torsion_stiffness, "bridge", "GJ_Nm2",
     positive, 1e18, span, beams, "The torsional stiffness", {1e6}},
    {Key::polar_inertia, "bridge", "polar_inertia_kgm2_per_m",
     positive, 1e11, span, beams, "The polar mass moment of inertia", usually(100)},
    {Key::track_offset, "bridge", "track_offsets_m",
     any, 50, track, meshed, "A track's distance from the centre line"},
    {Key::skew, "bridge", "skew_deg",
     any, 75, deck, meshed, "The supports' skew angle"},
    {Key::ballast_depth, "bridge", "ballast_depth_m",
     not_negative, 10, span, meshed, "The ballast's depth"},
    {Key::ballast_width, "bridge", "ballast_width_m",
     positive, 100, deck, meshed, "The ballast's width", {0.5}},
    {Key::ballast_density, "bridge", "ballast_density_kg_per_m3",
     positive, 1e4, deck, meshed, "The ballast's density", {100}},
    {Key::leg_height, "bridge.portal", "leg_height_m",
     positive, 200, support, beams, "A leg's height", {0.1}},
    {Key::leg_stiffness, "bridge.portal", "leg_EI_Nm2",
     positive, 1e18, support, beams, "A leg's bending stiffness", {1e6}},
    {Key::leg_mass, "bridge.portal", "leg_mass_kg_per_m",
     positive, 1e8, support, beams, "A leg's mass per length", usually(50)},
    {Key::leg_axial_stiffness, "bridge.portal", "leg_EA_N",
     positive, 1e16, support, beams, "A leg's axial stiffness", {1e6}},
    {Key::axial_stiffness, "bridge.portal", "deck_EA_N",
     positive, 1e16, deck, beams, "The deck's axial stiffness", {1e6}},
    {Key::plate_width, "bridge", "width_m",
     positive, 100, deck, plates, "A plate's width", {0.5}},
    {Key::thickness, "bridge", "thickness_m",
     positive, 10, span, plates, "A plate's thickness", {0.01}},
    {Key::poisson, "bridge", "poisson",
     not_negative, 0.5, deck, plates, "Poisson's ratio"},
    {Key::transverse_modulus, "bridge", "transverse_E_Pa",
     positive, 1e13, span, plates, "The transverse modulus", {1e6}},
    {Key::shear_modulus, "bridge", "G_Pa",
     positive, 1e13, span, plates, "The in-plane shear modulus", {1e6}},
    {Key::stiffness_factor, "bridge", "stiffness_factor",
     positive, 1e4, deck, all, "A factor on every stiffness", {1e-3}},
    {Key::mass_factor, "bridge", "mass_factor",
     positive, 1e4, deck, imported, "A factor on the imported mass", {1e-3}},
    {Key::sprung_mass, "vehicles", "mass_kg",
     positive, 1e7, part, none, "The sprung mass", usually(100)},
    {Key::sprung_stiffness, "vehicles", "stiffness_N_per_m",
     positive, 1e12, part, none, "The stiffness of its spring", usually(1e4)},
    {Key::sprung_damping, "vehicles", "damping_Ns_per_m",
     not_negative, 1e9, part, none, "The damping of its suspension"},
    {Key::wheelset_mass, "vehicles", "wheelset_mass_kg",
     not_negative, 1e5, part, none, "A wheelset's mass"},
    {Key::body_mass, "vehicles", "body_mass_kg",
     positive, 1e7, part, none, "The body's mass", usually(500)},
    {Key::body_inertia, "vehicles", "body_pitch_inertia_kgm2",
     positive, 1e10, part, none, "The body's pitch inertia", usually(1e4)},
    {Key::bogie_mass, "vehicles", "bogie_mass_kg",
     positive, 1e6, part, none, "A bogie's mass", usually(50)},
    {Key::bogie_inertia, "vehicles", "bogie_pitch_inertia_kgm2",
     positive, 1e7, part, none, "A bogie's pitch inertia", usually(50)},
    {Key::primary_stiffness, "vehicles", "primary_stiffness_N_per_m",
     positive, 1e12, part, none, "The primary suspension's stiffness", usually(1e4)},
    {Key::primary_damping, "vehicles", "primary_damping_Ns_per_m",
     not_negative, 1e9, part, none, "The primary suspension's damping"},
    {Key::secondary_stiffness, "vehicles", "secondary_stiffness_N_per_m",
     positive, 1e12, part, none, "The secondary suspension's stiffness", usually(1e4)},
    {Key::secondary_damping, "vehicles", "secondary_damping_Ns_per_m",
     not_negative, 1e9, part, none, "The secondary suspension's damping"},
    {Key::rail_stiffness, "track.layer", "rail_EI_Nm2",
     positive, 1e10, deck, none, "Both rails' bending stiffness", usually(1e5)},
    {Key::rail_mass, "track.layer", "rail_mass_kg_per_m",
     positive, 1e4, deck, none, "Both rails' mass per length", usually(10)},
    {Key::sleeper_spacing, "track.layer", "sleeper_spacing_m",
     positive, 5, deck, none, "The sleepers' spacing", usually(0.1)},
    {Key::sleeper_mass, "track.layer", "sleeper_mass_kg",
     not_negative, 1e4, deck, none, "A sleeper's mass"},
    {Key::pad_stiffness, "track.layer", "pad_stiffness_N_per_m",
     positive, 1e12, deck, none, "The pads' stiffness at one sleeper", usually(1e6)},
    {Key::pad_damping, "track.layer", "pad_damping_Ns_per_m",
     not_negative, 1e8, deck, none, "The pads' damping at one sleeper"},
    {Key::ballast_stiffness, "track.layer", "ballast_stiffness_N_per_m",
     positive, 1e14, deck, none, "The stiffness under one sleeper", usually(1e6)},
    {Key::ballast_damping, "track.layer", "ballast_damping_Ns_per_m",
     not_negative, 1e8, deck, none, "The damping under one sleeper"},
    {Key::yield_force, "bridge.bearings", "yield_force_N",
     positive, 1e12, part, none, "The force at which it yields", usually(1000)},
    {Key::stiffness_ratio, "bridge.bearings", "stiffness_ratio",
     not_negative, 1, part, none, "Its second stiffness over its first"},
    {Key::friction_force, "bridge.bearings", "friction_force_N",
     positive, 1e12, part, none, "The force at which it slides", usually(100)},
    {Key::sticking_stiffness, "bridge.bearings", "stiffness_N_per_m",
     positive, 1e15, part, none, "Its stiffness while it sticks", usually(1e4)},
    {Key::viscous_damping, "bridge.dampers", "damping_Ns_per_m",
     positive, 1e12, part, none, "C in the force C·v^α", usually(10)},
    {Key::viscous_exponent, "bridge.dampers", "exponent",
     positive, 3, part, none, "α in the force C·v^α"},
    {Key::viscous_stiffness, "bridge.dampers", "stiffness_N_per_m",
     positive, 1e15, part, none, "The stiffness in series with it", usually(1e4)},
    {Key::tuned_mass, "bridge.dampers", "mass_kg",
     positive, 1e7, part, none, "The tuned mass", usually(10)},
    {Key::tuned_frequency, "bridge.dampers", "frequency_hz",
     positive, 1e3, part, none, "The tuned mass's frequency", usually(0.05)},
    {Key::tuned_damping, "bridge.dampers", "damping_percent",
     not_negative, 1e3, part, none, "The tuned mass's damping"},
    {Key::solver_parameter, "solver.parameters", "a parameter",
     any, 1e300, part, none, "A number for the routine"},
    {Key::speed_factor, "traffic", "speed_factor",
     positive, 10, deck, all, "A factor on every speed"},
    {Key::acceleration_limit, "limits", "acceleration_ms2",
     positive, 1.5e6, deck, all, "The limit of deck acceleration"},
    {Key::span_over_deflection, "limits", "span_over_deflection",
     positive, 1.5e6, deck, all, "The least ratio of span to deflection"},
    {Key::twist_limit, "limits", "twist_mm",
     positive, 1500, deck, all, "The limit of twist over 3 m"},
    {Key::comfort_limit, "limits", "comfort_ms2",
     positive, 150, deck, all, "The limit of acceleration in a vehicle"},
    {Key::unloading_limit, "limits", "wheel_unloading",
     positive, 2, deck, all, "The limit of a wheel's unloading"},
    {Key::bearing_spacing, "bridge", "bearing_spacing_m",
     positive, 100, support, meshed | bit(Model::fe), "The distance between two bearings", {0.1}},
    {Key::end_rotation_limit, "limits", "end_rotation_rad",
     positive, 0.2, deck, all, "The limit of rotation at the deck's ends"},
    {Key::point_mass, "bridge.masses", "mass_kg",
     positive, 1e8, part, none, "Its mass"},
    {Key::footing_length, "bridge.footings", "footing_length_m",
     positive, 100, support, meshed, "A footing's length along the track", {0.5}},
    {Key::footing_width, "bridge.footings", "footing_width_m",
     positive, 100, support, meshed, "A footing's width across the track", {0.5}},
    {Key::footing_depth, "bridge.footings", "footing_depth_m",
     not_negative, 100, support, meshed, "The depth to which a footing is embedded"},
    {Key::footing_mass, "bridge.footings", "footing_mass_kg",
     positive, 1e9, support, meshed, "The mass of a footing and its pier", {1000}},
    {Key::soil_modulus, "bridge.footings", "soil_shear_modulus_Pa",
     positive, 1e11, support, meshed, "The soil's shear modulus", {1e6}},
    {Key::soil_poisson, "bridge.footings", "soil_poisson",
     not_negative, 0.5001, support, meshed, "The soil's Poisson's ratio"},
    {Key::soil_density, "bridge.footings", "soil_density_kg_per_m3",
     positive, 1e4, support, meshed, "The soil's density", {500}},
    {Key::soil_damping, "bridge.footings", "soil_damping_percent",
     not_negative, 25, support, meshed, "The soil's material damping"},
    {Key::deck_depth, "bridge", "deck_depth_m",
     positive, 50, deck, meshed | bit(Model::fe), "The height of the deck's top above its bearings", {0.05}},
    {Key::joint_rotation_limit, "limits", "joint_rotation_rad",
     positive, 0.2, deck, all, "The limit of the angle between two decks"},
  });
  // clang-format on
}();

static_assert(std::ranges::all_of(property_keys,
                                  [](const PropertyKey& key) {
                                    return &key - property_keys.data() ==
                                           static_cast<int>(key.property);
                                  }),
              "the rows must be in the order of the properties");

constexpr const PropertyKey& key_of(Property property) {
  return property_keys.at(static_cast<std::size_t>(property));
}

constexpr bool may_be_rigid(Property property) {
  return property == Property::support_stiffness || property == Property::rotational_stiffness ||
         property == Property::shear_stiffness;
}

constexpr bool is_among(Property property, std::initializer_list<Property> some) {
  return std::ranges::count(some, property) > 0;
}

constexpr bool may_vary_by_segment(Property property) {
  return key_of(property).per == Per::span && property != Property::span;
}

/// Those of a model in one table of the case file, or in all.
std::vector<Property> properties_of(Model model, std::string_view table = {});

/// Why no bridge can have this value, or nothing if one can.
std::optional<std::string> impossibility(Property property, double value);

}  // namespace viaduct::bridge
