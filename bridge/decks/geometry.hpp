// From a case's numbers to the structure that they describe.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/model/layout.hpp"

namespace viaduct::bridge {

/// Why numbers that are each possible make no bridge together, and the one to blame.
struct InvalidGeometry {
  Parameter parameter;
  std::string reason;
};

/// The properties as they are in one span or at one support, and perhaps in one segment.
struct LocalProperties {
  const Properties* properties;
  int item = 0, segment = 0;

  std::optional<double> operator[](Property property) const {
    return (*properties)[{property, item, segment}];
  }
  /// Per length, of ballast that is so wide.
  [[nodiscard]] double ballast_mass(double breadth) const;
  [[nodiscard]] InvalidGeometry invalid(Property property, std::string_view why,
                                        Property other) const;
};

/// A length of deck along which the properties are constant.
struct DeckPiece {
  double start, end;
  LocalProperties local;
};

/// A rectangular part of a cross-section.
struct Rectangle {
  double width = 0, height = 0;

  [[nodiscard]] double area() const { return width * height; }
  [[nodiscard]] double second_moment() const { return width * height * height * height / 12; }
};

/// That of the deck, or of any soil that has less.
double least_damping_percent(const Layout& layout, const Properties& properties);

/// The greatest height of the deck's top above its bearings at an end or an articulation, if the
/// case tells it.
std::optional<double> depth_at_ends(const Layout& layout, const Properties& properties);

/// The deck, cut at its supports, its articulations, its point masses and its segments' ends.
std::vector<DeckPiece> pieces_of(const Layout& layout, const Properties& properties);

/// A deck that is given by its first frequency must have been given a stiffness by now.
Structure make_structure(const Layout& layout, const Properties& properties);

}  // namespace viaduct::bridge
