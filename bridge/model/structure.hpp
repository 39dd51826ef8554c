// A deck as mechanics sees it: stretches of constant section, on supports, under tracks.
// x runs along the deck from its start, y across it from its centre line, and deflections down.
#pragma once

#include <cstddef>
#include <vector>

#include "bridge/model/parameter.hpp"

namespace viaduct::bridge {

/// The stiffnesses and masses of a deck's cross-section.
/// Stiffnesses are those of the whole width, and masses are per length.
struct Section {
  double bending = 0;
  double shear = rigid;
  double torsion = 0;                   ///< a beam with none does not twist
  double transverse = 0, coupling = 0;  ///< a plate's bending across, and Poisson's share
  double transverse_shear = rigid;      ///< a plate's
  double mass = 0;
  double polar_mass = 0;   ///< a beam's
  double rotary_mass = 0;  ///< a thick plate's, about its middle surface
  double strip_mass = 0;   ///< a plate's ballast, which lies on a strip along its centre

  bool operator==(const Section&) const = default;
};

/// A length of deck with a constant cross-section.
struct Stretch {
  double start = 0, end = 0;
  Section section;

  bool operator==(const Stretch&) const = default;
};

/// A wall or pier, built into the deck at its top.
struct Leg {
  double height = 0;  ///< 0: the deck rests on the support itself
  double bending = 0, axial = 0, mass = 0;

  bool operator==(const Leg&) const = default;
};

/// A line of support across the deck: its position, its stiffnesses, and any leg.
struct Support {
  double x = 0;
  double vertical = rigid, rotational = 0;  ///< at the leg's foot, if there is one
  Leg leg;
  double bearing_spacing = 0;  ///< square to the track, between the two under a deck that twists

  /// Against turning about the deck's axis, with half of the vertical stiffness in each bearing.
  [[nodiscard]] double rocking() const { return vertical * bearing_spacing * bearing_spacing / 4; }

  bool operator==(const Support&) const = default;
};

/// The mechanical model of one deck: its stretches, supports and tracks.
struct Structure {
  std::vector<Stretch> stretches;  ///< none passes a support
  std::vector<Support> supports;
  std::vector<double> tracks;  ///< the y of each
  double skew = 0;             ///< the tangent: a support's line passes through x + skew y
  double width = 0, strip_width = 0;
  double axial = 0;  ///< of a portal frame's deck; 0: the ground holds it from swaying

  [[nodiscard]] double length() const { return stretches.back().end; }
  [[nodiscard]] std::size_t spans() const { return supports.size() - 1; }
  [[nodiscard]] double span(std::size_t i) const { return supports[i + 1].x - supports[i].x; }
  /// An overhang counts as part of the span beside it.
  [[nodiscard]] double span_at(double x) const;
  [[nodiscard]] double longest_span() const;
  [[nodiscard]] double shortest_span() const;
  /// The deck's start, its supports and its end.
  [[nodiscard]] std::vector<double> ends_and_supports() const;
  [[nodiscard]] bool twists() const { return stretches.front().section.torsion > 0; }
  [[nodiscard]] bool has_legs() const { return supports.front().leg.height > 0; }

  bool operator==(const Structure&) const = default;
};

/// The reference stiffness and mass by which a structure is normalised.
struct Scale {
  double stiffness = 0, mass = 0;
};

/// Divides all stiffnesses by the largest in bending, and all masses by the largest. Structures
/// that differ only by a factor on each become equal, and so can share their modes.
Scale normalise(Structure& structure);

/// The point that lies between the marks `to` as x does between the marks `from`.
double corresponding(double x, const std::vector<double>& from, const std::vector<double>& to);

}  // namespace viaduct::bridge
