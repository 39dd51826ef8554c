// Hands out a study's tasks.
//
// The envelope lies spread over the workers, and no worker waits for a checkpoint. The master
// instead sends Collect behind the tasks that are out, and goes on handing out more. Messages keep
// their order, so the shares that come back hold exactly the tasks before that cut (Chandy and
// Lamport, 1985).
#include "bridge/parallel/task_loop.hpp"

#include <deque>
#include <unordered_map>

#include "base/stop.hpp"
#include "bridge/parallel/messages.hpp"

namespace viaduct::bridge {
namespace {

/// The master's scheduler, which gives tasks to idle workers and takes their results in order.
class TaskLoop {
 public:
  TaskLoop(const BridgeCase& input, bool for_gpus, BridgeTables& tables, StudyState& state,
           CaseRun& run)
      : study_(&input.study),
        tables_(&tables),
        state_(&state),
        run_(&run),
        cutter_(input, static_cast<int>(run.pool.workers().size()), for_gpus, state.position),
        results_(state.results),
        idle_(run.pool.workers().begin(), run.pool.workers().end()) {
    const std::int64_t resumed = state.position.crossings(*study_);
    progress_ = saved_ = {resumed, study_->crossings(), 0, resumed};
    if (study_->envelope_samples) progress_.note = "screening";
  }

  void run() {
    const Urgency urgency;
    const Stopwatch watch;
    for (Stopwatch stopping; !is_finished(); progress_.seconds = watch.seconds()) {
      if (!stop_requested()) stopping = {};
      if (stopping.seconds() > stopping_seconds || (stop_requested() && !has_unsaved_work()))
        stop();
      hand_out();
      if (!cut_ && (all_handed_out_ || stop_requested() || run_->checkpoints.due())) begin_cut();
      if (const auto arrival = run_->pool.listen()) take(*arrival);
      if (cut_ && cut_->tasks == 0 && cut_->shares == 0) end_cut();
      run_->show(progress_);
    }
  }

 private:
  struct Slot {
    Task task;
    Stopwatch age;
    std::optional<TaskReport> report;
  };

  struct Cut {
    Position position;
    std::size_t tasks = 0;  // before it, and not yet written
    int shares = 0;         // that are still to come
    std::vector<TableMark> marks;
    double seconds = 0;  // that the master has spent on it
  };

  [[nodiscard]] bool has_unsaved_work() const { return cut_ || tasks_since_cut_ > 0; }
  [[nodiscard]] bool is_finished() const { return all_handed_out_ && !has_unsaved_work(); }

  // The scenario before this one may have ended with no checkpoint.
  void stop() {
    if (state_->scenario > 0 && !has_unsaved_work())
      run_->checkpoints.save(*state_, run_->folder.marks());
    run_->stop(saved_);
  }

  void hand_out() {
    for (; !idle_.empty() && slots_.size() < cutter_.window() && !stop_requested();
         idle_.pop_front()) {
      const std::optional<Task> task = cutter_.next();
      all_handed_out_ = !task;
      if (!task) return;
      run_->pool.send(idle_.front(), TaskOrder{*task});
      slot_of_[idle_.front()] = &slots_.emplace_back(Slot{*task, {}, {}});
      ++tasks_since_cut_;
    }
  }

  void take(const Arrival& arrival) {
    if (arrival.tag == Share::tag) {
      const Stopwatch watch;
      merge(run_->pool.read<Share>(arrival).envelope, state_->envelope);
      --cut_->shares;
      cut_->seconds += watch.seconds();
      return;
    }
    TaskReport report = run_->pool.read<TaskDone>(arrival).report;
    Slot& slot = *slot_of_.at(arrival.from);
    slot.report = std::move(report);
    if (slot.task.has_samples()) {
      cutter_.learn(slot.task, slot.age.seconds());
      progress_.done += std::ssize(study_->speeds_kmh) * slot.task.trains * slot.task.samples;
    }
    idle_.push_back(arrival.from);
    hand_out();  // before the writing, which the worker need not wait for
    for (; !slots_.empty() && slots_.front().report; slots_.pop_front()) {
      tables_->add(slots_.front().task, *slots_.front().report, results_);
      if (!cut_ || cut_->tasks == 0) continue;
      if (--cut_->tasks == 0) reach_cut();
    }
  }

  void begin_cut() {
    const Stopwatch watch;
    run_->pool.send(run_->pool.workers(), Collect{});
    cut_ = {cutter_.position(), slots_.size(), run_->pool.branches(), {}, watch.seconds()};
    tasks_since_cut_ = 0;
    if (slots_.empty()) reach_cut();
  }

  void reach_cut() {
    state_->position = cut_->position;
    state_->results = results_;
    cut_->marks = run_->folder.marks();
  }

  // The last one is saved only if it is due, which spares a short run the disk.
  void end_cut() {
    Cut cut = *std::exchange(cut_, std::nullopt);
    if (is_finished() && !run_->checkpoints.due()) return;
    run_->checkpoints.save(*state_, std::move(cut.marks), cut.seconds);
    saved_.done = cut.position.crossings(*study_);
  }

  const Study* study_;
  BridgeTables* tables_;
  StudyState* state_;  // as of the last cut, or on its way to the one that has begun
  CaseRun* run_;
  TaskCutter cutter_;
  StudyResults results_;  // of the tasks that are written
  std::deque<int> idle_;
  std::deque<Slot> slots_;
  std::unordered_map<int, Slot*> slot_of_;
  std::optional<Cut> cut_;
  std::int64_t tasks_since_cut_ = 0;
  bool all_handed_out_ = false;
  Progress progress_, saved_;
};

}  // namespace

void run_tasks(const BridgeCase& input, bool for_gpus, BridgeTables& tables, StudyState& state,
               CaseRun& run) {
  TaskLoop(input, for_gpus, tables, state, run).run();
}

}  // namespace viaduct::bridge
