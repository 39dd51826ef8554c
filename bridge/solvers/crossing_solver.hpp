// Solves any crossings of a study's bridges, each by the method that it needs.
#pragma once

#include <optional>
#include <span>

#include "bridge/model/task.hpp"
#include "bridge/solvers/direct_solver.hpp"
#include "bridge/solvers/interaction_solver.hpp"
#include "bridge/solvers/modal_solver.hpp"
#include "bridge/solvers/user_routine.hpp"

namespace viaduct::bridge {

/// The solvers that keep their tables, or their library, from task to task.
struct Solvers {
  Solvers(const Study& study, const Kernels& kernels);

  ModalSolver modal;
  InteractionSolver rides;
  std::optional<UserRoutine> routine;
  FullSolver elsewhere;
};

/// Picks the solver for each crossing of one task. Where the modal method finds that a wheel loses
/// all its load, the direct method solves that crossing again, and lets the wheel go.
/// Its arguments must outlive it.
class CrossingSolver {
 public:
  /// Any profiles are widened by the crossings that the direct method solves. `bounds` asks for the
  /// peaks' bounding accelerations.
  CrossingSolver(const Study& study, Solvers& solvers, Method method, bool bounds,
                 Profiles* profiles = nullptr);

  /// The task's trains at the study's speeds.
  void sweep(const Task& task, std::span<const BridgeSample> samples, Peaks& peaks);

  /// One train at any speeds. The modal method stands in for state_space, whose acceleration is
  /// that of the same modes.
  Peaks solve(std::span<const BridgeSample> samples, int train, std::span<const Lane> lanes);

  /// For another process.
  Peaks solve(const BridgeSample& bridge, const FullCrossings& crossings);

 private:
  Peaks solve_elsewhere(const BridgeSample& bridge, int first_train, int trains,
                        std::vector<double> speeds_kmh);
  void sweep_state_space(const Task& task, std::span<const BridgeSample> samples, Peaks& peaks);
  [[nodiscard]] std::vector<Lane> grid_lanes(const Peaks& peaks, int own_train) const;
  /// Replaces the moving-load peaks of these lanes with those of the study's own method.
  void replace_plain(std::span<const BridgeSample> samples, int train, std::span<const Lane> lanes,
                     Peaks& peaks);
  void solve_in_full(std::span<const BridgeSample> samples, int train, std::vector<Lane> lanes,
                     Peaks& peaks);
  /// The same bridges with points over their whole decks, if the peaks need those.
  [[nodiscard]] std::vector<BridgeSample> for_bounds(std::span<const BridgeSample> samples) const;
  void add_bounds(std::span<const BridgeSample> whole, int train, std::span<const Lane> lanes,
                  Peaks& peaks);

  const Study* study_;
  Solvers* solvers_;
  Method method_;
  bool bounds_;
  Profiles* profiles_;
  std::optional<DirectSolver> direct_;  // of the last bridge that needed it
};

}  // namespace viaduct::bridge
