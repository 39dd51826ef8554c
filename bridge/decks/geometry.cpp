// From a case's numbers to the structure that they describe.
#include "bridge/decks/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bridge/decks/deck_kind.hpp"
#include "bridge/model/code_rules.hpp"
#include "bridge/model/soil.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

constexpr double coincident = 1e-9;  // m; places that differ by less do so through rounding

/// A member with no axial stiffness given gets one that changes no frequency's fourth digit.
void add_legs(const Portal& portal, const Properties& properties, Structure& structure) {
  double stiffest = 0;
  for (const Stretch& part : structure.stretches) {
    stiffest = std::max(stiffest, part.section.bending);
  }
  double unyielding = 0;
  for (int i = 0; Support & support : structure.supports) {
    const LocalProperties given{&properties, ++i};
    Leg& leg = support.leg;
    leg = {
        .height = *given[leg_height], .bending = *given[leg_stiffness], .mass = *given[leg_mass]};
    const double size = std::min(leg.height, structure.span_at(support.x));
    unyielding = std::max(unyielding, 1e6 * std::max(stiffest, leg.bending) / (size * size));
    leg.axial = given[leg_axial_stiffness].value_or(unyielding);
    if (!given[rotational_stiffness] && portal.feet == Feet::fixed) support.rotational = rigid;
  }
  if (portal.sway) structure.axial = properties[axial_stiffness].value_or(unyielding);
}

/// Twice the section's radius of gyration: two bearings so far apart rock as a line support under
/// the whole width does. They are never taken to lie inside the tracks' centres.
double usual_bearing_spacing(const Structure& structure, double x) {
  const Section& section =
      std::ranges::lower_bound(structure.stretches, x, {}, &Stretch::end)->section;
  double half = structure.width > 0 ? structure.width / std::sqrt(12)
                                    : std::sqrt(section.polar_mass / section.mass);
  for (const double offset : structure.tracks) half = std::max(half, std::abs(offset));
  return std::max(2 * half, track_gauge);
}

void add_footings(const Layout& layout, const Properties& properties, Structure& structure) {
  constexpr double usual_poisson = 0.3, usual_density = 1900;
  const double least = least_damping_percent(layout, properties);
  structure.extra_damping = (*properties[damping] - least) / 100;
  if (layout.foundation.radiates) structure.least_damping = least / 100;
  for (const int support : layout.foundation.supports) {
    const LocalProperties given{&properties, support};
    Footing& footing = structure.supports[support - 1].footing.emplace(
        footing_on({*given[soil_modulus], given[soil_poisson].value_or(usual_poisson),
                    given[soil_density].value_or(usual_density)},
                   {*given[footing_length], *given[footing_width], given[footing_depth].value_or(0),
                    *given[footing_mass]},
                   layout.foundation.radiates));
    footing.extra_damping = (given[soil_damping].value_or(*properties[damping]) - least) / 100;
  }
}

}  // namespace

double least_damping_percent(const Layout& layout, const Properties& properties) {
  double least = *properties[damping];
  for (const int support : layout.foundation.supports)
    least = std::min(least, properties[{soil_damping, support}].value_or(least));
  return least;
}

std::optional<double> depth_at_ends(const Layout& layout, const Properties& properties) {
  if (const auto given = properties[deck_depth]) return given;
  if (!layout.section && layout.model != Model::plate) return std::nullopt;
  const Structure deck = make_structure(layout, properties);
  double deepest = 0;
  for (const auto& [start, end, local] : pieces_of(layout, properties)) {
    if (start == 0 || end == deck.length() || deck.articulation_at(start) != nullptr ||
        deck.articulation_at(end) != nullptr)
      deepest = std::max(deepest, *local[layout.section ? height : thickness]);
  }
  return deepest;
}

