// Turns the tasks of one study into peaks, checks and effects, and keeps their envelope.
#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "bridge/checks/check_search.hpp"
#include "bridge/checks/envelope.hpp"
#include "bridge/checks/task_result.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/peaks.hpp"
#include "bridge/study/screening.hpp"

namespace viaduct::bridge {

/// All that one process needs to run a study's tasks and trials. The study must outlive it.
class Simulator {
 public:
  /// `mean` is the mean bridge's model with its effects, which an imported deck cannot do without.
  explicit Simulator(const Study& study, const Kernels& kernels = {}, SharedModel mean = nullptr);

  TaskResult run(const Task& task);

  /// Under all trains. They add nothing to the envelope.
  TrialResults run(std::span<const Trial> trials, const LimitStateOptions& terms);

  /// A part of a task that another process leads.
  FullPeaks run(const FullCrossings& crossings);

  /// Of the last task, at the study's speeds.
  [[nodiscard]] const Peaks& peaks() const { return peaks_; }

  /// Of all tasks since it was last taken.
  Envelope take_envelope() { return std::exchange(envelope_, Envelope(envelope_.size())); }

 private:
  /// Takes a sample's number in the task, and its curve under each of the task's trains.
  using CurveTaker = std::function<void(std::size_t, const std::vector<const SpeedCurve*>&)>;

  TaskResult run_in_full(const Task& task);
  TaskResult screen(const Task& task);
  TaskResult screen_mean();
  void add_to_envelope(const Task& task);
  std::vector<BridgeSample> draw(const Task& task, TaskResult& result);
  void sweep(const Task& task, std::span<const BridgeSample> samples, CrossingSolver& solver);
  /// From the last sweep, and refined if the study is.
  void for_each_sample(const Task& task, std::span<const BridgeSample> samples,
                       CrossingSolver& solver, bool of_trials, const CurveTaker& take) const;
  void examine(CheckSearch& search, int train, const SpeedCurve& curve, Examination& examination);

  const Study* study_;
  ModalModelCache deck_, trial_deck_;
  Solvers solvers_;
  Screening screening_;
  EffectBounds bounds_;
  Peaks peaks_;
  Envelope envelope_;
  Profiles mean_profiles_;  // under the trains so far, whose ranges spare the next one's search
};

}  // namespace viaduct::bridge
