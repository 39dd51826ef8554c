// What drawing.js needs of a deck: its shape, its parts and its first modes.
#pragma once

#include <nlohmann/json.hpp>

#include "bridge/decks/deck.hpp"

namespace viaduct::bridge {

/// With floats, numbers are written in few digits.
using ChartJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                       std::uint64_t, float>;

ChartJson drawing_json(const Study& study, const BridgeSample& mean);

}  // namespace viaduct::bridge
