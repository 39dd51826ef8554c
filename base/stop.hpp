// The signals that ask a run to save its work and end.
#pragma once

namespace viaduct {

/// From now on, SIGINT, SIGTERM and SIGUSR1 only set the flag. MPI and the drivers of devices
/// take some of them when they start, so this is called again after each.
void catch_stop_signals();
/// Makes an exception of the parent's SIGTERM, unless a stop is under way.
void die_when_parent_terminates();
void request_stop();
bool stop_requested();

}  // namespace viaduct
