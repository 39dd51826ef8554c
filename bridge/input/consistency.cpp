// Which properties each kind of deck needs, and which exclude each other.
#include "bridge/input/consistency.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/error.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

/// Questions about which properties a study has, and where.
struct Given {
  const Study& study;
  const std::string& place;

  /// The origin of a value that holds outside the segments.
  [[nodiscard]] std::optional<std::string> origin(Property property) const {
    return study.origins.properties[{property, 1}];
  }

  /// Whether any bridge of the study has a value other than zero.
  [[nodiscard]] bool matters(Property property) const {
    return std::ranges::any_of(study.mean.all(), [&](const auto& entry) {
      return entry.first.property == property && (entry.second != 0 || study.varies(entry.first));
    });
  }

  void one_of(std::initializer_list<Property> choices, std::string_view missing) const {
    std::optional<Property> first;
    for (const Property property : choices) {
      if (!origin(property)) continue;
      if (first) {
        throw InputError("{}: {} and {} ({}) are both given, and one fixes the other; remove one",
                         *origin(property), key_of(property).name, key_of(*first).name,
                         *origin(*first));
      }
      first = property;
    }
    if (!first) throw InputError("{}: [bridge] needs {}", place, missing);
  }

  void need(std::initializer_list<Property> properties, std::string_view what) const {
    for (const Property property : properties) {
      if (origin(property)) continue;
      throw InputError("{}: {} needs {}; add it to [{}]", place, what, key_of(property).name,
                       key_of(property).table);
    }
  }

  void refuse(std::initializer_list<Property> properties, std::string_view why) const {
    for (const Property property : properties) {
      if (const auto at = study.origins.properties.anywhere(property)) {
        throw InputError("{}: {} {}", *at, key_of(property).name, why);
      }
    }
  }
};

void check_section(const Given& given) {
  const auto shape = given.study.layout.section;
  if (shape) {
    given.need({modulus, width, height}, "a section");
  } else {
    given.refuse({modulus, width, height, density},
                 "applies only to a section; remove it, or set shape in [bridge.section]");
  }
  if (shape && shape != SectionShape::rectangle) {
    given.need({flange, web}, "a box or I section");
  } else {
    given.refuse({flange, web},
                 "applies only to a box or I section; remove it, or set shape in [bridge.section]");
  }
}

void check_beam(const Given& given) {
  given.one_of({mass, density}, "mass_kg_per_m, or density_kg_per_m3 with a section");
  given.one_of({stiffness, first_frequency, modulus},
               "EI_Nm2, first_frequency_hz, or E_Pa with a section");
  check_section(given);
  if (given.matters(ballast_depth)) given.need({ballast_width}, "ballast on a beam");
  if (given.matters(track_offset)) given.need({torsion_stiffness}, "a track off the centre line");
  if (given.origin(bearing_spacing)) given.need({torsion_stiffness}, "a pair of bearings");
  if (given.matters(skew)) given.need({torsion_stiffness}, "a skew beam");
  if (given.origin(torsion_stiffness) || given.origin(polar_inertia)) {
    given.need({torsion_stiffness, polar_inertia}, "a beam that twists");
  }
  if (given.study.layout.portal) {
    given.need({leg_height, leg_stiffness, leg_mass}, "a portal frame");
    if (given.matters(skew)) given.refuse({skew}, "does not apply to a portal frame; remove it");
  } else {
    given.refuse({leg_height, leg_stiffness, leg_mass, leg_axial_stiffness, axial_stiffness},
                 "applies only to a portal frame; remove it, or add [bridge.portal]");
  }
}

/// A segment changes a value, so the rest of the deck needs one too, unless it can do without.
void check_segments(const Given& given) {
  constexpr std::array optional{added_mass, ballast_depth, shear_stiffness, transverse_modulus,
                                shear_modulus};
  for (const auto& [parameter, place] : given.study.origins.properties.all()) {
    const Property property = parameter.property;
    if (parameter.segment == 0 || given.origin(property) ||
        std::ranges::count(optional, property) > 0 ||
        (property == stiffness && given.origin(first_frequency))) {
      continue;
    }
    throw InputError(
        "{}: a segment has {}, but the deck has none; change a key that [bridge] gives", place,
        key_of(property).name);
  }
}

}  // namespace

void check_consistency(const Study& study, const std::string& place) {
  const Given given{study, place};
  if (study.layout.model == Model::beam) check_beam(given);
  if (study.layout.model == Model::plate) {
    given.need({plate_width, thickness, modulus, poisson, density}, "a plate");
  }
  if (!study.mean[damping]) {
    throw InputError("{}: [bridge] needs damping_percent, or a type such as \"prestressed\"",
                     place);
  }
  if (!study.mean.anywhere(ballast_depth)) {
    given.refuse({ballast_width, ballast_density}, "needs ballast_depth_m; add it, or remove this");
  }
  check_segments(given);
  for (const auto& [parameter, distribution] : study.variables) {
    if (study.layout.is_imported() &&
        (parameter.property == span || parameter.property == overhang)) {
      given.refuse({parameter.property}, "cannot be random, since the imported shapes are fixed");
    }
  }
  if (const auto misfit = find_misfit(study.layout, study.mean)) {
    throw InputError("{}: {}", *study.origins.properties[misfit->parameter], misfit->reason);
  }
}

}  // namespace viaduct::bridge
