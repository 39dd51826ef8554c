// The modes of a bridge from its measured records.
#pragma once

#include "bridge/identification/modes.hpp"
#include "bridge/records/record.hpp"

namespace viaduct::bridge {

constexpr double usual_highest_hz = 50;

/// From the free decay after each passage, and from the ambient vibration between them. The result
/// has no modes if the records are too short or too noisy to show any.
Identification identify(std::span<const Record> records, double highest_hz, int threads);

}  // namespace viaduct::bridge
