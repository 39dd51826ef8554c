// The states of a bridge and of a line, from checkpoints of format 1.
#pragma once

#include "bridge/parallel/line_driver.hpp"
#include "bridge/parallel/stored_names.hpp"
#include "bridge/parallel/task_loop.hpp"

namespace viaduct::bridge {

/// The case has the settings that the run began with.
StudyState load_format_1(const BridgeCase& input, Checkpoints& checkpoints);
Appraisals load_format_1(const LineCase& input, Checkpoints& checkpoints);

}  // namespace viaduct::bridge
