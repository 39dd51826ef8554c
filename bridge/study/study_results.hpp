// What the tasks of a study come to, gathered in memory that does not grow with them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "bridge/checks/task_result.hpp"
#include "bridge/model/histogram.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

Crossing crossing_of(const Study& study, std::int64_t sample, const Worst& worst);

/// The largest peak of all, and the bridge that has it.
struct Governing {
  Worst worst;
  std::int64_t sample = 0;
  std::vector<double> values;  ///< of the variables

  void serialize(auto& archive) { archive(worst, sample, values); }
};

/// All that is kept of a study's tasks, but for their envelope.
class StudyResults {
 public:
  using SampleTaker =
      std::function<void(std::int64_t sample, std::span<const double> values, const SampleResult&)>;

  /// Tasks come in the order of their samples and trains. This is the next two together.
  void add(const Study& study, const Task& task, const TaskResult& result);
  void add_crossings(const Study& study, const Task& task, const TaskResult& result);
  /// `take` gets each sample once it is whole.
  void add_samples(const Study& study, const Task& task, std::span<const double> values,
                   std::span<const SampleResult> samples, const SampleTaker& take = {});
  /// With those of later tasks, which comes to the same as adding these.
  void merge(const StudyResults& later);
  /// Keeps the largest of each effect, and the worst of each check.
  void add(const Examination& examination);

  /// Up to which every sample meets every check, if they do at any of the study's speeds.
  [[nodiscard]] std::optional<double> passing_speed(const Study& study) const {
    return passing_kmh > 0 ? std::optional(std::min(passing_kmh, study.speeds_kmh.back()))
                           : std::nullopt;
  }
  /// Of the study's samples, once all are in.
  [[nodiscard]] Fragility fragility(const Study& study) const;

  ByQuantity<Governing> governing;
  Histogram worst_accelerations;  ///< one from each sample
  std::int64_t exceeding = 0;     ///< samples that are over the limit, or have a failed crossing
  std::int64_t plainly_exceeding = 0;  ///< those over it by their moving-load peaks
  /// The samples that fail the limit state, by their first speed that does and by their scramble.
  std::map<std::pair<int, int>, std::int64_t> first_failing_counts;
  std::vector<Failure> first_failures;
  std::int64_t refined_crossings = 0;
  /// By train and by the first of the study's speeds that is not below it, the highest.
  std::map<std::pair<int, std::size_t>, Resonance> resonances;
  std::map<Effect, Extreme> extremes;
  Profiles profiles;
  Checks checks;
  double passing_kmh = any_speed;
  std::vector<TrainLimit> trains;
  Unsolved unsolved;

  SampleResult unfinished;  ///< gathers a sample whose trains come in several tasks

  void serialize(auto& archive) {
    archive(governing, worst_accelerations, exceeding, plainly_exceeding, first_failing_counts,
            first_failures, refined_crossings, resonances, extremes, profiles, checks, passing_kmh,
            trains, unsolved, unfinished);
  }

 private:
  void keep(const Extreme& extreme);
  void keep(std::span<const Failure> failures);
  void keep(std::pair<int, std::size_t> place, const Resonance& found);
};

}  // namespace viaduct::bridge
