// Bearings and dampers: what the direct method adds to a linear deck.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "bridge/model/parameter.hpp"

namespace viaduct::bridge {

constexpr std::array<std::string_view, 4> attachment_names{"bilinear", "friction", "viscous",
                                                           "tuned_mass"};

/// A nonlinear bearing, a viscous damper or a tuned mass, and where it acts on the deck.
struct BearingOrDamper {
  enum class Kind { bilinear, friction, viscous, tuned_mass };

  Kind kind{};
  int part = 0;     ///< the item of its properties, among the bearings or among the dampers
  int support = 0;  ///< a bearing's, from 1
  double x = 0;     ///< on the mean deck
  std::optional<double>
      offset{};                 ///< absent: under the first track, or for a bearing at the centre
  std::optional<double> lever;  ///< it acts along the deck, so far from the axis of bending

  [[nodiscard]] bool is_bearing() const { return support > 0; }

  [[nodiscard]] double y(double first_track) const {
    return offset.value_or(is_bearing() ? 0 : first_track);
  }

  void serialize(auto& archive) { archive(kind, part, support, x, offset, lever); }
};

}  // namespace viaduct::bridge
