// The command serve.
#include "master/service.hpp"

#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <thread>

#include "algebra/transfer.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "formats/casefile/fingerprint.hpp"
#include "master/case_run.hpp"
#include "master/express_lane.hpp"
#include "service/admission.hpp"
#include "service/spool.hpp"

namespace viaduct {
namespace {

using State = JobRecord::State;

constexpr int max_attempts = 3;
constexpr std::chrono::milliseconds between_looks(5);  // a shared file system gives no notice

/// The exception that ends a job which has been withdrawn.
struct Cancelled : std::exception {};

/// Whether these ranks are the express lane's, which a running service has started for one job.
bool is_trial(const Options& options) { return !options.jobs.empty(); }

/// What one service holds while it lives.
struct ServiceResources {
  explicit ServiceResources(const Options& options)
      : admission(options.solvers), spool(Spool::own(options.spool)) {
    if (!is_trial(options) && !lock.emplace(spool.lock_file(), lock_patience(true)).granted())
      throw InputError("another service is running on {}; submit to it, or choose another folder",
                       options.spool.string());
  }

  Admission admission;
  Spool spool;
  std::optional<FileLock> lock;
};

/// Whether a job would have ended so on a machine that it had to itself.
bool is_own_fault(const std::exception& error) {
  return exit_status(error) == bad_input_status &&
         dynamic_cast<const OutOfMemory*>(&error) == nullptr;
}

/// The loop that runs a spool's jobs in turn on one pool of ranks.
class Service {
 public:
  Service(const Options& options, RankPool& pool, const Console& console)
      : options_(options),
        resources_(options),
        spool_(&resources_.spool),
        pool_(&pool),
        console_(&console) {
    options_.resume = true;
  }

  void run() {
    if (is_trial(options_)) return see_to(options_.jobs.front());
    spdlog::info("serving {}", options_.spool.string());
    ExpressLane express(options_, *spool_);
    for (; !stop_requested(); std::this_thread::sleep_for(between_looks)) {
      for (const JobRecord& listed : spool_->queue()) {
        if (stop_requested()) break;
        express.claim(listed.id);
        see_to(listed.id);
        express.release();
      }
    }
    if (!spool_->queue().empty()) throw Stopped("stopped; the queue is kept");
  }

 private:
  void see_to(const std::string& job) {
    std::optional<JobRecord> found = spool_->find(job);
    if (!found) return;
    JobRecord& record = *found;
    if (record.state == State::done && !spool_->is_queued(job))
      return spool_->retire(record);  // in its trial
    bool ranks_are_sound = true;
    try {
      if (!record.has_ended()) run_job(record);
    } catch (const Stopped&) {
      record.state = State::waiting;
      if (!is_trial(options_)) --record.attempts;
      spool_->note(record);
      throw Stopped(is_trial(options_) ? "the job waits for its turn"
                                       : "stopped; the queue is kept");
    } catch (const std::exception& error) {
      if (is_trial(options_) && spool_->is_queued(job) && !is_own_fault(error)) throw;
      record.state = spool_->is_queued(record.id) ? State::failed : State::cancelled;
      record.exit_status = exit_status(error);
      if (record.state == State::failed) record.message = error.what();
      ranks_are_sound = dynamic_cast<const RankFailure*>(&error) == nullptr;
    }
    spool_->retire(record);
    spdlog::info("{} of {}: {}{}", record.id, record.user, record.state_name(),
                 record.state == State::failed ? ": " + record.message : "");
    console_->tell(LineKind::served);
    free_ranks(ranks_are_sound);
  }

  void run_job(JobRecord& record) {
    // Ranks that die beside another job say nothing against this one, so a trial is no attempt.
    if (!is_trial(options_) && record.attempts++ >= max_attempts)
      throw std::runtime_error(fmt::format(
          "the service's ranks died in each of {} attempts at this job; try it with viaduct run",
          max_attempts));
    record.state = State::running;
    spool_->note(record);
    const std::unique_ptr<Case> input =
        read_case(resources_.admission.source_of(spool_->unpack(record.id)));
    input->prepare();
    Stopwatch since_look;
    record.message = run_case(*input, fingerprint_of(input->source()), spool_->results(record.id),
                              options_, *pool_,
                              [&](const Progress& progress) {
                                if (since_look.seconds() < 0.25) return;
                                since_look = {};
                                follow(progress, record);
                              })
                         .text;
    record.state = State::done;
    record.percent = 100;
  }

  void follow(const Progress& progress, JobRecord& record) const {
    if (!spool_->is_queued(record.id)) throw Cancelled();
    const auto percent = static_cast<int>(100 * progress.done / progress.total);
    const bool further = progress.resumed > record.resumed_crossings;
    if (percent == record.percent && !further) return;
    record.percent = percent;
    record.resumed_crossings = progress.resumed;
    if (further && !is_trial(options_)) record.attempts = 1;
    spool_->note(record);
  }

  /// Of a job that was not finished. With a launcher, new ranks are quicker than a long task.
  void free_ranks(bool are_sound) const {
    const double patience_seconds =
        console_->supervised() ? 2 : std::numeric_limits<double>::infinity();
    if ((are_sound || !console_->supervised()) && pool_->abandon_case(patience_seconds)) return;
    console_->tell(LineKind::renew);
    World::abort(failed_status);
  }

  Options options_;
  ServiceResources resources_;
  const Spool* spool_;
  RankPool* pool_;
  const Console* console_;
};

}  // namespace

void prepare_service(const Options& options) { const ServiceResources trial(options); }

void serve_jobs(const Options& options, RankPool& pool, const Console& console) {
  umask(S_IWGRP | S_IWOTH);  // submitters may read what the service writes, and not change it
  Service(options, pool, console).run();
}

}  // namespace viaduct
