// The physical numbers of a bridge, its track and its vehicles. Any of them may be random.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace viaduct::bridge {

/// How a deck is given: as a beam or a plate to mesh, or as imported modes or matrices.
enum class Model { beam, plate, modes, matrices };
constexpr std::array<std::string_view, 4> model_names{"beam", "plate", "modes", "matrices"};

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
};

/// What a list of values has one for. What may vary by span may vary by segment too.
/// A part is one entry of a list of tables, such as a vehicle.
enum class Per { deck, span, support, end, track, part };
/// The signs that a property's value may have.
enum class Sign { positive, not_negative, any };

/// How a case file writes a property, and what values it may have.
struct PropertyKey {
  Property property;
  std::string_view table, name;
  Sign sign;
  double limit;  ///< beyond any bridge, so a value there is a slip of units
  Per per;
  unsigned models;  ///< a bit for each whose deck has it

  [[nodiscard]] constexpr bool applies_to(Model model) const {
    return ((models >> static_cast<unsigned>(model)) & 1U) != 0;
  }
};

constexpr auto property_keys = [] {
  using Key = Property;
  using enum Sign;
  using enum Per;
  constexpr unsigned beams = 1;
  constexpr unsigned plates = 2;
  constexpr unsigned meshed = beams | plates;
  constexpr unsigned imported = 12;
  constexpr unsigned all = meshed | imported;
  return std::to_array<PropertyKey>({
      {Key::mass, "bridge", "mass_kg_per_m", positive, 1e8, span, beams},
      {Key::stiffness, "bridge", "EI_Nm2", positive, 1e18, span, beams},
      {Key::first_frequency, "bridge", "first_frequency_hz", positive, 1e4, deck, beams},
      {Key::damping, "bridge", "damping_percent", not_negative, 100, deck, all},
      {Key::support_stiffness, "bridge", "support_stiffness_N_per_m", positive, 1e100, support,
       meshed},
      {Key::load_factor, "traffic", "load_factor", positive, 1e4, deck, all},
      {Key::modulus, "bridge", "E_Pa", positive, 1e13, span, meshed},
      {Key::density, "bridge", "density_kg_per_m3", positive, 1e5, span, meshed},
      {Key::added_mass, "bridge", "added_mass_kg_per_m", not_negative, 1e8, span, meshed},
      {Key::width, "bridge.section", "width_m", positive, 100, span, beams},
      {Key::height, "bridge.section", "height_m", positive, 100, span, beams},
      {Key::flange, "bridge.section", "flange_thickness_m", positive, 10, span, beams},
      {Key::web, "bridge.section", "web_thickness_m", positive, 10, span, beams},
      {Key::span, "bridge", "spans_m", positive, 1000.5, span, all},
      {Key::overhang, "bridge", "overhangs_m", not_negative, 100, end, all},
      {Key::rotational_stiffness, "bridge", "rotational_stiffness_Nm_per_rad", not_negative, 1e100,
       support, meshed},
      {Key::shear_stiffness, "bridge", "GA_N", positive, 1e100, span, meshed},
      {Key::torsion_stiffness, "bridge", "GJ_Nm2", positive, 1e18, span, beams},
      {Key::polar_inertia, "bridge", "polar_inertia_kgm2_per_m", positive, 1e11, span, beams},
      {Key::track_offset, "bridge", "track_offsets_m", any, 50, track, meshed},
      {Key::skew, "bridge", "skew_deg", any, 75, deck, meshed},
      {Key::ballast_depth, "bridge", "ballast_depth_m", not_negative, 10, span, meshed},
      {Key::ballast_width, "bridge", "ballast_width_m", positive, 100, deck, meshed},
      {Key::ballast_density, "bridge", "ballast_density_kg_per_m3", positive, 1e4, deck, meshed},
      {Key::leg_height, "bridge.portal", "leg_height_m", positive, 200, support, beams},
      {Key::leg_stiffness, "bridge.portal", "leg_EI_Nm2", positive, 1e18, support, beams},
      {Key::leg_mass, "bridge.portal", "leg_mass_kg_per_m", positive, 1e8, support, beams},
      {Key::leg_axial_stiffness, "bridge.portal", "leg_EA_N", positive, 1e16, support, beams},
      {Key::axial_stiffness, "bridge.portal", "deck_EA_N", positive, 1e16, deck, beams},
      {Key::plate_width, "bridge", "width_m", positive, 100, deck, plates},
      {Key::thickness, "bridge", "thickness_m", positive, 10, span, plates},
      {Key::poisson, "bridge", "poisson", not_negative, 0.5, deck, plates},
      {Key::transverse_modulus, "bridge", "transverse_E_Pa", positive, 1e13, span, plates},
      {Key::shear_modulus, "bridge", "G_Pa", positive, 1e13, span, plates},
      {Key::stiffness_factor, "bridge", "stiffness_factor", positive, 1e4, deck, imported},
      {Key::mass_factor, "bridge", "mass_factor", positive, 1e4, deck, imported},
      {Key::sprung_mass, "vehicles", "mass_kg", positive, 1e7, part, 0},
      {Key::sprung_stiffness, "vehicles", "stiffness_N_per_m", positive, 1e12, part, 0},
      {Key::sprung_damping, "vehicles", "damping_Ns_per_m", not_negative, 1e9, part, 0},
      {Key::wheelset_mass, "vehicles", "wheelset_mass_kg", not_negative, 1e5, part, 0},
      {Key::body_mass, "vehicles", "body_mass_kg", positive, 1e7, part, 0},
      {Key::body_inertia, "vehicles", "body_pitch_inertia_kgm2", positive, 1e10, part, 0},
      {Key::bogie_mass, "vehicles", "bogie_mass_kg", positive, 1e6, part, 0},
      {Key::bogie_inertia, "vehicles", "bogie_pitch_inertia_kgm2", positive, 1e7, part, 0},
      {Key::primary_stiffness, "vehicles", "primary_stiffness_N_per_m", positive, 1e12, part, 0},
      {Key::primary_damping, "vehicles", "primary_damping_Ns_per_m", not_negative, 1e9, part, 0},
      {Key::secondary_stiffness, "vehicles", "secondary_stiffness_N_per_m", positive, 1e12, part,
       0},
      {Key::secondary_damping, "vehicles", "secondary_damping_Ns_per_m", not_negative, 1e9, part,
       0},
      {Key::rail_stiffness, "track.layer", "rail_EI_Nm2", positive, 1e10, deck, 0},
      {Key::rail_mass, "track.layer", "rail_mass_kg_per_m", positive, 1e4, deck, 0},
      {Key::sleeper_spacing, "track.layer", "sleeper_spacing_m", positive, 5, deck, 0},
      {Key::sleeper_mass, "track.layer", "sleeper_mass_kg", not_negative, 1e4, deck, 0},
      {Key::pad_stiffness, "track.layer", "pad_stiffness_N_per_m", positive, 1e12, deck, 0},
      {Key::pad_damping, "track.layer", "pad_damping_Ns_per_m", not_negative, 1e8, deck, 0},
      {Key::ballast_stiffness, "track.layer", "ballast_stiffness_N_per_m", positive, 1e14, deck, 0},
      {Key::ballast_damping, "track.layer", "ballast_damping_Ns_per_m", not_negative, 1e8, deck, 0},
      {Key::yield_force, "bridge.bearings", "yield_force_N", positive, 1e12, part, 0},
      {Key::stiffness_ratio, "bridge.bearings", "stiffness_ratio", not_negative, 1, part, 0},
      {Key::friction_force, "bridge.bearings", "friction_force_N", positive, 1e12, part, 0},
      {Key::sticking_stiffness, "bridge.bearings", "stiffness_N_per_m", positive, 1e15, part, 0},
      {Key::viscous_damping, "bridge.dampers", "damping_Ns_per_m", positive, 1e12, part, 0},
      {Key::viscous_exponent, "bridge.dampers", "exponent", positive, 3, part, 0},
      {Key::viscous_stiffness, "bridge.dampers", "stiffness_N_per_m", positive, 1e15, part, 0},
      {Key::tuned_mass, "bridge.dampers", "mass_kg", positive, 1e7, part, 0},
      {Key::tuned_frequency, "bridge.dampers", "frequency_hz", positive, 1e3, part, 0},
      {Key::tuned_damping, "bridge.dampers", "damping_percent", not_negative, 1e3, part, 0},
      {Key::solver_parameter, "solver.parameters", "a parameter", any, 1e300, part, 0},
      {Key::speed_factor, "traffic", "speed_factor", positive, 10, deck, all},
      {Key::acceleration_limit, "limits", "acceleration_ms2", positive, 1.5e6, deck, all},
      {Key::span_over_deflection, "limits", "span_over_deflection", positive, 1.5e6, deck, all},
      {Key::twist_limit, "limits", "twist_mm", positive, 1500, deck, all},
      {Key::comfort_limit, "limits", "comfort_ms2", positive, 150, deck, all},
      {Key::unloading_limit, "limits", "wheel_unloading", positive, 2, deck, all},
      {Key::bearing_spacing, "bridge", "bearing_spacing_m", positive, 100, support, meshed},
  });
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

/// Those of a model in one table of the case file, or in all.
std::vector<Property> properties_of(Model model, std::string_view table = {});

/// Why no bridge can have this value, or nothing if one can.
std::optional<std::string> impossibility(Property property, double value);

/// A property of the whole bridge, of one item of its list, or of one segment. Both count from 1.
struct Parameter {
  Property property{};
  int item = 0, segment = 0;

  Parameter() = default;
  Parameter(Property of, int in_item = 0, int in_segment = 0)  // NOLINT(*-explicit-*)
      : property(of), item(in_item), segment(in_segment) {}

  /// As a column: "EI_Nm2", "EI_Nm2_2", "segment_3_EI_Nm2" or "vehicle_1_mass_kg".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::uint32_t stream() const {
    return static_cast<std::uint32_t>(static_cast<int>(property) + (item << 8) + (segment << 20));
  }

  bool operator==(const Parameter&) const = default;
  bool operator<(const Parameter& other) const { return stream() < other.stream(); }
  void serialize(auto& archive) { archive(property, item, segment); }
};

