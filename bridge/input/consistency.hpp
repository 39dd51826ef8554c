// Which properties each kind of deck needs, and which exclude each other.
#pragma once

#include <string>

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Throws an InputError at the first fault. `place` is that of [bridge].
void check_consistency(const Study& study, const std::string& place);

}  // namespace viaduct::bridge
