// What all bridges of a study have in common.
#pragma once

#include <array>
#include <cmath>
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

/// The supports that stand on footings, and whether the soil's dashpots count.
struct Foundation {
  std::vector<int> supports;  ///< from 1
  bool radiates = false;

  void serialize(auto& archive) { archive(supports, radiates); }
};

/// A place on the deck: so far along the line that lies at this offset from the centre.
struct Location {
  double x = 0, offset = 0;

  /// A user's solver does not say where its peaks are.
  static Location unknown() { return {std::nan(""), 0}; }
  [[nodiscard]] bool is_known() const { return !std::isnan(x); }

  bool operator==(const Location&) const = default;
  void serialize(auto& archive) { archive(x, offset); }
};

constexpr std::size_t max_tracks = 2;

/// What all bridges of a study have in common.
struct Layout {
  Model model = Model::beam;
  int spans = 1, tracks = 1;
  std::optional<SectionShape> section;
  std::optional<Portal> portal;
  Foundation foundation;
  std::vector<DeckPart> segments;  ///< with properties of their own; none overlaps another
  std::vector<Articulation> articulations;
  std::vector<Location> masses;
  /// Those of the mean bridge. All other places keep their share of the way between two of them.
  std::vector<double> ends_and_supports;
  bool lacks_twist = false, lacks_uplift = false;  ///< as an imported model's files may

  [[nodiscard]] const DeckTraits& traits() const { return traits_of(model); }
  [[nodiscard]] bool takes(Property property) const { return key_of(property).applies_to(model); }

  void serialize(auto& archive) {
    archive(model, spans, tracks, section, portal, foundation, segments, articulations, masses,
            ends_and_supports, lacks_twist, lacks_uplift);
  }
};

/// How many values a list of this property has.
int list_size(const Layout& layout, Property property);

/// The deck's start, its supports and its end.
std::vector<double> ends_and_supports_of(const Layout& layout, const Properties& properties);

}  // namespace viaduct::bridge
