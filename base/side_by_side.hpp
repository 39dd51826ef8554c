// Jobs on some threads of this process.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

#include "base/watch.hpp"

namespace viaduct {

/// Calls `work(job, thread)` for each job. The caller's thread is number 0.
template <class Work>
void side_by_side(std::size_t jobs, int threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_jobs = [&](int thread) {
    for (std::size_t job = next++; job < jobs; job = next++) {
      heed_watch();
      work(job, thread);
    }
  };
  std::vector<std::future<void>> others;
  for (int thread = 1;
       thread < std::min<std::ptrdiff_t>(threads, static_cast<std::ptrdiff_t>(jobs)); ++thread)
    others.push_back(std::async(std::launch::async, under_this_watch(take_jobs), thread));
  take_jobs(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace viaduct
