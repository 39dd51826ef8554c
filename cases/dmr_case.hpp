// A case file of kind "dmr".
#pragma once

#include <toml++/toml.h>

#include "cases/case.hpp"

namespace viaduct {

/// Looks at the first rows of each file.
DmrCase read_dmr_document(const toml::table& document, CaseSource source);

}  // namespace viaduct