InvalidGeometry LocalProperties::invalid(Property property, std::string_view why,
                                         Property other) const {
  return {{property, item, segment},
          fmt::format("{} is {:g}, {} {} = {:g}", key_of(property).name, *(*this)[property], why,
                      key_of(other).name, *(*this)[other])};
}

double LocalProperties::ballast_mass(double breadth) const {
  return (*this)[ballast_depth].value_or(0) * breadth *
         (*this)[ballast_density].value_or(lightest_ballast_density);
}

std::vector<DeckPiece> pieces_of(const Layout& layout, const Properties& properties) {
  const std::vector<double> marks = ends_and_supports_of(layout, properties);
  const auto moved = [&](double x) { return corresponding(x, layout.ends_and_supports, marks); };
  std::vector<DeckPart> segments;
  std::vector<double> cuts;
  for (const auto [from, to] : layout.segments) {
    segments.push_back({moved(from), moved(to)});
    cuts.insert(cuts.end(), {moved(from), moved(to)});
  }
  for (const Location& mass : layout.masses) cuts.push_back(moved(mass.x));
  for (const Articulation& articulation : layout.articulations) {
    const double x = moved(articulation.x);
    std::erase_if(cuts, [=](double cut) { return std::abs(cut - x) <= coincident; });
    cuts.push_back(x);
  }
  std::ranges::sort(cuts);
  std::vector<DeckPiece> pieces;
  for (int i = 0; i + 1 < std::ssize(marks); ++i) {
    const int in_span = std::clamp(i, 1, layout.spans);

    double start = marks[i];
    while (start < marks[i + 1]) {
      const auto cut = std::ranges::upper_bound(cuts, start + coincident);
      const double end =
          cut != cuts.end() && *cut < marks[i + 1] - coincident ? *cut : marks[i + 1];
      const auto holder = std::ranges::find_if(
          segments, [x = (start + end) / 2](DeckPart s) { return s.from <= x && x < s.to; });
      const auto segment = holder == segments.end() ? 0 : holder - segments.begin() + 1;
      pieces.push_back({start, end, {&properties, in_span, static_cast<int>(segment)}});
      start = end;
    }
  }
  return pieces;
}

Structure make_structure(const Layout& layout, const Properties& properties) {
  const std::vector<double> marks = ends_and_supports_of(layout, properties);
  Structure structure;
  for (const auto& [start, end, local] : pieces_of(layout, properties)) {
    structure.stretches.push_back({start, end, kind_of(layout).section(layout, local)});
  }
  for (int i = 1; i <= layout.spans + 1; ++i) {
    const LocalProperties given{&properties, i};
    structure.supports.push_back({marks[i],
                                  given[support_stiffness].value_or(rigid),
                                  given[rotational_stiffness].value_or(0),
                                  {}});
  }
  const auto moved = [&](double x) { return corresponding(x, layout.ends_and_supports, marks); };
  for (const auto [x, is_joint] : layout.articulations)
    structure.articulations.push_back({moved(x), is_joint});
  for (int i = 1; const auto [x, y] : layout.masses)
    structure.masses.push_back({moved(x), y, *properties[{point_mass, i++}]});
  for (int i = 1; i <= layout.tracks; ++i) {
    structure.tracks.push_back(properties[{track_offset, i}].value_or(0));
  }
  if (const auto angle = properties[skew]) {
    structure.skew = std::tan(*angle * std::numbers::pi / 180);
  }
  if (const auto breadth = properties[plate_width]) {
    structure.width = *breadth;
    structure.strip_width = properties[ballast_width].value_or(0);
  }
  for (int i = 1; Support & support : structure.supports) {
    if (!structure.twists()) break;
    support.bearing_spacing =
        properties[{bearing_spacing, i++}].value_or(usual_bearing_spacing(structure, support.x));
  }
  if (layout.portal) add_legs(*layout.portal, properties, structure);
  if (!layout.foundation.supports.empty()) add_footings(layout, properties, structure);
  return structure;
}

}  // namespace viaduct::bridge
