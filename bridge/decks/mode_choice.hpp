// Which of a deck's modes the code wants (EN 1990, A2.4.4.2.1).
#pragma once

#include <optional>
#include <span>

#include "bridge/model/modal_model.hpp"

namespace viaduct::bridge {

/// The lowest mode that does much to carry the trains, unlike a frame's sway or a deck's roll.
std::size_t fundamental_mode(std::span<const double> frequencies,
                             std::span<const double> amplitudes);

/// The same for one girder of a chain.
std::size_t fundamental_of_girder(const ModeList& modes, std::size_t girder);

/// Absent unless these reach far enough to tell. `scale` makes them circular. The code's three
/// modes count from the fundamental, among those that move a track. Each girder of a chain has
/// three of its own.
std::optional<ModeChoice> modes_by_code(const ModeList& modes, double scale);

}  // namespace viaduct::bridge
