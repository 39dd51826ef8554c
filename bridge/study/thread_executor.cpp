// A study on this process's own threads.
#include "bridge/study/thread_executor.hpp"

#include "base/side_by_side.hpp"
#include "bridge/solvers/replay.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::int64_t crossings_per_task = 100'000;
constexpr std::size_t trials_per_job = 256;
constexpr std::size_t tasks_per_thread = 4;  // whose results are held at once

}  // namespace

// A user's routine is guarded by signal handlers, which serve one thread.
ThreadExecutor::ThreadExecutor(const Study& study, SharedModel mean, ThreadOptions options)
    : study_(&study),
      mean_(std::move(mean)),
      options_(std::move(options)),
      next_sample_(study.examines_mean() ? mean_sample : 0) {
  for (int thread = 0; thread < (study.solver ? 1 : options_.threads); ++thread)
    simulators_.emplace_back(study, options_.kernels, mean_);
}

template <class Work>
auto ThreadExecutor::side_by_side(std::size_t jobs, const Work& work) {
  std::vector<std::invoke_result_t<Work, Simulator&, std::size_t>> answers(jobs);
  viaduct::side_by_side(
      jobs, static_cast<int>(simulators_.size()),
      [&](std::size_t job, int thread) { answers[job] = work(simulators_[thread], job); });
  return answers;
}

std::vector<Task> ThreadExecutor::next_tasks() {
  const auto trains = static_cast<int>(study_->trains.size());
  const std::int64_t size = std::max<std::int64_t>(
      1, std::min(crossings_per_task / static_cast<std::int64_t>(study_->crossings_per_sample()),
                  study_->samples / std::ssize(simulators_)));
  const std::size_t width = options_.given.empty()
                                ? 0
                                : std::ranges::count(study_->variables, false, &Variable::is_drawn);
  std::vector<Task> tasks;
  while (next_sample_ < study_->samples && tasks.size() < tasks_per_thread * simulators_.size()) {
    Task& task = tasks.emplace_back(Task{next_sample_, 1, 0, trains, {}});
    if (next_sample_ != mean_sample) {
      task.samples = static_cast<int>(std::min(size, study_->samples - next_sample_));
      const auto values = options_.given.subspan(next_sample_ * width, task.samples * width);
      task.given.assign(values.begin(), values.end());
    }
    next_sample_ += task.samples;
    if (!study_->envelope_samples || !task.has_samples()) continue;
    Task swept = task;
    swept.samples = static_cast<int>(
        std::min<std::int64_t>(task.samples, *study_->envelope_samples - task.first_sample));
    swept.given.resize(std::max(0, swept.samples) * width);
    swept.is_for_envelope = true;
    if (swept.samples > 0) tasks.push_back(std::move(swept));
  }
  return tasks;
}

const SampleTotals& ThreadExecutor::run_samples() {
  RowSink* const rows = options_.rows;
  for (std::vector<Task> tasks; !(tasks = next_tasks()).empty();) {
    const std::vector<TaskReport> reports =
        side_by_side(tasks.size(), [&](Simulator& simulator, std::size_t job) {
          TaskResult result = simulator.run(tasks[job]);
          if (rows != nullptr)
            return rows->report(tasks[job], std::move(result), simulator.peaks());
          TaskReport report;
          report.results.add(*study_, tasks[job], result);
          return report;
        });
    for (std::size_t job = 0; job < tasks.size(); ++job)
      rows != nullptr ? rows->add(tasks[job], reports[job], totals_.results)
                      : totals_.results.merge(reports[job].results);
  }
  for (Simulator& simulator : simulators_) merge(simulator.take_envelope(), totals_.envelope);
  return totals_;
}

std::vector<Response> ThreadExecutor::respond(std::span<const Trial> trials,
                                              const LimitStateOptions& terms) {
  const std::size_t size =
      std::clamp<std::size_t>(trials.size() / simulators_.size(), 1, trials_per_job);
  const auto run = [&](Simulator& simulator, std::size_t job) {
    return simulator.run(trials.subspan(job * size, std::min(size, trials.size() - job * size)),
                         terms);
  };
  std::vector<Response> responses;
  for (const TrialResults& found : side_by_side((trials.size() + size - 1) / size, run))
    take(found, responses);
  return responses;
}

History ThreadExecutor::replay(const BridgeSample& bridge, const Crossing& crossing) {
  return history_of(*study_, bridge, crossing);
}

std::unique_ptr<Executor> ThreadExecutor::for_speeds_of(const Study& slower) {
  return std::make_unique<ThreadExecutor>(
      slower, mean_, ThreadOptions{options_.threads, options_.kernels, options_.given});
}

}  // namespace viaduct::bridge
