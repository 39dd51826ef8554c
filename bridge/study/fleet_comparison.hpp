// A new train beside those that run already.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// One quantity under one new train, where it is highest beside the worst of the present fleet's.
struct FleetRatio {
  std::string train, quantity;    ///< the latter ends in its unit
  double value = 0, present = 0;  ///< a force has its sign
  std::string present_train{};
  double x = 0;
  std::string scenario{};

  [[nodiscard]] double ratio() const { return value == 0 ? 0 : std::abs(value / present); }
  [[nodiscard]] bool is_worse() const { return ratio() > 1; }
};

/// On the mean bridge, which has all its effects. Each train runs at all speeds up to its own, or
/// the line's if that is lower, and does its fatigue damage at the highest of them.
std::vector<FleetRatio> compare_fleet(const Study& study, const BridgeSample& mean);

/// Keeps the higher ratio of each train and quantity. The others are those of this scenario.
void keep_higher(std::span<const FleetRatio> others, const std::string& scenario,
                 std::vector<FleetRatio>& ratios);

}  // namespace viaduct::bridge
