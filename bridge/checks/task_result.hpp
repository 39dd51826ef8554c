// What comes of a task, or of some trials.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "bridge/checks/check.hpp"
#include "bridge/checks/envelope.hpp"
#include "bridge/checks/train_limits.hpp"
#include "bridge/model/task.hpp"
#include "reliability/analysis.hpp"

namespace viaduct::bridge {

/// One sample's largest peaks.
struct SampleResult : ByQuantity<Worst> {
  double first_frequency_hz = 0;
  int failed = 0;         ///< crossings
  int first_failing = 0;  ///< the first speed at which it fails the limit state, or their number

  /// With the same sample's under later trains.
  void merge(const SampleResult& other) {
    for (const QuantityDefinition& row : quantities)
      (*this)[row.quantity].offer(other[row.quantity]);
    failed += other.failed;
    first_failing = std::min(first_failing, other.first_failing);
  }

  void serialize(auto& archive) {
    ByQuantity::serialize(archive);
    archive(first_frequency_hz, failed, first_failing);
  }
};

/// A crossing at a speed where the response has a resonance peak.
struct Resonance {
  Crossing crossing;
  float displacement = 0, acceleration = 0;

  void serialize(auto& archive) { archive(crossing, displacement, acceleration); }
};

/// The speed up to which nothing fails: 0 if the lowest does, and infinite if none does.
constexpr double any_speed = std::numeric_limits<double>::infinity();

/// What examining and checking some crossings has shown.
struct Examination {
  std::vector<Extreme> extremes;  ///< crossing by crossing, one of each effect that the deck has
  Checks checks;
  double passing_kmh = any_speed;
  Profiles profiles;                 ///< of the mean bridge
  std::vector<TrainLimit> trains{};  ///< of a bridge of a line
};

/// What could not be solved as the code asks, beside the failures at the study's own speeds.
struct Unsolved {
  std::int64_t crossings = 0;               ///< between those speeds, that did not converge
  std::int64_t samples_short_of_modes = 0;  ///< which need more than an imported deck has

  void merge(const Unsolved& other) {
    crossings += other.crossings;
    samples_short_of_modes += other.samples_short_of_modes;
  }
  void serialize(auto& archive) { archive(crossings, samples_short_of_modes); }
};

/// All that a task has found, but for the peaks of its single crossings.
struct TaskResult {
  std::vector<double> values;  ///< sample by sample, each variable's
  std::vector<SampleResult> samples;
  Examination examination;
  std::vector<Failure> failures;
  // If speeds are refined:
  std::vector<Resonance> resonances;
  std::int64_t refined_crossings = 0;
  Unsolved unsolved;
};

/// The terms on which trials are judged: any retrofit, and the checks that count.
struct LimitStateOptions {
  std::optional<Retrofit> retrofit;
  /// Of the utilisation by each check of the limit state, where 0 leaves it out. Empty: all are 1.
  std::vector<double> powers;

  bool only_counts = false;  ///< a response need only give the first speed that fails

  void serialize(auto& archive) { archive(retrofit, powers, only_counts); }
};

/// What comes of some trials.
struct TrialResults {
  std::vector<Response> responses;
  std::string invalid_reason;  ///< of the first that cannot stand
  bool has_failure = false;    ///< some could not be solved, and count as failing

  void serialize(auto& archive) { archive(responses, invalid_reason, has_failure); }
};

}  // namespace viaduct::bridge
