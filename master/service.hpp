// The command serve: runs the jobs of a spool on ranks that stay.
#pragma once

#include "master/console.hpp"
#include "master/options.hpp"
#include "master/rank_pool.hpp"

namespace viaduct {

/// Makes the spool, and finds what would keep a service from starting on it.
void prepare_service(const Options& options);

/// Until a signal comes. If jobs are then left, that is Stopped.
void serve_jobs(const Options& options, RankPool& pool, const Console& console);

}  // namespace viaduct
