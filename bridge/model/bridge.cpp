// From a case's numbers to the structure that they describe.
#include "bridge/model/bridge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

constexpr double coincident = 1e-9;  // m; places that differ by less do so through rounding

/// The properties as they are in one span or at one support, and perhaps in one segment.
struct Local {
  const Properties* properties;
  int item = 0, segment = 0;

  std::optional<double> operator[](Property property) const {
    return (*properties)[{property, item, segment}];
  }
  [[nodiscard]] InvalidGeometry misfit(Property property, std::string_view why,
                                       Property other) const {
    return {{property, item, segment},
            fmt::format("{} is {:g}, {} {} = {:g}", key_of(property).name, *(*this)[property], why,
                        key_of(other).name, *(*this)[other])};
  }
};

/// A length of deck along which the properties are constant.
struct Piece {
  double start, end;
  Local local;
};

/// The deck, cut at its supports and at the ends of its segments.
std::vector<Piece> pieces_of(const Layout& layout, const Properties& properties,
                             const std::vector<double>& marks) {
  std::vector<Segment> segments;
  std::vector<double> cuts;
  for (const auto [from, to] : layout.segments) {
    segments.push_back(
        {corresponding(from, layout.marks, marks), corresponding(to, layout.marks, marks)});
    cuts.insert(cuts.end(), {segments.back().from, segments.back().to});
  }
  std::ranges::sort(cuts);
  std::vector<Piece> pieces;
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

/// A rectangular part of a cross-section.
struct Rectangle {
  double width = 0, height = 0;

  [[nodiscard]] double area() const { return width * height; }
  [[nodiscard]] double second_moment() const { return width * height * height * height / 12; }
};

/// What a section lacks of its outline, centred on the axis of bending.
Rectangle hollow(SectionShape shape, const Local& given) {
  if (shape == SectionShape::rectangle) return {};
  const int webs = shape == SectionShape::box ? 2 : 1;
  return {*given[width] - webs * *given[web], *given[height] - 2 * *given[flange]};
}

double ballast_mass(const Local& given, double breadth) {
  return given[ballast_depth].value_or(0) * breadth *
         given[ballast_density].value_or(lightest_ballast_density);
}

Section beam_section(std::optional<SectionShape> shape, const Local& given) {
  Section section{.bending = given[stiffness].value_or(0),
                  .shear = given[shear_stiffness].value_or(rigid),
                  .torsion = given[torsion_stiffness].value_or(0),
                  .mass = given[mass].value_or(0)};
  if (shape) {
    const Rectangle whole{*given[width], *given[height]};
    const Rectangle gap = hollow(*shape, given);
    section.bending = *given[modulus] * (whole.second_moment() - gap.second_moment());
    section.mass += given[density].value_or(0) * (whole.area() - gap.area());
  }
  const double breadth = given[ballast_width].value_or(0);
  const double ballast = ballast_mass(given, breadth);
  section.mass += given[added_mass].value_or(0) + ballast;
  if (section.torsion > 0) {
    section.polar_mass = *given[polar_inertia] + ballast * breadth * breadth / 12;
  }
  return section;
}

/// The product of Poisson's two ratios.
double poisson_product(const Local& given) {
  return std::pow(*given[poisson], 2) * given[transverse_modulus].value_or(*given[modulus]) /
         *given[modulus];
}

// With no shear modulus given, Huber's: that of an isotropic plate with the mean properties.
Section plate_section(const Local& given) {
  const Rectangle slab{*given[plate_width], *given[thickness]};
  const double along = *given[modulus];
  const double across = given[transverse_modulus].value_or(along);
  const double product = poisson_product(given);
  const double hubers = std::sqrt(along * across) / (2 + 2 * std::sqrt(product));
  const double inertia = slab.second_moment() / (1 - product);
  Section section{.bending = along * inertia,
                  .torsion = 4 * given[shear_modulus].value_or(hubers) * slab.second_moment(),
                  .transverse = across * inertia,
                  .coupling = *given[poisson] * across * inertia,
                  .mass = *given[density] * slab.area() + given[added_mass].value_or(0)};
  constexpr double shear_coefficient = 5.0 / 6;
  section.shear = given[shear_stiffness].value_or(shear_coefficient * slab.area() * along /
                                                  (2 + 2 * *given[poisson]));
  section.transverse_shear = section.shear * across / along;
  if (section.shear != rigid) section.rotary_mass = *given[density] * slab.second_moment();
  const auto strip = given[ballast_width];
  (strip ? section.strip_mass : section.mass) += ballast_mass(given, strip.value_or(slab.width));
  return section;
}

Section section_of(const Layout& layout, const Local& given) {
  if (layout.model == Model::beam) return beam_section(layout.section, given);
  if (layout.model == Model::plate) return plate_section(given);
  return {.bending = given[stiffness_factor].value_or(1), .mass = given[mass_factor].value_or(1)};
}

/// A member with no axial stiffness given gets one that changes no frequency's fourth digit.
void add_legs(const Portal& portal, const Properties& properties, Structure& structure) {
  double stiffest = 0;
  for (const Stretch& part : structure.stretches) {
    stiffest = std::max(stiffest, part.section.bending);
  }
  double unyielding = 0;
  for (int i = 0; Support & support : structure.supports) {
    const Local given{&properties, ++i};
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

std::optional<InvalidGeometry> plate_misfit(const Local& given, int tracks) {
  if (poisson_product(given) >= 1) return given.misfit(transverse_modulus, "too high for", modulus);
  if (given[ballast_width] > given[plate_width]) {
    return given.misfit(ballast_width, "more than", plate_width);
  }
  for (int track = 1; track <= tracks; ++track) {
    const Local on_track{given.properties, track};
    if (2 * std::abs(on_track[track_offset].value_or(0)) > *given[plate_width]) {
      return on_track.misfit(track_offset, "but counts from the centre line, and so is off",
                             plate_width);
    }
  }
  return std::nullopt;
}

}  // namespace

int list_size(const Layout& layout, Property property) {
  return std::array{1, layout.spans, layout.spans + 1, 2, layout.tracks}.at(
      static_cast<std::size_t>(key_of(property).per));
}

std::vector<double> marks_of(const Layout& layout, const Properties& properties) {
  const auto beyond = [&](int end) {
    constexpr double least = 1e-4;
    const double length = properties[{overhang, end}].value_or(0);
    return length < least ? 0 : length;
  };
  std::vector<double> marks{0, beyond(1)};
  for (int i = 1; i <= layout.spans; ++i) marks.push_back(marks.back() + *properties[{span, i}]);
  marks.push_back(marks.back() + beyond(2));
  return marks;
}

std::optional<InvalidGeometry> find_misfit(const Layout& layout, const Properties& properties) {
  if (!layout.section && layout.model != Model::plate) return std::nullopt;
  for (const Piece& piece : pieces_of(layout, properties, marks_of(layout, properties))) {
    const Local& given = piece.local;
    if (layout.section) {
      const Rectangle gap = hollow(*layout.section, given);
      if (gap.width < 0) return given.misfit(web, "too thick for", width);
      if (gap.height < 0) return given.misfit(flange, "too thick for", height);
    } else if (auto misfit = plate_misfit(given, layout.tracks)) {
      return misfit;
    }
  }
  return std::nullopt;
}

Structure make_structure(const Layout& layout, const Properties& properties) {
  const std::vector<double> marks = marks_of(layout, properties);
  Structure structure;
  for (const auto& [start, end, local] : pieces_of(layout, properties, marks)) {
    structure.stretches.push_back({start, end, section_of(layout, local)});
  }
  for (int i = 1; i <= layout.spans + 1; ++i) {
    const Local given{&properties, i};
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
  if (layout.model == Model::plate) {
    structure.width = *properties[plate_width];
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
