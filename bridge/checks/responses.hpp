// What one bridge's checks come to: for the verdict, and for the methods of reliability.
#pragma once

#include <span>

#include "bridge/checks/check_search.hpp"
#include "bridge/checks/task_result.hpp"
#include "reliability/limit_state.hpp"

namespace viaduct::bridge {

/// Adds a sample's checks and its passing speed. Gives the number of the first of the study's
/// speeds at which it fails the limit state, or their count.
int check_sample(const Study& study, std::int64_t sample, CheckSearch& search,
                 Examination& examination);

/// For a bridge of a line, adds what a sample shows of each train alone.
void check_trains(CheckSearch& search, Examination& examination);

/// How near a trial comes to failing the limit state.
Response response_of(const Study& study, CheckSearch& search, const LimitStateOptions& terms);

/// Of a trial that cannot be solved as the code asks, which counts as failing.
constexpr float unsolved_utilisation = 2;

}  // namespace viaduct::bridge
