// One crossing again, step by step.
#include "simulation/replay.hpp"

#include "simulation/crossing_solver.hpp"
#include "simulation/examiner.hpp"

namespace viaduct {

bool is_solved_directly(const Study& study, const Dynamics& bridge, const Crossing& crossing) {
  const Train& train = study.trains[crossing.train];
  if (study.analysis.method != Method::modal || !train.rides())
    return study.analysis.method == Method::direct;
  Peaks peaks;
  peaks.resize(1, 1);
  peaks.add_details();
  RideSolver(study, host_ride).solve({&bridge, 1}, train, {{0, 0, crossing.speed_kmh}}, peaks);
  return peaks.details.front().lifts_a_wheel();
}

History history_of(const Study& study, Dynamics bridge, const Crossing& crossing,
                   std::optional<double> x) {
  bridge.sample = crossing.sample;
  if (study.analysis.method == Method::user) return {crossing, 0, {}, {}};
  if (is_solved_directly(study, bridge, crossing))
    return DirectSolver(study, bridge).history(crossing, x);
  return Examiner(study, bridge.model, study.trains[crossing.train]).history(bridge, crossing, x);
}

}  // namespace viaduct
