// What a run will do, settled and checked before any rank is made.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "cases/case.hpp"
#include "cluster/seating.hpp"
#include "master/options.hpp"

namespace viaduct {

struct PlannedCase {
  Case input;
  std::filesystem::path folder;
};

/// A service has none.
std::vector<PlannedCase> plan_cases(const Options& options);

/// Makes sure that each can be written, and unless the run resumes, that no checkpoint is in it.
void prepare_folders(const std::vector<PlannedCase>& cases, const Options& options);

/// The most that could be kept busy; for a service, any number, and for matrices none.
std::int64_t useful_workers(const std::vector<PlannedCase>& cases, const Options& options);

/// Whether the defaults would give a server nothing to do, so that no GPU need be woken.
bool is_for_workers_alone(const std::vector<PlannedCase>& cases, const Options& options);

/// For ranks that are yet to be made.
void deal_ranks(const Options& options, std::int64_t useful_workers, Seating& sites);
/// For ranks that have been started, of which each site has as many as it has cores.
void divide_ranks(const Options& options, std::int64_t useful_workers, Seating& sites);

}  // namespace viaduct
