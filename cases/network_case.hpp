// A case file of kind "network", read and checked.
#pragma once

#include <toml++/toml.h>

#include "cases/case.hpp"

namespace viaduct {

/// Reads the targets whole, and of the inputs only their shapes.
NetworkCase read_network_document(const toml::table& document, CaseSource source);

}  // namespace viaduct
