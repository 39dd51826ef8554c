// The range in which each physical key lies. The ranges are ours, and the manual lists them.
#include "bridge/checks/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/stretches.hpp"

namespace viaduct::bridge {
namespace {

/// The range of values that a property has in real bridges and trains.
struct Plausible {
  Property property;
  double least, most = rigid;  ///< the key's own limit holds too
};

/// Outside these there is no deck, and nothing is worth solving.
constexpr auto deck_ranges = [] {
  using enum Property;
  return std::to_array<Plausible>({
      {mass, 100},
      {stiffness, 1e6},
      {first_frequency, 0.05, 1000},
      {support_stiffness, 1e5},
      {modulus, 1e8},
      {density, 100, 3e4},
      {width, 0.05},
      {height, 0.05},
      {flange, 1e-3},
      {web, 1e-3},
      {shear_stiffness, 1e6},
      {torsion_stiffness, 1e6},
      {ballast_width, 0.5},
      {ballast_density, 100},
      {leg_height, 0.1},
      {leg_stiffness, 1e6},
      {leg_axial_stiffness, 1e6},
      {axial_stiffness, 1e6},
      {plate_width, 0.5},
      {thickness, 0.01},
      {transverse_modulus, 1e6},
      {shear_modulus, 1e6},
      {stiffness_factor, 1e-3},
      {mass_factor, 1e-3},
      {bearing_spacing, 0.1},
  });
}();

/// Outside these a value may be meant, as a leg with next to no mass is. So its case still runs.
constexpr auto part_ranges = [] {
  using enum Property;
  return std::to_array<Plausible>({
      {polar_inertia, 100},       {leg_mass, 50},           {sprung_mass, 100},
      {sprung_stiffness, 1e4},    {body_mass, 500},         {body_inertia, 1e4},
      {bogie_mass, 50},           {bogie_inertia, 50},      {primary_stiffness, 1e4},
      {secondary_stiffness, 1e4}, {rail_stiffness, 1e5},    {rail_mass, 10},
      {sleeper_spacing, 0.1},     {pad_stiffness, 1e6},     {ballast_stiffness, 1e6},
      {yield_force, 1000},        {friction_force, 100},    {sticking_stiffness, 1e4},
      {viscous_damping, 10},      {viscous_stiffness, 1e4}, {tuned_mass, 10},
      {tuned_frequency, 0.05},
  });
}();

/// A segment may stand for a hinge or for a mass at one place, and so has a wider range.
constexpr double wider_for_a_segment = 1e4, wider_if_waived = 1e6, wider_for_an_ideal_part = 1e12;
/// Of the positive keys that have no range here, such as the factors and the limits.
constexpr double min_of_any = 1e-9;

const Plausible* range_in(std::span<const Plausible> ranges, Property property) {
  const auto found = std::ranges::find(ranges, property, &Plausible::property);
  return found == ranges.end() ? nullptr : &*found;
}

/// "EI_Nm2 is 20, but must be at least 1e+06", if it is outside the range widened so many times.
std::optional<std::string> outside(const Plausible& range, Parameter parameter, double value,
                                   double wider, std::string_view verb) {
  if (parameter.segment > 0) wider *= wider_for_a_segment;
  const bool is_low = value < range.least / wider;
  if (!is_low && value <= range.most * wider) return std::nullopt;
  return fmt::format(
      "{} is {:g}, {}{} at {} {:g}", key_of(parameter.property).name, value,
      parameter.property == Property::support_stiffness ? "so soft that the deck is free to move, "
                                                        : "",
      verb, is_low ? "least" : "most", is_low ? range.least / wider : range.most * wider);
}

constexpr std::string_view waiver_text =
    R"(check its unit, or set waive = ["plausibility"] in [limits])";

// A slip of a thousand in the stiffness or the mass is one of 32 in the frequency, and leaves
// hundreds of modes under the cut-off. No supports make up for a factor of 12.
void check_softness(const Study& study) {
  constexpr double max_factor = 12;
  using enum Property;
  const auto& origins = study.origins.properties;
  if (study.layout.is_imported() || study.mean[first_frequency] || study.analysis.modes ||
      study.waives(plausibility_name))
    return;
  const Structure deck = make_structure(study.layout, study.mean);
  for (std::size_t i = 0; i < deck.spans(); ++i) {
    const Section& section = usual_section(deck, i);
    const double length = deck.span(i);
    const double hz = std::numbers::pi / (2 * length * length) *
                      std::sqrt(section.bending / (section.mass + section.strip_mass));
    if (hz * max_factor > lowest_usual_frequency_hz(length)) continue;
    const Parameter given{origins[{stiffness, static_cast<int>(i) + 1}] ? stiffness : modulus,
                          static_cast<int>(i) + 1};
    throw InputError(
        "{}: {} is {:g}, which gives a simple span of {:g} m a first frequency of {:.2g} Hz, where "
        "{:.2g} Hz or more is usual; "
        R"(check the units of the stiffness, the mass and the spans, or set waive = ["plausibility"] in [limits])",
        *origins[given], key_of(given.property).name, *study.mean[given], length, hz,
        lowest_usual_frequency_hz(length));
  }
}

}  // namespace

std::optional<std::string> out_of_range(const Study& study, Parameter parameter, double value) {
  constexpr std::string_view verb = "but must be";
  const bool is_waived = study.waives(plausibility_name);
  std::optional<std::string> reason;
  if (const Plausible* range = range_in(deck_ranges, parameter.property)) {
    reason = outside(*range, parameter, value, is_waived ? wider_if_waived : 1, verb);
    if (reason && !is_waived) return fmt::format("{}; {}", *reason, waiver_text);
  } else if (const Plausible* of_part = range_in(part_ranges, parameter.property)) {
    reason = outside(*of_part, parameter, value, wider_for_an_ideal_part, verb);
  } else if (key_of(parameter.property).sign == Sign::positive) {
    reason = outside({parameter.property, min_of_any}, parameter, value, 1, verb);
  }
  return reason ? *reason + "; check its unit" : reason;
}

std::vector<std::string> values_out_of_range(const Study& study) {
  std::vector<std::string> odd;
  for (const auto& [parameter, place] : study.origins.properties.all()) {
    const Plausible* range = range_in(deck_ranges, parameter.property);
    if (range == nullptr) range = range_in(part_ranges, parameter.property);
    const auto reason = range == nullptr ? std::nullopt
                                         : outside(*range, parameter, *study.mean[parameter], 1,
                                                   "where a real case has");
    if (reason && std::ranges::count(odd, *reason + "; check its unit") == 0)
      odd.push_back(*reason + "; check its unit");
  }
  return odd;
}

void refuse_nonsense(const Study& study) {
  for (const auto& [parameter, place] : study.origins.properties.all()) {
    if (const auto reason = out_of_range(study, parameter, *study.mean[parameter]))
      throw InputError("{}: {}", place, *reason);
  }
  check_softness(study);
}

}  // namespace viaduct::bridge
