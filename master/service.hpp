// The command serve: runs the jobs of a spool on ranks that stay.
#pragma once

#include "master/console.hpp"
#include "master/crew.hpp"
#include "master/options.hpp"

namespace viaduct {

/// Makes the spool, and finds what would keep a service from starting on it.
void prepare_service(const Options& options);

/// Until a signal comes. If jobs are then left, that is Stopped.
void serve_jobs(const Options& options, Crew& crew, const Console& console);

}  // namespace viaduct
