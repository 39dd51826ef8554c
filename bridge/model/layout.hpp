// What all bridges of a study have in common.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "bridge/model/parameter.hpp"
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

constexpr std::size_t max_tracks = 2;

/// What all bridges of a study have in common.
struct Layout {
  Model model = Model::beam;
  int spans = 1, tracks = 1;
  std::optional<SectionShape> section;
  std::optional<Portal> portal;
  std::vector<Segment> segments;  ///< none overlaps another
  /// Those of the mean bridge. Segments and points keep their places between them.
  std::vector<double> ends_and_supports;

  [[nodiscard]] const DeckTraits& traits() const { return traits_of(model); }
  [[nodiscard]] bool takes(Property property) const { return key_of(property).applies_to(model); }

  void serialize(auto& archive) {
    archive(model, spans, tracks, section, portal, segments, ends_and_supports);
  }
};

/// How many values a list of this property has.
int list_size(const Layout& layout, Property property);

/// The deck's start, its supports and its end.
std::vector<double> ends_and_supports_of(const Layout& layout, const Properties& properties);

}  // namespace viaduct::bridge
