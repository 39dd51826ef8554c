// The states of a bridge and of a line, from checkpoints of format 1.
#pragma once

#include "bridge/line/record_store.hpp"
#include "bridge/output/stored_names.hpp"
#include "bridge/parallel/line_driver.hpp"
#include "bridge/parallel/task_loop.hpp"

namespace viaduct::bridge {

/// The case has the settings that the run began with.
StudyState load_format_1(const BridgeCase& input, Checkpoints& checkpoints);
/// The folder gains the records of the bridges that were done.
RecordIndex load_format_1(const LineCase& input, Checkpoints& checkpoints, OutputFolder& folder);

}  // namespace viaduct::bridge
