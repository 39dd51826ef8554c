// What tells one case from another, for a checkpoint.
#pragma once

#include <string>

#include "formats/casefile/case_source.hpp"

namespace viaduct {

/// Of its keys and values, with the changes made, and of the bytes of each file that it names.
/// Comments, order, spelling and the case's own name and folder have no say. Checkpoints store it,
/// so the way it is made is fixed for good.
std::string fingerprint_of(const CaseSource& source);

}  // namespace viaduct
