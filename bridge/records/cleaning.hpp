// From a logger's channels to sensors that can be used, and the faults that they had.
#pragma once

#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// The sensors come with their offsets, and with NaN for missing readings. Dead ones are removed.
void clean(Record& record, int threads);

/// Removes the sensors that show nothing of the trains that the others show.
void remove_deaf_sensors(Record& record);

}  // namespace viaduct::bridge
