// Calls code that is not ours, and turns its crash or its exit into an error.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace viaduct::bridge {

/// Throws a std::runtime_error that says what `job` did, after its `name`. The process may be
/// damaged by then, and should report the error and end. For one thread at a time.
void guarded(const std::string& name, const std::function<void()>& job);

/// The error of a job that was ended from within, and so has done no damage.
struct Abandoned : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// From within such a job: ends it, with an error that says what it did.
[[noreturn]] void abandon_guarded(std::string_view what);

}  // namespace viaduct::bridge
