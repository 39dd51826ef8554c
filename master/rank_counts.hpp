// How many workers and servers a run has.
#pragma once

#include <cstdint>
#include <vector>

#include "cluster/seating.hpp"
#include "master/plan.hpp"

namespace viaduct {

void check_sweeps_have_a_server(const Options& options, int servers);

/// The most that could be kept busy; for a service, any number, and for matrices none.
std::int64_t useful_workers(const std::vector<PlannedCase>& cases, const Options& options);

/// Whether the defaults would give a server nothing to do, so that no GPU need be woken.
bool is_for_workers_alone(const std::vector<PlannedCase>& cases, const Options& options);

/// For ranks that are yet to be made.
void deal_ranks(const Options& options, std::int64_t useful_workers, Seating& sites);
/// For ranks that have been started, of which each site has as many as it has cores.
void divide_ranks(const Options& options, std::int64_t useful_workers, Seating& sites);

}  // namespace viaduct
