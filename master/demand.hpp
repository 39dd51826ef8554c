// What the cases of a run ask of its ranks and devices.
#pragma once

#include <cstdint>
#include <vector>

#include "master/plan.hpp"

namespace viaduct {

/// The most that could be kept busy; for a service, any number, and for matrices none.
std::int64_t useful_workers(const std::vector<PlannedCase>& cases, const Options& options);

/// Whether the options name something that only a server does.
bool asks_for_a_server(const Options& options);

/// Whether the defaults would give a server nothing to do, so that no GPU need be woken.
bool would_leave_servers_idle(const std::vector<PlannedCase>& cases, const Options& options);

/// The precision in which a device must be able to compute for them.
Precision precision_needed(const std::vector<PlannedCase>& cases, const Options& options);

}  // namespace viaduct
