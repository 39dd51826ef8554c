// Turns the tasks of one study into peaks and effects, and keeps their envelope.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "railway/envelope.hpp"
#include "railway/study.hpp"
#include "railway/task.hpp"
#include "simulation/deck.hpp"
#include "simulation/modal_solver.hpp"
#include "simulation/peaks.hpp"
#include "simulation/ride_solver.hpp"
#include "simulation/user_routine.hpp"

namespace viaduct {

/// The study must outlive it.
class Simulator {
 public:
  /// `mean` is the mean bridge's model, with its effects. Without it nothing is checked.
  explicit Simulator(const Study& study, const Kernels& kernels = {}, SharedModel mean = nullptr);

  TaskResult run(const Task& task);
  /// Under all trains. They add nothing to the envelope.
  TrialResults run(std::span<const Trial> trials, const Terms& terms);

  /// Of the last task.
  [[nodiscard]] const Peaks& peaks() const { return peaks_; }
  /// Of all tasks since it was last taken.
  Envelope take_envelope() { return std::exchange(envelope_, Envelope(envelope_.size())); }

 private:
  std::vector<Dynamics> draw(const Task& task, TaskResult& result);
  void sweep(const Task& task, std::span<const Dynamics> samples);
  /// Replaces the plain peaks under one of the study's trains, which start at this cell.
  void ride(std::span<const Dynamics> samples, const Train& train, std::size_t first_cell);
  void solve_in_full(const Task& task, std::span<const Dynamics> samples);

  /// Gives the resonances, with all lesser crests at which a bridge might first fail.
  std::vector<Resonance> refine_speeds(const Task& task, std::span<const Dynamics> samples,
                                       TaskResult& result);
  void refine_alike(const Task& task, std::span<const Dynamics> samples, std::size_t first,
                    TaskResult& result, std::vector<Resonance>& crests);
  void examine(const Task& task, std::span<const Dynamics> samples, TaskResult& result) const;

  const Study* study_;
  bool examines_;
  Deck deck_, trial_deck_;
  ModalSolver modal_;
  RideSolver rides_;
  std::optional<UserRoutine> routine_;
  Peaks peaks_;
  Envelope envelope_;
};

}  // namespace viaduct
