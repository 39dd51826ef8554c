// A study on this process's own threads.
#pragma once

#include <atomic>
#include <deque>

#include "bridge/study/run_study.hpp"
#include "bridge/study/simulator.hpp"
#include "bridge/study/task_report.hpp"

namespace viaduct::bridge {

/// How a `ThreadExecutor` works. What it points to must outlive the executor.
struct ThreadOptions {
  int threads = 1;
  Kernels kernels{};
  std::span<const double> given{};           ///< the rows of a file of samples, if the case has one
  RowSink* rows = nullptr;                   ///< with none, no rows are kept
  std::function<void(double share)> show{};  ///< of the study's work that is done, from any thread
};

/// Runs a study's tasks and trials on threads, with no checkpoints. The results are the same for
/// any number of threads. The study must outlive it.
class ThreadExecutor final : public Executor, private TrialRunner {
 public:
  /// `mean` is the mean bridge's model, with its effects.
  ThreadExecutor(const Study& study, SharedModel mean, ThreadOptions options);

  const SampleTotals& run_samples() override;
  TrialRunner& trials() override { return *this; }
  History replay(const BridgeSample& bridge, const Crossing& crossing) override;
  std::unique_ptr<Executor> for_speeds_of(const Study& slower) override;
  FatigueResults assess_fatigue(const BridgeSample& mean) override {
    return bridge::assess_fatigue(*study_, mean, options_.given, options_.threads);
  }

 private:
  std::vector<Response> respond(std::span<const Trial> trials,
                                const LimitStateOptions& terms) override;
  std::vector<Task> next_tasks();
  void add_task(const Task& whole, std::vector<Task>& tasks) const;
  void count_done(double bridges);
  /// Calls `work(simulator, job)` for each job, and returns what they give, in their order.
  template <class Work>
  auto side_by_side(std::size_t jobs, const Work& work);

  const Study* study_;
  SharedModel mean_;
  ThreadOptions options_;
  std::deque<Simulator> simulators_;  // one for each thread
  std::int64_t next_sample_;
  SampleTotals totals_;
  std::atomic<double> bridges_done_ = 0;
};

}  // namespace viaduct::bridge
