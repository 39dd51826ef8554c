// Holds each physical key to its range. The ranges are ours, and the manual lists them.
#include "bridge/checks/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/geometry.hpp"
#include "bridge/decks/stretches.hpp"

namespace viaduct::bridge {
namespace {

/// A segment may stand for a hinge or for a mass at one place, and so has a wider range.
constexpr double wider_for_a_segment = 1e4, wider_if_waived = 1e6, wider_for_an_ideal_part = 1e12;
/// Of the positive keys that have no range, such as the factors and the limits.
constexpr double min_of_any = 1e-9;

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
  if (study.layout.traits().is_imported || study.mean[first_frequency] || study.analysis.modes ||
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
  const Plausible& range = key_of(parameter.property).plausible;
  if (range.is_advice) {
    reason = outside(range, parameter, value, wider_for_an_ideal_part, verb);
  } else if (range.least > 0) {
    reason = outside(range, parameter, value, is_waived ? wider_if_waived : 1, verb);
    if (reason && !is_waived) return fmt::format("{}; {}", *reason, waiver_text);
  } else if (key_of(parameter.property).sign == Sign::positive) {
    reason = outside({min_of_any}, parameter, value, 1, verb);
  }
  return reason ? *reason + "; check its unit" : reason;
}

std::vector<std::string> values_out_of_range(const Study& study) {
  std::vector<std::string> odd;
  for (const auto& [parameter, place] : study.origins.properties.all()) {
    const Plausible& range = key_of(parameter.property).plausible;
    if (range.least == 0) continue;
    const auto reason =
        outside(range, parameter, *study.mean[parameter], 1, "where a real case has");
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
