// A deck as mechanics sees it: stretches of constant section, on supports, under tracks.
// x runs along the deck from its start, y across it from its centre line, and deflections down.
#pragma once

#include <cstddef>
#include <optional>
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

/// The soil under a footing in one of its movements, and the footing's inertia in it.
struct SoilSpring {
  double stiffness = 0, inertia = 0;
  double dashpot = 0;  ///< for the waves that the soil carries away

  bool operator==(const SoilSpring&) const = default;
};

/// A rigid footing on soil. It pitches about the axis across the deck, and rolls about that along.
struct Footing {
  SoilSpring vertical, along, pitch, roll;
  double extra_damping = 0;  ///< the soil's ratio, above the least of the structure's

  bool operator==(const Footing&) const = default;
};

/// A line of support across the deck: its position, its stiffnesses, and any leg and footing.
struct Support {
  double x = 0;
  double vertical = rigid, rotational = 0;  ///< at the leg's foot, if there is one
  Leg leg;
  double bearing_spacing = 0;  ///< square to the track, between the two under a deck that twists
  std::optional<Footing> footing{};  ///< under the bearings, or under the leg

  /// Against turning about the deck's axis, with half of the vertical stiffness in each bearing.
  [[nodiscard]] double rocking() const { return vertical * bearing_spacing * bearing_spacing / 4; }

  bool operator==(const Support&) const = default;
};

/// A line across the deck that passes no moment: a hinge, or a joint, which passes nothing at all.
struct Articulation {
  double x = 0;
  bool is_joint = false;

  bool operator==(const Articulation&) const = default;
  void serialize(auto& archive) { archive(x, is_joint); }
};

/// A mass at one place, y from the centre line.
struct PointMass {
  double x = 0, y = 0, mass = 0;

  bool operator==(const PointMass&) const = default;
};

/// A part of the deck's length.
struct DeckPart {
  double from = 0, to = 0;

  [[nodiscard]] bool holds(double x) const { return from <= x && x <= to; }
  void serialize(auto& archive) { archive(from, to); }
};

/// The mechanical model of one deck: its stretches, supports and tracks.
struct Structure {
  std::vector<Stretch> stretches;  ///< none passes a support or an articulation
  std::vector<Support> supports;
  std::vector<Articulation> articulations;  ///< by rising x; one over a support has just its x
  std::vector<PointMass> masses;
  std::vector<double> tracks;  ///< the y of each
  double skew = 0;             ///< the tangent: a support's line passes through x + skew y
  double width = 0, strip_width = 0;
  double axial = 0;          ///< of a portal frame's deck; 0: the ground holds it from swaying
  double extra_damping = 0;  ///< the deck's ratio, above that of the soil with the least
  double least_damping = 0;  ///< that least ratio; only if the footings have dashpots

  [[nodiscard]] double length() const { return stretches.back().end; }
  [[nodiscard]] std::size_t spans() const { return supports.size() - 1; }
  [[nodiscard]] double span(std::size_t i) const { return supports[i + 1].x - supports[i].x; }
  /// An overhang counts as part of the span beside it.
  [[nodiscard]] double span_at(double x) const;
  [[nodiscard]] double longest_span() const;
  [[nodiscard]] double shortest_span() const;
  /// The deck's start, its supports and its end.
  [[nodiscard]] std::vector<double> ends_and_supports() const;
  /// Null if there is none at x.
  [[nodiscard]] const Support* support_at(double x) const;
  [[nodiscard]] const Articulation* articulation_at(double x) const;
  /// The parts between the articulations.
  [[nodiscard]] std::vector<DeckPart> members() const;
  /// The parts that carry their loads alone. They end at joints, and at hinges over supports.
  [[nodiscard]] std::vector<DeckPart> girders() const;
  /// The spans of which a part covers any length.
  [[nodiscard]] std::vector<double> spans_under(DeckPart part) const;
  /// That of the deck and its point masses, without legs and footings.
  [[nodiscard]] double deck_mass() const;
  /// Whether any girder has several spans.
  [[nodiscard]] bool is_continuous() const;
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
