// A whole study as one function, wherever its crossings are simulated.
#pragma once

#include <memory>

#include "bridge/checks/appraisal.hpp"
#include "bridge/checks/line_category.hpp"
#include "bridge/fatigue/life.hpp"
#include "bridge/model/history.hpp"
#include "bridge/study/fleet_comparison.hpp"
#include "bridge/study/reliability_study.hpp"
#include "bridge/study/study_results.hpp"

namespace viaduct::bridge {

/// What a study's samples come to.
struct SampleTotals {
  StudyResults results;
  Envelope envelope;
};

/// Simulates the samples and the trials of one study: on threads, or on MPI workers.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Runs the study's samples that it has not yet run. Their number may grow between calls.
  virtual const SampleTotals& run_samples() = 0;
  /// For when the samples are done.
  virtual TrialRunner& trials() = 0;
  /// The history of a crossing of that sample.
  virtual History replay(const BridgeSample& bridge, const Crossing& crossing) = 0;
  /// One for the same bridges at other speeds, which keeps no rows. This one is then finished.
  /// The study must outlive it.
  virtual std::unique_ptr<Executor> for_speeds_of(const Study& slower) = 0;
  /// On threads of this process.
  virtual FatigueResults assess_fatigue(const BridgeSample& mean) = 0;
};

/// All that a study finds.
struct StudyOutcome : SampleTotals {
  Reliability reliability;
  Appraisal appraisal{};
  History history{};                 ///< of the crossing with the largest acceleration
  std::vector<double> history_hz{};  ///< the frequencies of that sample
  FatigueResults fatigue{};
  std::vector<FleetRatio> fleet{};
  std::optional<Categories> categories{};
};

/// Whether a study's outcome is to include a crossing's time history.
enum class WithHistory { no, yes };

/// The samples, the trials, the verdict, and the confirming of a low permitted speed. The study is
/// the executor's, and its samples grow if it asks for a precision. `mean` has its effects, and
/// `scope` is what was known before.
StudyOutcome run_study(Study& study, const BridgeSample& mean, Scope scope, Executor& executor,
                       WithHistory with_history);

/// The last of those steps alone, for an appraisal whose passing speed has been lowered since.
void confirm_speed(const Study& study, const BridgeSample& mean, Executor& executor,
                   Appraisal& appraisal);

}  // namespace viaduct::bridge
