// From a case's numbers to the structure that they describe.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/model/property.hpp"
#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// The form of a cross-section that is given by its dimensions.
enum class SectionShape { rectangle, box, i_beam };
constexpr std::array<std::string_view, 3> section_shape_names{"rectangle", "box", "I"};

/// How the legs of a portal frame are held at the ground.
enum class Feet { fixed, pinned };
constexpr std::array<std::string_view, 2> feet_names{"fixed", "pinned"};

/// The boundary conditions of a portal frame: its feet, and whether it may sway.
struct Portal {
  Feet feet = Feet::fixed;
  bool sway = true;

  void serialize(auto& archive) { archive(feet, sway); }
};

/// A part of the mean deck that has properties of its own.
struct Segment {
  double from = 0, to = 0;

  void serialize(auto& archive) { archive(from, to); }
};

/// What all bridges of a study have in common.
struct Layout {
  Model model = Model::beam;
  int spans = 1, tracks = 1;
  std::optional<SectionShape> section;
  std::optional<Portal> portal;
  std::vector<Segment> segments;  ///< none overlaps another
  /// Those of the mean bridge. Segments and points keep their places between them.
  std::vector<double> marks;

  [[nodiscard]] bool is_imported() const {
    return model == Model::modes || model == Model::matrices;
  }

  void serialize(auto& archive) { archive(model, spans, tracks, section, portal, segments, marks); }
};

/// How many values a list of this property has.
int list_size(const Layout& layout, Property property);

/// The deck's start, its supports and its end.
std::vector<double> marks_of(const Layout& layout, const Properties& properties);

/// Why numbers that are each possible make no bridge together, and the one to blame.
struct InvalidGeometry {
  Parameter parameter;
  std::string reason;
};
std::optional<InvalidGeometry> find_misfit(const Layout& layout, const Properties& properties);

/// A deck that is given by its first frequency must have been given a stiffness by now.
Structure make_structure(const Layout& layout, const Properties& properties);

}  // namespace viaduct::bridge
