// Lets a service's short jobs pass a long one.
#include "master/express_lane.hpp"

#include <spdlog/spdlog.h>

#include "base/stop.hpp"
#include "cluster/child_process.hpp"
#include "master/console.hpp"

namespace viaduct {
namespace {

constexpr double long_job_seconds = 2;  // until then, waiting is about as quick as new ranks
constexpr double min_trial_seconds = 5, max_trial_seconds = 60;
constexpr std::chrono::milliseconds between_searches(100);

}  // namespace

ExpressLane::ExpressLane(Options options, const Spool& spool)
    : options_(std::move(options)),
      spool_(&spool),
      thread_([this](const std::stop_token& ending) { watch(ending); }) {}

void ExpressLane::claim(const std::string& job) {
  std::unique_lock lock(mutex_);
  claimed_ = job;
  trial_ended_.wait(lock, [&] { return on_trial_ != job; });
  since_claim_ = {};
}

void ExpressLane::release() {
  const std::scoped_lock lock(mutex_);
  tried_.erase(std::exchange(claimed_, {}));
}

void ExpressLane::watch(const std::stop_token& ending) {
  std::unique_lock lock(mutex_);
  while (!trial_ended_.wait_for(lock, ending, between_searches,
                                [&] { return ending.stop_requested(); })) {
    if (claimed_.empty() || since_claim_.seconds() < long_job_seconds) continue;
    try {
      const std::optional<JobRecord> job = newest_untried();
      if (!job) continue;
      tried_.insert(on_trial_ = job->id);
      lock.unlock();
      give_trial(*job, ending);
    } catch (const std::exception& error) {
      spdlog::warn("a waiting job could not be tried: {}", error.what());
    }
    if (!lock) lock.lock();
    on_trial_.clear();
    trial_ended_.notify_all();
  }
}

// So a short job does not wait for the trials of a whole batch that came just before it.
std::optional<JobRecord> ExpressLane::newest_untried() const {
  std::vector<JobRecord> queue = spool_->queue();
  std::erase_if(queue, [&](const JobRecord& job) {
    return job.has_ended() || job.id == claimed_ || tried_.contains(job.id);
  });
  return queue.empty() ? std::nullopt : std::optional(queue.back());
}

void ExpressLane::give_trial(const JobRecord& job, const std::stop_token& ending) {
  Options options = options_;
  options.jobs = {job.id};
  options.restarts = 0;
  std::vector<std::string> command = command_line(options);
  command.insert(command.begin(),
                 {"sh", "-c", fmt::format("unset {}; exec \"$@\"", supervisor_variable), "sh"});
  spdlog::info("{} of {} is tried beside the running job", job.id, job.user);
  ChildProcess trial(command);
  const Stopwatch elapsed;
  const auto is_over = [&] {
    if (ending.stop_requested() || stop_requested()) return true;
    if (elapsed.seconds() < min_trial_seconds) return false;
    const std::scoped_lock lock(mutex_);
    return elapsed.seconds() > max_trial_seconds || claimed_ == job.id || newest_untried();
  };
  const auto pass_on = [](std::string_view line) { spdlog::info("trial: {}", line); };
  while (!is_over() && trial.relay_lines(pass_on)) {
  }
  trial.ask_to_stop();
  while (trial.relay_lines(pass_on)) {
  }
  std::ignore = trial.status();
  if (auto left = spool_->find(job.id); left && left->state == JobRecord::State::running) {
    left->state = JobRecord::State::waiting;
    spool_->note(*left);
  }
}

}  // namespace viaduct
