// The worker: does what the master asks until it is told to close.
#include "worker/worker.hpp"

#include <spdlog/spdlog.h>

#include <future>

#include "base/error.hpp"
#include "compute/cores.hpp"
#include "worker/session.hpp"
#include "worker/threshold.hpp"

namespace viaduct::bridge {
namespace {

/// A worker rank's message loop, which carries out the master's orders and reports failures.
class Worker {
 public:
  Worker(const Link& link, const Assignment& assignment) : link_(link), assignment_(&assignment) {
    if (assignment.rank_info.server) server_.emplace(link, *assignment.rank_info.server);
  }

  void run() {
    const std::string name = assignment_->rank_info.name();
    for (Arrival order; (order = link_.wait(master_rank)).tag != Close::tag;) {
      try {
        obey(order);
      } catch (const InputError& error) {
        link_.send_failure(master_rank, error);
      } catch (const std::bad_alloc&) {
        link_.send_failure(master_rank, std::runtime_error(name + ": out of memory"));
      } catch (const std::exception& error) {
        link_.send_failure(master_rank, std::runtime_error(name + ": " + error.what()));
      }
    }
    link_.discard(link_.wait(master_rank));
    if (server_) server_->close();
  }

 private:
  void obey(const Arrival& order) {
    switch (order.tag) {
      case OpenCase::tag:
        link_.discard(order);
        std::ignore = RankTimers::own().take();
        return;
      case Library::tag: {
        const auto [path, bytes] = link_.read<Library>(order);
        return provide_library(path, bytes);
      }
      case Calibrate::tag:
        return calibrate(link_.read<Calibrate>(order));
      case StartStudy::tag:
        return start(link_.read<StartStudy>(order));
      case TaskOrder::tag: {
        const Task task = link_.read<TaskOrder>(order).task;
        ++statistics_.tasks;
        return link_.send(master_rank, TaskDone{session_.value().run(task)});
      }
      case Try::tag: {
        const auto request = link_.read<Try>(order);
        ++statistics_.tasks;
        return link_.send(master_rank, Tried{session_.value().run(request)});
      }
      case Solve::tag: {
        const auto request = link_.read<Solve>(order);
        ++statistics_.tasks;
        return link_.send(master_rank, Solved{session_.value().run(request)});
      }
      case Collect::tag:
        link_.discard(order);
        return pass_share_up();
      case Replay::tag: {
        const auto request = link_.read<Replay>(order);
        return link_.send(master_rank, Replayed{session_.value().replay(request)});
      }
      case Appraise::tag:
        return appraise_bridges(link_.read<Appraise>(order));
      case CloseCase::tag:
        link_.discard(order);
        return close_case();
      default:
        link_.reject(order);
    }
  }

  /// Threads that outnumber its own cores are given because other workers have no task.
  void use_threads(int threads) const {
    const RankInfo& rank_info = assignment_->rank_info;
    pin_to(threads > std::ssize(rank_info.pinned) ? rank_info.allowed : rank_info.pinned);
    set_blas_threads(threads);
  }

  void calibrate(const Calibrate& request) {
    use_threads(request.blas_threads);
    const auto time = [&](int order) {
      const ProductTimes times = time_product(*server_, order);
      spdlog::info(
          "a product of order {} takes {:.2f} ms here, {:.2f} sent to the server and {:.2f} "
          "resident there",
          order, 1e3 * times.local, 1e3 * times.travelling, 1e3 * times.resident);
      return times;
    };
    MeasuredThresholds found;
    try {
      found.thresholds = find_thresholds(time, request.largest_order, request.clients);
    } catch (const RankFailure& failure) {
      spdlog::warn("{}, so no product goes there", failure.what());
      server_->release_all();
    }
    link_.send(master_rank, found);
  }

  void start(StartStudy order) {
    use_threads(order.placement.blas_threads);
    session_.emplace(std::move(order), server_ ? &*server_ : nullptr, statistics_);
  }

  // On a thread of its own, since the others may be a task behind. A child waits to be asked,
  // because a send that is not being received spins.
  void pass_share_up() {
    Share share{session_ ? session_->take_envelope() : Envelope()};
    if (passing_.valid()) passing_.get();
    // NOLINTNEXTLINE(*-exception-escape): others wait for it, so its failure must end the rank
    passing_ = std::async(std::launch::async, [this, share = std::move(share)]() mutable noexcept {
      for (const int child : assignment_->children) {
        link_.send(child, Acknowledge{});
        merge(link_.receive<Share>(child).envelope, share.envelope);
      }
      if (assignment_->parent != master_rank) link_.await<Acknowledge>(assignment_->parent);
      link_.send(assignment_->parent, share);
    });
  }

  void appraise_bridges(Appraise request) {
    if (statistics_.tasks == 0) use_threads(1);
    statistics_.tasks += std::ssize(request.bridges);
    const Kernels kernels = kernels_on(request.sweep_on_servers ? &*server_ : nullptr, statistics_);
    Appraised answer;
    for (LineBridge& bridge : request.bridges)
      answer.records.push_back(assess(std::move(bridge), kernels));
    link_.send(master_rank, answer);
  }

  void close_case() {
    if (passing_.valid()) passing_.get();
    session_.reset();
    statistics_.timings = RankTimers::own().take();
    link_.send(master_rank, std::exchange(statistics_, {}));
  }

  Link link_;
  const Assignment* assignment_;
  std::optional<ServerClient> server_;
  RankStatistics statistics_;
  std::optional<Session> session_;
  std::future<void> passing_;
};

}  // namespace

void work(const Link& link, const Assignment& assignment) { Worker(link, assignment).run(); }

}  // namespace viaduct::bridge
