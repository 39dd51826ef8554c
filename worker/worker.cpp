// The worker: does what the master asks until it is told to close.
#include "worker/worker.hpp"

#include <spdlog/spdlog.h>

#include <optional>

#include "base/error.hpp"
#include "compute/host.hpp"
#include "protocol/server_client.hpp"
#include "protocol/study_messages.hpp"
#include "simulation/appraisal.hpp"
#include "simulation/replay.hpp"
#include "simulation/simulator.hpp"
#include "simulation/state_space.hpp"
#include "worker/crossing_rows.hpp"
#include "worker/offload.hpp"
#include "worker/threshold.hpp"

namespace viaduct {
namespace {

constexpr int master = Roles::master;

void calibrate(const Link& link, ServerClient& server) {
  const auto request = link.receive<Calibrate>(master);
  set_blas_threads(request.blas_threads);
  const auto time = [&](int order) {
    const ProductTimes times = time_product(server, order);
    spdlog::info(
        "a product of order {} takes {:.2f} ms here, {:.2f} sent to the server and {:.2f} resident "
        "there",
        order, 1e3 * times.local, 1e3 * times.travelling, 1e3 * times.resident);
    return times;
  };
  link.send(master, Calibration{find_thresholds(time, request.largest_order)});
}

Kernels kernels(bool on_server, std::optional<ServerClient>& server) {
  if (!on_server) return {};
  return {std::bind_front(&ServerClient::sweep, server.value()),
          std::bind_front(&ServerClient::ride, server.value())};
}

void appraise_bridge(const Link& link, std::optional<ServerClient>& server) {
  const auto request = link.receive<Appraise>(master);
  set_blas_threads(1);
  try {
    link.send(master,
              Appraised{appraise(request.study, kernels(request.sweep_on_servers, server))});
  } catch (const InputError& error) {
    throw in_row(error, request.place);
  }
}

void run_study(const Link& link, std::optional<ServerClient>& server) {
  auto [study, mean, placement, wants_rows] = link.receive<StartStudy>(master);
  set_blas_threads(placement.blas_threads);
  std::optional<Offload> offload;
  if (placement.offload) offload.emplace(server.value(), *placement.offload);
  const auto model = std::make_shared<const ModalModel>(std::move(mean));
  Simulator simulator(study, kernels(placement.sweep_on_servers, server), model);
  const auto do_task = [&, &study = study, wants_rows = wants_rows] {
    const Task task = link.receive<TaskOrder>(master).task;
    TaskDone done{simulator.run(task)};
    if (offload) offload->rethrow_failure();  // of which a user's routine saw only NaN
    if (wants_rows && task.first_sample != mean_sample) {
      done.result.crossing_rows = crossing_rows(study, task, simulator.peaks());
    }
    link.send(master, done);
  };
  const auto replay = [&, &study = study] {
    const auto [crossing, properties] = link.receive<Replay>(master);
    link.send(master,
              Replayed{history_of(study, Deck(study, model).analyse(properties), crossing)});
  };
  for (Tag tag{}; (tag = link.wait(master).tag) != FinishStudy::tag;) {
    try {
      tag == Replay::tag ? replay() : do_task();
    } catch (const OffloadFailure&) {
      offload->rethrow_failure();
      throw;
    }
  }
  link.await<FinishStudy>(master);
  link.send(master, StudyDone{simulator.envelope(), offload ? offload->products() : 0,
                              offload ? offload->factorisations() : 0});
}

}  // namespace

void work(const Link& link, const Roles& roles) {
  std::optional<ServerClient> server;
  if (roles.servers > 0) server.emplace(link, roles.server_of(link.rank()));
  for (Tag tag{}; (tag = link.wait(master).tag) != Close::tag;) {
    if (tag == Calibrate::tag) {
      calibrate(link, server.value());
    } else if (tag == Appraise::tag) {
      appraise_bridge(link, server);
    } else {
      run_study(link, server);
    }
  }
  link.await<Close>(master);
  if (server) server->close();
}

}  // namespace viaduct
