// A list of hosts, as MPICH, Open MPI, TORQUE or a person writes it.
#pragma once

#include <filesystem>
#include <vector>

#include "cluster/allocation.hpp"

namespace viaduct {

constexpr int max_hosts = 4000;

/// A line is a name, then perhaps its cores and "gpus=N". A name on several lines has their sum,
/// in which a line that gives no cores counts as one.
std::vector<Host> read_host_file(const std::filesystem::path& file);

}  // namespace viaduct
