// One study on a worker.
#include "worker/session.hpp"

#include <spdlog/spdlog.h>

#include "bridge/solvers/replay.hpp"

namespace viaduct::bridge {
namespace {

void note_hand_back(const RankFailure& failure, RankStatistics& statistics) {
  if (statistics.handed_back++ == 0)
    spdlog::warn("{}, so it does that work itself", failure.what());
}

}  // namespace

// Every device gives the same bits. The server is asked each time, since a full one may empty.
Kernels kernels_on(const ServerClient* server, RankStatistics& statistics) {
  if (server == nullptr) return {};
  const auto either = [&](auto there, auto here) {
    return [=, &statistics](const auto& request, std::span<float> peaks) {
      try {
        (server->*there)(request, peaks);
      } catch (const RankFailure& failure) {
        note_hand_back(failure, statistics);
        here(request, peaks);
      }
    };
  };
  return {either(&ServerClient::sweep, host_sweep), either(&ServerClient::ride, host_ride)};
}

Session::Session(StartStudy order, ServerClient* server, RankStatistics& statistics)
    : study_(std::move(order.study)),
      mean_(std::make_shared<const ModalModel>(std::move(order.mean))),
      server_(server),
      statistics_(&statistics),
      simulator_(study_,
                 kernels_on(order.placement.sweep_on_servers ? server : nullptr, statistics),
                 mean_),
      rows_(study_, *mean_, order.rows) {
  if (order.placement.offload) offload_.emplace(*server, *order.placement.offload);
}

// Matrices that were resident are lost with the server's help, so the job starts again.
template <class Job>
auto Session::with_or_without_server(const Job& job) {
  if (!offload_) return job();
  merge(simulator_.take_envelope(), envelope_);
  try {
    try {
      auto result = job();
      offload_->rethrow_failure();  // of which a user's routine saw only NaN
      return result;
    } catch (const std::exception&) {
      offload_->rethrow_failure();
      throw;
    }
  } catch (const RankFailure& failure) {
    note_hand_back(failure, *statistics_);
  }
  std::ignore = simulator_.take_envelope();
  end_offload();
  return job();
}

TaskReport Session::run(const Task& task) {
  TaskResult result = with_or_without_server([&] { return simulator_.run(task); });
  return rows_.report(task, std::move(result), simulator_.peaks());
}

TrialResults Session::run(const Try& request) {
  return with_or_without_server([&] { return simulator_.run(request.trials, request.terms); });
}

FullPeaks Session::run(const FullCrossings& crossings) {
  return with_or_without_server([&] { return simulator_.run(crossings); });
}

History Session::replay(const Replay& request) {
  return with_or_without_server([&] {
    return history_of(
        study_, ModalModelCache(study_, mean_, ChannelChoice::all).analyse(request.properties),
        request.crossing);
  });
}

Envelope Session::take_envelope() {
  Envelope whole = simulator_.take_envelope();
  merge(std::exchange(envelope_, {}), whole);
  return whole;
}

void Session::end_offload() {
  if (!offload_) return;
  statistics_->products += offload_->products();
  statistics_->factorisations += offload_->factorisations();
  offload_.reset();
  server_->release_all();
}

}  // namespace viaduct::bridge
