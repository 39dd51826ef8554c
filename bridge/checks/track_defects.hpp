// Whether a track's own profile can stand for the code's factor for track defects.
#pragma once

#include <optional>
#include <string>

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// A random profile has, and so has a measured one with short waves along most of the deck.
bool has_own_defects(const Study& study);

/// What suggests a slip of units in a measured profile.
std::optional<std::string> odd_profile(const Study& study);

}  // namespace viaduct::bridge
