// From a case's numbers to the structure that they describe.
#include "bridge/decks/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bridge/decks/deck_kind.hpp"
#include "bridge/model/code_rules.hpp"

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

}  // namespace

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
  std::vector<Segment> segments;
  std::vector<double> cuts;
  for (const auto [from, to] : layout.segments) {
    segments.push_back({corresponding(from, layout.ends_and_supports, marks),
                        corresponding(to, layout.ends_and_supports, marks)});
    cuts.insert(cuts.end(), {segments.back().from, segments.back().to});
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
          segments, [x = (start + end) / 2](Segment s) { return s.from <= x && x < s.to; });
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
  return structure;
}

}  // namespace viaduct::bridge
