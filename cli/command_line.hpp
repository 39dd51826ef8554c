// Reading the command line.
#pragma once

#include "master/options.hpp"

namespace viaduct {

/// Bad usage is an InputError.
Options parse_command_line(int argc, const char* const* argv);

}  // namespace viaduct
