// Cuts a study into tasks.
#include "master/task_cutter.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace viaduct {
namespace {

constexpr double least_task_seconds = 0.25;
constexpr double overheads_per_task = 8;
constexpr double fastest_growth = 8;
constexpr double most_crossings = 2e6;   // fills a GPU several times, in 16 MB of peaks
constexpr double most_samples = 20'000;  // what a worker holds for each counts too
constexpr double most_refined_crossings = 5e5;
constexpr double most_riding_crossings = 2e5;    // fills a GPU twice
constexpr double most_examined_crossings = 2e4;  // each leaves half a kilobyte
constexpr double most_waiting_rows = 2e6;        // 100 MB of crossings.csv in the master

}  // namespace

std::int64_t most_tasks(const Study& study) {
  return study.samples *
         (study.analysis.method == Method::state_space ? 1 : std::ssize(study.trains));
}

TaskCutter::TaskCutter(const BridgeCase& input, int workers, bool for_gpus)
    : study_(&input.study),
      workers_(workers),
      by_train_(study_->analysis.method != Method::state_space && study_->samples < 2L * workers) {
  double crossings =
      input.write_crossings ? most_waiting_rows / static_cast<double>(window()) : most_crossings;
  if (study_->analysis.refine_speeds) crossings = std::min(crossings, most_refined_crossings);
  if (study_->has_plain_peaks()) crossings = std::min(crossings, most_riding_crossings);
  if (study_->examines_samples()) crossings = std::min(crossings, most_examined_crossings);
  most_samples_ =
      std::min(most_samples, crossings / static_cast<double>(study_->crossings_per_sample()));
  if (for_gpus) samples_per_task_ = most_samples_;  // only a large task fills one
  if (input.sample_source) file_.emplace(*input.sample_source);
  last_.trains = static_cast<int>(study_->trains.size());
}

std::optional<Task> TaskCutter::next() {
  const auto trains = static_cast<int>(study_->trains.size());
  if (study_->examines_mean() && mean_trains_ < trains)
    return Task{mean_sample, 1, mean_trains_++, 1, {}};
  if (last_.first_train + last_.trains < trains) {
    ++last_.first_train;
    return last_;
  }
  last_ = {.first_sample = last_.first_sample + last_.samples, .trains = trains, .given = {}};
  if (last_.first_sample == study_->samples) return std::nullopt;
  last_.samples = by_train_ || study_->analysis.method == Method::state_space ? 1 : next_size();
  last_.trains = by_train_ ? 1 : trains;
  for (int i = 0; file_ && i < last_.samples; ++i) {
    if (!file_->read_row(last_.given)) {
      throw InputError("{}: the file has lost rows since the run began", file_->place());
    }
  }
  return last_;
}

// The first task, of one sample, is mostly what any task costs: tables and messages. Later ones
// grow until that is a small share, and a slow one never makes them smaller.
void TaskCutter::learn(const Task& task, double seconds) {
  if (!target_seconds_) {
    target_seconds_ = std::max(least_task_seconds, overheads_per_task * seconds);
  }
  const double growth = std::min(fastest_growth, *target_seconds_ / seconds);
  samples_per_task_ = std::max(samples_per_task_, task.samples * growth);
}

// Tasks shrink towards the end, so that all workers finish together, though not so far that
// vector lanes and GPU threads stand empty.
int TaskCutter::next_size() const {
  const auto left = static_cast<double>(study_->samples - last_.first_sample);
  const double full = std::min(samples_per_task_, most_samples_);
  const double size = std::clamp(left / (2 * workers_), full / 6, full);
  return static_cast<int>(std::clamp(size, 1.0, left));
}

}  // namespace viaduct
