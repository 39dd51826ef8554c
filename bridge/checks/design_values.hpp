// The signed envelopes of moment, shear and reaction that go into a check of strength.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// The side of a support or of a point mass on which a section lies. The reaction of a support
/// under two girders is also given for each.
enum class Side { neither, before, after };
constexpr std::array<std::string_view, 3> side_names{"", "before", "after"};

/// The characteristic values of one effect at one place. Each is a least and a greatest over the
/// scenarios. The traffic has its dynamic factors, and stands on all tracks that add to the effect.
struct DesignValue {
  Effect effect{};
  double x = 0;
  Side side = Side::neither;
  Range permanent, lm71, with_sw0, sw2, trains;
  Range total;                             ///< of the permanent load and the traffic that governs
  std::array<std::size_t, 2> scenarios{};  ///< that give the two ends of the total

  /// Of one sign.
  [[nodiscard]] Traffic governing(float Range::*sign) const;
  [[nodiscard]] Range traffic() const;
};

/// At one location of a force, where the trains give this range.
DesignValue design_value(const Study& study, const BridgeSample& mean,
                         const OutputChannels& channels, std::size_t i, Range of_trains);

/// By effect, and then along the mean deck. The profiles are those of all the trains' crossings.
std::vector<DesignValue> design_values(const Study& study, const BridgeSample& mean,
                                       const Profiles& profiles);

/// Widens them by those of another scenario. Its sections may lie elsewhere, and its deck may have
/// other lengths, so each list comes with its deck's ends and supports.
void widen(std::vector<DesignValue>& values, const std::vector<double>& marks,
           std::span<const DesignValue> others, const std::vector<double>& other_marks,
           std::size_t scenario);

}  // namespace viaduct::bridge
