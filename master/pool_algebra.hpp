// Dense algebra on the servers of the rank pool.
#pragma once

#include "master/rank_pool.hpp"
#include "protocol/server_algebra.hpp"

namespace viaduct {

/// The servers hold its matrices until the case is closed.
ServerAlgebra on_servers(const RankPool& pool);

/// Works for the library in another process, until that has gone.
void serve_client(const Options& options, RankPool& pool);

}  // namespace viaduct
