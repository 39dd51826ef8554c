// The key `layers` of a network.
#pragma once

#include "formats/casefile/case_table.hpp"
#include "neural/layer.hpp"

namespace viaduct::network {

/// No batch of one layer's results, and no model, may have more entries.
constexpr std::int64_t max_layer_entries = (1U << 31U) - 1;

/// Finds the shape of each. One that does not fit is an InputError with both shapes.
Layers read_layers(const CaseValue& list, const Extent& input);

}  // namespace viaduct::network
