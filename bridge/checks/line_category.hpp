// The line categories of EN 15528: those that a bridge carries, and those that a train needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// Of each of `line_categories()`, whether it holds.
using Categories = std::vector<bool>;

/// Those whose wagons, with their dynamic factor, give no more moment, shear or reaction than the
/// multiple of Φ·LM71 for which the bridge is rated. Absent if it has no rating or gives no forces.
std::optional<Categories> carried_categories(const Study& study, const BridgeSample& mean);

/// "D2, C4": the highest of them, where neither includes the other. Or "none".
std::string highest_categories_text(const Categories& carried);

/// The lowest whose wagons have as heavy an axle as the train, and give as much moment and shear on
/// simple spans of 1 to 100 m. Or "none".
std::string needed_categories_text(const Train& train);

}  // namespace viaduct::bridge
