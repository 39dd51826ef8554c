// Numbered jobs that need nothing of each other.
#include "master/errands.hpp"

#include <atomic>
#include <future>
#include <mutex>

#include "base/stop.hpp"

namespace viaduct {
namespace {

/// Says which job each taker has next, and keeps the first failure. Takers may call it at once.
class Rota {
 public:
  Rota(const Errands& errands, std::size_t takers) : errands_(&errands), taken_(takers) {}

  std::optional<std::size_t> next(std::size_t taker) {
    const std::scoped_lock lock(mutex_);
    const std::size_t job = errands_->schedule == JobSchedule::queue
                                ? started_++
                                : taker + taken_.size() * taken_[taker]++;
    if (job >= errands_->count || !failures_.empty() || stop_requested()) return std::nullopt;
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

  void meanwhile() { attempt(errands_->count, errands_->meanwhile); }

  void finish() const {
    if (!failures_.empty()) std::rethrow_exception(failures_.begin()->second);
  }

 private:
  const Errands* errands_;
  std::mutex mutex_;
  std::size_t started_ = 0;
  std::vector<std::size_t> taken_;
  std::map<std::size_t, std::exception_ptr> failures_;
};

}  // namespace

void run_on_threads(const Errands& errands, int threads,
                    const std::function<void(std::size_t job)>& work) {
  using namespace std::chrono_literals;
  const std::size_t takers = std::min<std::size_t>(threads, errands.count);
  Rota rota(errands, takers);
  std::vector<std::future<void>> running;
  running.reserve(takers);
  for (std::size_t taker = 0; taker < takers; ++taker) {
    running.push_back(std::async(std::launch::async, [&, taker] {
      while (const auto job = rota.next(taker)) rota.attempt(*job, [&] { work(*job); });
    }));
  }
  for (const std::future<void>& thread : running) {
    while (thread.wait_for(20ms) == std::future_status::timeout) rota.meanwhile();
  }
  rota.finish();
}

void run_on_servers(const Errands& errands, Crew& crew,
                    const std::function<void(std::size_t job, int rank)>& send,
                    const std::function<void(std::size_t job, const Arrival&)>& receive) {
  const std::vector<int>& servers = crew.servers();
  Rota rota(errands, servers.size());
  std::map<int, std::size_t> in_hand;
  const auto supply = [&](int rank) {
    const auto job = rota.next(std::ranges::find(servers, rank) - servers.begin());
    if (!job) return;
    rota.attempt(*job, [&] {
      send(*job, rank);
      in_hand[rank] = *job;
    });
  };
  std::ranges::for_each(servers, supply);
  for (; !in_hand.empty(); rota.meanwhile()) {
    const auto arrival = crew.listen();
    if (!arrival) continue;
    const auto done = in_hand.extract(arrival->from);
    if (done.empty()) crew.link().reject(*arrival);
    rota.attempt(done.mapped(), [&] { receive(done.mapped(), *arrival); });
    supply(arrival->from);
  }
  rota.finish();
}

}  // namespace viaduct
