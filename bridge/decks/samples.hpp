// Draws the samples of a study.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "bridge/decks/geometry.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Why no bridge can have these properties, if none can.
std::optional<InvalidGeometry> find_invalid_geometry(const Study& study,
                                                     const Properties& properties);

/// The properties of one sample. Invalid ones are an InputError.
Properties draw_sample(const Study& study, std::int64_t sample, std::span<const double> given);

}  // namespace viaduct::bridge
