// The worker: does what the master asks until it is told to close.
#pragma once

#include "protocol/link.hpp"
#include "protocol/pool_messages.hpp"

namespace viaduct::bridge {

/// An order that fails is answered with the failure, and the worker goes on.
void work(const Link& link, const Assignment& assignment);

}  // namespace viaduct::bridge
