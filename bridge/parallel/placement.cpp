// Where a study's work is done.
#include "bridge/parallel/placement.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>

#include "bridge/parallel/messages.hpp"
#include "bridge/parallel/shared_tasks.hpp"
#include "bridge/parallel/task_cutter.hpp"
#include "bridge/solvers/direct_solver.hpp"
#include "bridge/solvers/state_space.hpp"
#include "bridge/study/screening.hpp"
#include "formats/input_file.hpp"

namespace viaduct::bridge {
namespace {

/// Of the dense matrices that the study multiplies, if it has any.
std::optional<int> largest_order(const BridgeCase& input) {
  constexpr int any_order = 8192;
  const ModalModel& model = *input.mean_bridge.model;
  if (input.study.solver) return any_order;
  if (input.study.capabilities().is_dense) return state_space_order(input.mean_bridge);
  if (model.full && storage_of(*model.full) == viaduct_storage::dense)
    return model.full->mass.order;
  return std::nullopt;
}

/// Few tasks share out a host's cores. The number of workers has no say, since BLAS may round
/// differently on another number of threads.
int blas_threads(const Study& study, const RankPool& pool) {
  const auto given = [&](int rank) { return pool.rank_table()[rank].given; };
  const int cores = given(std::ranges::min(pool.workers(), {}, given));
  return static_cast<int>(std::max<std::int64_t>(1, cores / max_tasks(study)));
}

/// Of the worker's server, if the tasks are spread evenly over all workers.
int busy_clients(const Study& study, const RankPool& pool, int worker) {
  const std::int64_t clients = pool.rank_table()[*pool.rank_table()[worker].server].clients;
  const std::int64_t workers = std::ssize(pool.workers());
  return static_cast<int>((clients * std::min(workers, max_tasks(study)) + workers - 1) / workers);
}

/// Where a worker's server is, if it has one.
enum class Reach { no_server, same_host, another_host };

std::map<Reach, std::vector<int>> workers_by_reach(const RankPool& pool) {
  std::map<Reach, std::vector<int>> groups;
  for (const int rank : pool.workers()) {
    const RankInfo& rank_info = pool.rank_table()[rank];
    const bool near =
        rank_info.server && pool.rank_table()[*rank_info.server].host == rank_info.host;
    groups[near               ? Reach::same_host
           : rank_info.server ? Reach::another_host
                              : Reach::no_server]
        .push_back(rank);
  }
  return groups;
}

std::optional<Thresholds> thresholds_of(int worker, const Calibrate& request, CaseRun& run) {
  if (const auto given = run.options.offload_threshold) return Thresholds{*given, *given};
  run.pool.send(worker, request);
  return run.pool.receive<MeasuredThresholds>().thresholds;
}

}  // namespace

// A GPU runs a quarter of a million crossings at once, each far slower than a core would. The sweep
// of a bridge with shapes of its own is too small, and its tables cost more to send than use. So
// is what screening leaves.
bool suits_a_gpu(const Study& study) {
  const std::int64_t min_crossings = study.has_vehicles() ? 50'000 : 500'000;
  const auto each = static_cast<std::int64_t>(study.crossings_per_sample());
  const std::int64_t bridges =
      !can_screen(study) ? std::max(study.expected_bridges(), study.reliability_options.max_samples)
      : study.envelope_samples ? 0
                               : study.samples;
  return study.analysis.may_sweep_on_servers() && bridges * each >= min_crossings &&
         ModalModelCache(study).samples_share_shapes();
}

bool is_sent_to_servers(const Study& study, const Options& options) {
  return options.sweep_on == Options::SweepOn::servers && study.analysis.may_sweep_on_servers();
}

bool start_study(const BridgeCase& input, CaseRun& run) {
  const Study& study = input.study;
  const bool for_gpus = run.options.sweep_on != Options::SweepOn::workers && run.pool.has_gpus() &&
                        suits_a_gpu(study);
  StartStudy order{study, *input.mean_bridge.model, {}, input.rows};
  Placement& placement = order.placement;
  placement.sweep_on_servers = for_gpus || is_sent_to_servers(study, run.options);
  run.facts.sweep_on_servers = placement.sweep_on_servers;
  const std::optional<int> dense_order = largest_order(input);
  run.facts.may_offload = dense_order && !run.pool.servers().empty();
  if (dense_order && !can_share_tasks(input))
    placement.blas_threads = blas_threads(study, run.pool);
  share_solver(study, run.pool);

  for (const auto& [reach, workers] : workers_by_reach(run.pool)) {
    if (dense_order && reach != Reach::no_server)
      placement.offload = thresholds_of(
          workers.front(),
          {*dense_order, placement.blas_threads, busy_clients(study, run.pool, workers.front())},
          run);
    if (const auto& offload = placement.offload) {
      spdlog::info(
          "products go to a server on {} host from order {}, or from {} if their matrices stay "
          "there",
          reach == Reach::same_host ? "the same" : "another", offload->travelling,
          offload->resident);
      run.facts.offload_threshold =
          std::max(offload->travelling, run.facts.offload_threshold.value_or(0));
    }
    run.pool.send(workers, order);
  }
  if (!run.pool.servers().empty() && !placement.sweep_on_servers && !run.facts.offload_threshold &&
      study.reliability_options.scheme != Scheme::surrogate) {
    spdlog::info("the servers will have nothing to do, since {}",
                 dense_order ? "the workers multiply these matrices faster themselves"
                             : "this study is faster on the workers");
  }
  return for_gpus;
}

void share_solver(const Study& study, const RankPool& pool) {
  std::vector<int> strangers = pool.workers();
  std::erase_if(strangers, [&](int rank) {
    return pool.rank_table()[rank].host == pool.rank_table().front().host;
  });
  if (study.solver && !strangers.empty())
    pool.send(strangers, Library{study.solver->library, read_whole(study.solver->library)});
}

}  // namespace viaduct::bridge
