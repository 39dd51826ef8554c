// Cuts a study into tasks.
#include "bridge/parallel/task_cutter.hpp"

#include <algorithm>

namespace viaduct::bridge {
namespace {

constexpr double min_task_seconds = 0.25;
constexpr double max_task_seconds = 2;            // a checkpoint waits for the tasks that are out
constexpr double master_seconds_per_task = 2e-4;  // several times what one costs it
constexpr double overheads_per_task = 8;
constexpr double fastest_growth = 8;
constexpr double max_crossings = 2e6;   // fills a GPU several times, in 16 MB of peaks
constexpr double max_in_task = 20'000;  // what a worker holds for each counts too
constexpr double max_refined_crossings = 5e5;
constexpr double max_riding_crossings = 2e5;    // fills a GPU twice
constexpr double max_examined_crossings = 2e4;  // each leaves half a kilobyte
constexpr double max_waiting_rows = 2e6;        // 100 MB of crossings.csv in the master

}  // namespace

std::int64_t max_tasks(const Study& study) {
  return study.expected_bridges() *
         (study.capabilities().takes_whole_samples ? 1 : std::ssize(study.trains));
}

TaskCutter::TaskCutter(const BridgeCase& input, int workers, bool for_gpus, Position start)
    : study_(&input.study),
      given_(input.given_samples.get()),
      workers_(workers),
      by_train_(!study_->capabilities().takes_whole_samples && !study_->envelope_samples &&
                study_->samples < 2L * workers),
      position_(start) {
  double crossings =
      input.rows.crossings ? max_waiting_rows / static_cast<double>(window()) : max_crossings;
  if (study_->analysis.refine_speeds) crossings = std::min(crossings, max_refined_crossings);
  if (study_->has_plain_peaks()) crossings = std::min(crossings, max_riding_crossings);
  if (study_->examines_samples()) crossings = std::min(crossings, max_examined_crossings);
  max_samples_ =
      std::min(max_in_task, crossings / static_cast<double>(study_->crossings_per_sample()));
  if (study_->envelope_samples) max_samples_ = max_in_task;
  if (for_gpus) samples_per_task_ = max_samples_;  // only a large task fills one
}

// The tasks that come before a screened study's samples are by far its longest. If all its results
// together are no larger than one task's may be, no worker need wait for those.
std::size_t TaskCutter::window() const {
  const bool is_small =
      study_->envelope_samples && static_cast<double>(study_->samples) <= max_in_task;
  return 2 * static_cast<std::size_t>(workers_) + 2 + (is_small ? max_tasks(*study_) : 0);
}

std::optional<Task> TaskCutter::next() {
  const auto trains = static_cast<int>(study_->trains.size());
  if (study_->examines_mean() && position_.mean_trains < trains) return next_of_mean();
  if (study_->envelope_samples && position_.envelope_sample < study_->samples_in_envelope())
    return next_for_envelope();
  if (position_.sample == study_->samples) return std::nullopt;
  if (by_train_ || position_.train > 0) return take(position_.sample, 1, position_.train, 1);
  return take(position_.sample, study_->capabilities().takes_whole_samples ? 1 : next_size(),
              position_.train, trains);
}

Task TaskCutter::next_of_mean() {
  const auto trains = static_cast<int>(study_->trains.size());
  if (!study_->screens_mean) return {mean_sample, 1, position_.mean_trains++, 1, {}};
  position_.mean_trains = trains;
  return {mean_sample, 1, 0, trains, {}};
}

// Bridges that share their shapes share their tables of forces too, and each train has its own.
// Any other bridge is solved only once.
Task TaskCutter::next_for_envelope() {
  constexpr int parts = 16;
  const auto left = static_cast<int>(study_->samples_in_envelope() - position_.envelope_sample);
  Task task = ModalModelCache(*study_).samples_share_shapes()
                  ? take(position_.envelope_sample, left, position_.envelope_train, 1)
                  : take(position_.envelope_sample, std::max(1, left / parts),
                         position_.envelope_train, static_cast<int>(study_->trains.size()));
  task.is_for_envelope = true;
  return task;
}

Task TaskCutter::take(std::int64_t& sample, int samples, int& train, int trains) const {
  const auto values = given_ != nullptr ? given_->rows(sample, samples) : std::span<const double>();
  Task task{sample, samples, train, trains, {values.begin(), values.end()}};
  train = (train + trains) % static_cast<int>(study_->trains.size());
  if (train == 0) sample += samples;
  return task;
}

// The first task, of one sample, is mostly what any task costs: tables and messages. Later ones
// grow until that is a small share, and a slow one never makes them smaller.
void TaskCutter::learn(const Task& task, double seconds) {
  if (!target_seconds_) {
    target_seconds_ =
        std::max(master_seconds_per_task * workers_,
                 std::clamp(overheads_per_task * seconds, min_task_seconds, max_task_seconds));
  }
  const double growth = std::min(fastest_growth, *target_seconds_ / seconds);
  samples_per_task_ = std::max(samples_per_task_, task.samples * growth);
}

// Tasks shrink towards the end, so that all workers finish together, though not so far that
// vector lanes and GPU threads stand empty. A screened sample may need a table of its own at any
// time.
int TaskCutter::next_size() const {
  const auto left = static_cast<double>(study_->samples - position_.sample);
  const double full = std::min(samples_per_task_, max_samples_);
  const double least = full / (study_->envelope_samples ? 100 : 6);
  const double size = std::clamp(left / (2 * workers_), least, full);
  return static_cast<int>(std::clamp(size, 1.0, left));
}

}  // namespace viaduct::bridge
