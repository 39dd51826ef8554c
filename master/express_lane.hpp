// Lets a service's short jobs pass a long one.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "base/stopwatch.hpp"
#include "master/options.hpp"
#include "service/spool.hpp"

namespace viaduct {

/// A second set of ranks, on which each waiting job gets one short trial while the service's own
/// are busy. A job that does not end in it keeps its checkpoint and its place in the queue. Only
/// running a job tells its time, and the long job is not interrupted, since it may have no
/// checkpoints to go on from.
class ExpressLane {
 public:
  /// The spool must outlive it.
  ExpressLane(Options options, const Spool& spool);

  /// The service's own ranks take this job. If it is on trial, that ends first.
  void claim(const std::string& job);
  void release();

 private:
  void watch(const std::stop_token& ending);
  [[nodiscard]] std::optional<JobRecord> newest_untried() const;
  void give_trial(const JobRecord& job, const std::stop_token& ending);

  Options options_;
  const Spool* spool_;
  mutable std::mutex mutex_;
  std::condition_variable_any trial_ended_;
  std::string claimed_, on_trial_;
  Stopwatch since_claim_;
  std::set<std::string> tried_;
  std::jthread thread_;
};

}  // namespace viaduct
