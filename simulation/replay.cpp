// One crossing again, step by step.
#include "simulation/replay.hpp"

#include "simulation/direct_solver.hpp"
#include "simulation/examiner.hpp"

namespace viaduct {

History history_of(const Study& study, Dynamics bridge, const Crossing& crossing,
                   std::optional<double> x) {
  bridge.sample = crossing.sample;
  if (study.analysis.method == Method::user) return {crossing, 0, {}, {}};
  if (study.analysis.method == Method::direct)
    return DirectSolver(study, bridge).history(crossing, x);
  return Examiner(study, bridge.model, study.trains[crossing.train]).history(bridge, crossing, x);
}

}  // namespace viaduct
