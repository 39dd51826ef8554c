// Cuts a study into tasks, in the order of its rows. Their size affects no result.
#pragma once

#include <cstdint>
#include <optional>

#include "bridge/input/bridge_case.hpp"
#include "bridge/input/sample_file.hpp"
#include "bridge/model/task.hpp"

namespace viaduct::bridge {

/// The most that the samples can be cut into.
std::int64_t max_tasks(const Study& study);

/// Where the next task starts.
struct Position {
  int mean_trains = 0;  ///< that the mean bridge has been given, before any sample
  std::int64_t sample = 0;
  int train = 0;
  std::int64_t envelope_sample = 0;  ///< the same for the sweeps of a screened study
  int envelope_train = 0;

  [[nodiscard]] std::int64_t crossings(const Study& study) const {
    return (sample * std::ssize(study.trains) + train) * std::ssize(study.speeds_kmh);
  }

  void serialize(auto& archive) {
    archive(mean_trains, sample, train, envelope_sample, envelope_train);
  }
};

/// Divides a study into tasks, sized by how long the earlier ones took. The case must outlive it.
class TaskCutter {
 public:
  TaskCutter(const BridgeCase& input, int workers, bool for_gpus, Position start);

  /// How many tasks may be out, or done and waiting for their turn to be written.
  [[nodiscard]] std::size_t window() const;

  [[nodiscard]] const Position& position() const { return position_; }
  std::optional<Task> next();
  /// Lets later tasks grow, by how long this one took.
  void learn(const Task& task, double seconds);

 private:
  Task next_of_mean();
  Task next_for_envelope();
  /// Moves the sample and the train on past it.
  Task take(std::int64_t& sample, int samples, int& train, int trains) const;
  [[nodiscard]] int next_size() const;

  const Study* study_;
  const GivenSamples* given_;  // null with no file of samples
  int workers_;
  bool by_train_;
  double max_samples_;
  double samples_per_task_ = 1;
  std::optional<double> target_seconds_;
  Position position_;
};

}  // namespace viaduct::bridge
