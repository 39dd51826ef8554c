// Runs a study that has too few tasks for its workers.
#include "bridge/parallel/shared_tasks.hpp"

#include <deque>
#include <map>

#include "base/stop.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/solvers/direct_integrator.hpp"
#include "bridge/solvers/state_space.hpp"
#include "bridge/study/simulator.hpp"

namespace viaduct::bridge {
namespace {

/// The numbers of some of a request's speeds.
using Piece = std::vector<std::size_t>;

// The direct method advances 16 crossings until the slowest ends, so it is given neighbours. In
// state_space a crossing leaves when it ends, so there each worker is given some of every speed.
std::deque<Piece> pieces_of(const Study& study, std::size_t speeds, std::size_t workers) {
  constexpr std::size_t abreast = 16;
  const bool deals = study.capabilities().takes_whole_samples;
  const std::size_t size = std::min(abreast, (speeds + workers - 1) / workers);
  std::deque<Piece> pieces(deals ? std::min(speeds, workers) : (speeds + size - 1) / size);
  for (std::size_t speed = 0; speed < speeds; ++speed)
    pieces[deals ? speed % workers : speed / size].push_back(speed);
  return pieces;
}

void add_piece(const FullPeaks& found, const Piece& piece, std::size_t speeds, FullPeaks& whole) {
  for (std::size_t i = 0; i < found.peaks.cells; ++i)
    whole.peaks.take(i / piece.size() * speeds + piece[i % piece.size()], found.peaks, i);
  widen(whole.profiles, found.profiles);
}

/// The master's loop over the tasks. Its arguments must outlive it.
class SharedTasks {
 public:
  SharedTasks(const BridgeCase& input, StudyState& state, CaseRun& run)
      : input_(&input), state_(&state), run_(&run) {
    const std::int64_t resumed = state.position.crossings(input.study);
    progress_ = {resumed, input.study.crossings(), 0, resumed};
  }

  void run(BridgeTables& tables) {
    const Study& study = input_->study;
    const SharedModel& mean = input_->mean_bridge.model;
    Simulator simulator(study, {.in_full = [this](const FullCrossings& all) { return solve(all); }},
                        mean);
    TaskRows rows(study, *mean, input_->rows);
    TaskCutter cutter(*input_, static_cast<int>(run_->pool.workers().size()), false,
                      state_->position);
    while (const std::optional<Task> task = cutter.next()) {
      TaskResult result = simulator.run(*task);
      tables.add(*task, rows.report(*task, std::move(result), simulator.peaks()), state_->results);
      merge(simulator.take_envelope(), state_->envelope);
      state_->position = cutter.position();
      progress_.done = state_->position.crossings(study);
      if (run_->checkpoints.due()) run_->checkpoints.save(*state_, run_->folder.marks());
    }
  }

 private:
  FullPeaks solve(const FullCrossings& all) {
    const std::size_t speeds = all.speeds_kmh.size();
    std::deque<Piece> waiting = pieces_of(input_->study, speeds, run_->pool.workers().size());
    std::map<int, Piece> given;
    const auto hand_to = [&](int worker) {
      if (waiting.empty()) return;
      Solve order{all};
      order.speeds_kmh.clear();
      for (const std::size_t speed : given[worker] = waiting.front())
        order.speeds_kmh.push_back(all.speeds_kmh[speed]);
      waiting.pop_front();
      run_->pool.send(worker, order);
    };
    for (const int worker : run_->pool.workers()) hand_to(worker);
    FullPeaks whole;
    whole.peaks.resize(all.trains * speeds, 1);
    while (!given.empty()) {
      keep_up();
      const auto arrival = run_->pool.listen();
      if (!arrival) continue;
      add_piece(run_->pool.read<Solved>(*arrival), given.extract(arrival->from).mapped(), speeds,
                whole);
      hand_to(arrival->from);
    }
    return whole;
  }

  void keep_up() {
    progress_.seconds = watch_.seconds();
    run_->show(progress_);
    if (!stop_requested()) return;
    run_->checkpoints.save(*state_, run_->folder.marks());
    run_->stop(progress_);
  }

  const BridgeCase* input_;
  StudyState* state_;
  CaseRun* run_;
  Progress progress_;
  Stopwatch watch_;
};

}  // namespace

// Larger dense matrices are better served by threads, or by a server.
bool can_share_tasks(const BridgeCase& input) {
  constexpr int max_dense_order = 2000;  // 230 MB for state_space
  const Capabilities& method = input.study.capabilities();
  if (!method.is_full_order) return false;
  return method.is_dense ? state_space_order(input.mean_bridge) <= max_dense_order
                         : storage_of(*input.mean_bridge.model->full) != viaduct_storage::dense;
}

void run_shared_tasks(const BridgeCase& input, BridgeTables& tables, StudyState& state,
                      CaseRun& run) {
  const Urgency urgency;
  SharedTasks(input, state, run).run(tables);
}

}  // namespace viaduct::bridge
