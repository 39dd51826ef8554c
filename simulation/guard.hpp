// Calls code that is not ours, and turns its crash or its exit into an error.
#pragma once

#include <functional>
#include <string>

namespace viaduct {

/// Throws a std::runtime_error that says what `job` did, after its `name`. The process may be
/// damaged by then, and should report the error and end. For one thread at a time.
void guarded(const std::string& name, const std::function<void()>& job);

}  // namespace viaduct