/// A value for each parameter that is given. Each sample copies one, so it is a sorted vector.
template <class T>
class ByParameter {
 public:
  using Entry = std::pair<Parameter, T>;

  void set(Parameter parameter, T value) {
    const auto place = values_.begin() + (first_from(parameter) - values_.cbegin());
    if (has(parameter)) {
      place->second = std::move(value);
    } else {
      values_.emplace(place, parameter, std::move(value));
    }
  }
  void erase(Parameter parameter) {
    if (has(parameter)) values_.erase(first_from(parameter));
  }

  /// Whether it has a value of its own.
  [[nodiscard]] bool has(Parameter parameter) const { return own(parameter) != nullptr; }

  /// The segment's own value, else the item's, else the whole bridge's. It is const so that
  /// assigning to it, which would change nothing, does not compile.
  const std::optional<T> operator[](Parameter wanted) const {
    const auto [property, item, segment] = wanted;
    const T* found = segment > 0 ? own({property, 0, segment}) : nullptr;
    if (found == nullptr && item > 0) found = own({property, item});
    if (found == nullptr) found = own(property);
    return found == nullptr ? std::nullopt : std::optional(*found);
  }

  /// The first value that this property has anywhere.
  [[nodiscard]] std::optional<T> anywhere(Property property) const {
    for (const auto& [parameter, value] : values_) {
      if (parameter.property == property) return value;
    }
    return std::nullopt;
  }

  [[nodiscard]] const std::vector<Entry>& all() const { return values_; }

  void serialize(auto& archive) { archive(values_); }

 private:
  [[nodiscard]] auto first_from(Parameter parameter) const {
    return std::ranges::lower_bound(values_, parameter.stream(), {},
                                    [](const Entry& entry) { return entry.first.stream(); });
  }
  [[nodiscard]] const T* own(Parameter parameter) const {
    const auto found = first_from(parameter);
    return found != values_.end() && found->first == parameter ? &found->second : nullptr;
  }

  std::vector<Entry> values_;
};

using Properties = ByParameter<double>;

}  // namespace viaduct::bridge
