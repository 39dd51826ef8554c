// How much work a bridge is.
#include "bridge/solvers/effort.hpp"

#include <algorithm>

#include "bridge/solvers/direct_solver.hpp"

namespace viaduct::bridge {

double time_steps(const Study& study, const BridgeSample& bridge) {
  const double direct_step =
      study.analysis.method == Method::direct ? direct_time_step(study, bridge) : 0;
  double steps = 0;
  for (const Train& train : study.trains) {
    std::optional<InteractionSetup> riding;
    if (train.rides()) riding.emplace(study, bridge, train);
    const StepRule rule = riding ? riding->rule : bridge.rule_of(study.analysis.method);
    for (const double speed_kmh : study.speeds_kmh) {
      const double speed = bridge.speed(speed_kmh);
      const double approach = riding ? riding->approach({}, speed) / speed : 0;
      steps += (approach + bridge.crossing_seconds(train, speed)) /
               (direct_step > 0 ? direct_step : rule.time(study, speed));
    }
  }
  return steps * static_cast<double>(study.routes(bridge.model->symmetries).size());
}

double modelled_seconds(const Study& study, const BridgeSample& mean) {
  constexpr double with_refinement = 1.5;
  const auto modes = static_cast<double>(mean.model->modes());
  const auto unknowns = static_cast<double>(mean.model->unknowns);
  double nanoseconds = study.has_vehicles() ? 20 * modes : modes;
  if (study.analysis.method == Method::state_space) nanoseconds = unknowns * unknowns / 2;
  if (study.analysis.method == Method::direct) nanoseconds = 300 + 20 * unknowns;
  double seconds = 1e-9 * nanoseconds * with_refinement * time_steps(study, mean);
  if (!ModalModelCache(study).samples_share_shapes())
    seconds = 2 * seconds + 1e-5 * modes * unknowns;
  return seconds;
}

// Bridges that share their shapes fill the vectors' lanes, and share the tables of forces.
std::int64_t affordable_sweeps(const Study& study, const BridgeSample& mean) {
  const double budget_seconds = std::min(3.0, 0.5 + 1e-3 * static_cast<double>(study.samples));
  const auto modes = static_cast<double>(mean.model->modes());
  const auto shapes = static_cast<double>(mean.model->points.modal.size());
  const double seconds = 4.5e-11 * modes * time_steps(study, mean) * (1 + shapes / 1500) *
                         (ModalModelCache(study).samples_share_shapes() ? 1 : 5);
  constexpr double enough_for_percentiles = 250;
  return std::llround(std::clamp(budget_seconds / seconds, 1.0, enough_for_percentiles));
}

// Only a bridge near its limit is simulated, so the count costs about a crossing for every fourth.
std::int64_t affordable_counts(const Study& study, const BridgeSample& mean) {
  constexpr double budget_seconds = 60;
  constexpr double max_samples = 5e6;  // enough for one in a million
  if (!ModalModelCache(study).samples_share_shapes()) return 0;
  const double each =
      modelled_seconds(study, mean) / static_cast<double>(4 * study.crossings_per_sample());
  return std::llround(std::min(budget_seconds / each, max_samples));
}

// Nothing is known of a user's solver, or of what a drawn profile alone leaves to search.
std::int64_t affordable_trials(const Study& study, const BridgeSample& mean, bool are_screened) {
  constexpr double budget_seconds = 1200;
  if (study.solver) return 0;
  const double gain = !are_screened ? 1 : ModalModelCache(study).samples_share_shapes() ? 300 : 4;
  return std::llround(std::min(gain * budget_seconds / modelled_seconds(study, mean), 1e5));
}

}  // namespace viaduct::bridge
