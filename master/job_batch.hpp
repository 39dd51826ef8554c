// Numbered jobs that need nothing of each other, shared among threads or servers.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "master/rank_pool.hpp"

namespace viaduct {

/// Whether jobs go to whoever is free, or are dealt out in turn beforehand.
enum class JobSchedule { queue, dealt };
constexpr std::array<std::string_view, 2> job_schedule_names{"queue", "static"};

/// A set of independent, numbered jobs.
/// They start in their order. After a signal or a failure no more start, and those in hand are
/// waited for. `meanwhile` is called often, on the caller's thread.
struct JobBatch {
  std::size_t count = 0;
  JobSchedule schedule = JobSchedule::queue;
  std::function<void()> meanwhile = [] {};
};

/// Of several failures, that of the first job is thrown.
void run_on_threads(const JobBatch& batch, int threads,
                    const std::function<void(std::size_t job)>& work);

/// A server has one at a time, and answers it with one message.
void run_on_servers(const JobBatch& batch, RankPool& pool,
                    const std::function<void(std::size_t job, int rank)>& send,
                    const std::function<void(std::size_t job, const Arrival&)>& receive);

}  // namespace viaduct
