// The workbench over HTTP, for the one user who started it.
#pragma once

#include <filesystem>
#include <optional>

namespace viaduct::workbench {

/// Prints its address, and serves the present folder until a signal comes. With a port of 0 it
/// takes any that is free.
void serve(const std::optional<std::filesystem::path>& opened, int port, bool opens_browser);

}  // namespace viaduct::workbench
