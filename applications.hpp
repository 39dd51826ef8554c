// The applications that the program is made of.
#pragma once

#include <span>

#include "gpuserver/server.hpp"

namespace viaduct {

/// Those that add requests to a server's own.
std::span<const MakeHandler> request_handlers();

}  // namespace viaduct
