// A study on this process's own threads.
#include "bridge/study/thread_executor.hpp"

#include "base/side_by_side.hpp"
#include "bridge/solvers/replay.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::int64_t crossings_per_task = 100'000;
constexpr std::int64_t slow_crossings_per_task = 2000;  // with vehicles, or on the full model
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

// Threads share a study of few bridges by its trains.
void ThreadExecutor::add_task(const Task& whole, std::vector<Task>& tasks) const {
  const bool is_screened = whole.has_samples() ? study_->envelope_samples && !whole.is_for_envelope
                                               : study_->screens_mean;
  const bool is_shared = simulators_.size() > 1 && whole.samples == 1 && !is_screened &&
                         !study_->capabilities().takes_whole_samples;
  for (int train = 0; train < (is_shared ? whole.trains : 1); ++train) {
    Task& part = tasks.emplace_back(whole);
    part.first_train = train;
    if (is_shared) part.trains = 1;
  }
}

// How many trials a target needs is not known before they end.
void ThreadExecutor::count_done(double bridges) {
  if (!options_.show) return;
  const double done = bridges_done_ += bridges;
  options_.show(done / std::max(1.1 * done, static_cast<double>(study_->expected_bridges() + 1)));
}

std::vector<Task> ThreadExecutor::next_tasks() {
  const auto trains = static_cast<int>(study_->trains.size());
  const std::int64_t crossings =
      study_->has_plain_peaks() ? slow_crossings_per_task : crossings_per_task;
  const std::int64_t size = std::max<std::int64_t>(
      1, std::min(crossings / static_cast<std::int64_t>(study_->crossings_per_sample()),
                  study_->samples / std::ssize(simulators_)));
  const std::size_t width = options_.given.empty()
                                ? 0
                                : std::ranges::count(study_->variables, false, &Variable::is_drawn);
  std::vector<Task> tasks;
  while (next_sample_ < study_->samples && tasks.size() < tasks_per_thread * simulators_.size()) {
    Task task{next_sample_, 1, 0, trains, {}};
    if (next_sample_ != mean_sample) {
      task.samples = static_cast<int>(std::min(size, study_->samples - next_sample_));
      const auto values = options_.given.subspan(next_sample_ * width, task.samples * width);
      task.given.assign(values.begin(), values.end());
    }
    next_sample_ += task.samples;
    add_task(task, tasks);
    if (!study_->envelope_samples || !task.has_samples()) continue;
    Task swept = task;
    swept.samples = static_cast<int>(
        std::min<std::int64_t>(task.samples, *study_->envelope_samples - task.first_sample));
    swept.given.resize(std::max(0, swept.samples) * width);
    swept.is_for_envelope = true;
    if (swept.samples > 0) add_task(swept, tasks);
  }
  return tasks;
}

const SampleTotals& ThreadExecutor::run_samples() {
  RowSink* const rows = options_.rows;
  for (std::vector<Task> tasks; !(tasks = next_tasks()).empty();) {
    const auto run = [&](Simulator& simulator, std::size_t job) {
      const Task& task = tasks[job];
      TaskResult result = simulator.run(task);
      if (!task.is_for_envelope)
        count_done(task.samples * task.trains / static_cast<double>(study_->trains.size()));
      return result;
    };
    if (rows == nullptr) {
      for (auto task = tasks.begin(); const TaskResult& result : side_by_side(tasks.size(), run))
        totals_.results.add(*study_, *task++, result);
      continue;
    }
    const auto report = [&](Simulator& simulator, std::size_t job) {
      return rows->report(tasks[job], run(simulator, job), simulator.peaks());
    };
    for (auto task = tasks.begin(); const TaskReport& found : side_by_side(tasks.size(), report))
      rows->add(*task++, found, totals_.results);
  }
  for (Simulator& simulator : simulators_) merge(simulator.take_envelope(), totals_.envelope);
  return totals_;
}

std::vector<Response> ThreadExecutor::respond(std::span<const Trial> trials,
                                              const LimitStateOptions& terms) {
  const std::size_t size =
      std::clamp<std::size_t>(trials.size() / simulators_.size(), 1, trials_per_job);
  const auto run = [&](Simulator& simulator, std::size_t job) {
    const auto own = trials.subspan(job * size, std::min(size, trials.size() - job * size));
    TrialResults found = simulator.run(own, terms);
    count_done(static_cast<double>(own.size()));
    return found;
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
