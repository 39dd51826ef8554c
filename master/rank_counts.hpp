// How many workers and servers a run has.
#pragma once

#include <cstdint>
#include <vector>

#include "cluster/host_layout.hpp"
#include "master/options.hpp"

namespace viaduct {

void check_sweeps_have_a_server(const Options& options, int servers);

/// For ranks that are yet to be made.
void deal_ranks(const Options& options, std::int64_t useful_workers, HostLayout& host_layout);
/// For ranks that have been started, of which each host has as many as it has cores.
void divide_ranks(const Options& options, std::int64_t useful_workers, HostLayout& host_layout);

}  // namespace viaduct
