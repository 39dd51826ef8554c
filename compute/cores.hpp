// The cores that this process may run on.
#pragma once

#include <span>
#include <vector>

namespace viaduct {

/// By the system's numbers, with those of one socket together, and those of one physical core.
std::vector<int> allowed_cores();
int available_cores();

/// Keeps every thread of this process, present and to come, on these.
void pin_to(std::span<const int> cores);

}  // namespace viaduct
