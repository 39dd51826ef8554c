// Numbered jobs that need nothing of each other.
#include "master/job_batch.hpp"

#include <atomic>
#include <future>
#include <mutex>

#include "base/stop.hpp"

namespace viaduct {
namespace {

/// A thread-safe queue that gives each taker its next job, and keeps the first failure.
class JobQueue {
 public:
  JobQueue(const JobBatch& batch, std::size_t takers) : batch_(&batch), taken_(takers) {}

  std::optional<std::size_t> next(std::size_t taker) {
    const std::scoped_lock lock(mutex_);
    const std::size_t job = batch_->schedule == JobSchedule::queue
                                ? started_++
                                : taker + taken_.size() * taken_[taker]++;
    if (job >= batch_->count || !failures_.empty() || stop_requested()) return std::nullopt;
    return job;
  }

  void attempt(std::size_t job, const std::function<void()>& step) {
    try {
      step();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failures_.emplace(job, std::current_exception());
    }
  }

  void meanwhile() { attempt(batch_->count, batch_->meanwhile); }

  void finish() const {
    if (!failures_.empty()) std::rethrow_exception(failures_.begin()->second);
  }

 private:
  const JobBatch* batch_;
  std::mutex mutex_;
  std::size_t started_ = 0;
  std::vector<std::size_t> taken_;
  std::map<std::size_t, std::exception_ptr> failures_;
};

}  // namespace

void run_on_threads(const JobBatch& batch, int threads,
                    const std::function<void(std::size_t job)>& work) {
  using namespace std::chrono_literals;
  const std::size_t takers = std::min<std::size_t>(threads, batch.count);
  JobQueue job_queue(batch, takers);
  std::vector<std::future<void>> running;
  running.reserve(takers);
  for (std::size_t taker = 0; taker < takers; ++taker) {
    running.push_back(std::async(std::launch::async, [&, taker] {
      while (const auto job = job_queue.next(taker)) job_queue.attempt(*job, [&] { work(*job); });
    }));
  }
  for (const std::future<void>& thread : running) {
    while (thread.wait_for(20ms) == std::future_status::timeout) job_queue.meanwhile();
  }
  job_queue.finish();
}

void run_on_servers(const JobBatch& batch, RankPool& pool,
                    const std::function<void(std::size_t job, int rank)>& send,
                    const std::function<void(std::size_t job, const Arrival&)>& receive) {
  const std::vector<int>& servers = pool.servers();
  JobQueue job_queue(batch, servers.size());
  std::map<int, std::size_t> in_hand;
  const auto supply = [&](int rank) {
    const auto job = job_queue.next(std::ranges::find(servers, rank) - servers.begin());
    if (!job) return;
    job_queue.attempt(*job, [&] {
      send(*job, rank);
      in_hand[rank] = *job;
    });
  };
  std::ranges::for_each(servers, supply);
  for (; !in_hand.empty(); job_queue.meanwhile()) {
    const auto arrival = pool.listen();
    if (!arrival) continue;
    const auto done = in_hand.extract(arrival->from);
    if (done.empty()) pool.link().reject(*arrival);
    job_queue.attempt(done.mapped(), [&] { receive(done.mapped(), *arrival); });
    supply(arrival->from);
  }
  job_queue.finish();
}

}  // namespace viaduct
