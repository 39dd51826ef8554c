// The channels of an array of numbers, which has no header of its own.
#pragma once

#include <span>

#include "base/dense.hpp"
#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

/// Time runs along the array's longer side. Its columns have the headings, if any are given. The
/// time is the column that they name so, or without them a first column that only rises.
void add_array(Source array, std::span<const std::string> headings, LoggedFile& file);

}  // namespace viaduct::logger
