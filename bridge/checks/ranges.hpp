// The range in which each physical key lies on any real bridge, track or vehicle.
#pragma once

#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Why a user's value is nonsense, if it is. A waiver of plausibility widens the range.
std::optional<std::string> out_of_range(const Study& study, Parameter parameter, double value);

/// Throws an InputError at the first key of the case that is so, before anything is solved.
void refuse_nonsense(const Study& study);

/// Of the values that are let through, each that no real case has, with what to check.
std::vector<std::string> values_out_of_range(const Study& study);

}  // namespace viaduct::bridge
