// How much work a bridge is, and limits that refuse a run which would never end or fit in memory.
#include "simulation/effort.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "compute/sweep.hpp"
#include "simulation/direct_solver.hpp"

namespace viaduct {
namespace {

constexpr double most_steps = 1e7;        // a float counts them exactly
constexpr double most_mode_steps = 3e7;   // 150 MB of forces
constexpr int most_full_unknowns = 8000;  // 8 GB of state_space matrices
constexpr double crawl_kmh = 20;

}  // namespace

double time_steps(const Study& study, const Dynamics& bridge) {
  const double direct_step =
      study.analysis.method == Method::direct ? direct_time_step(study, bridge) : 0;
  double steps = 0;
  for (const Train& train : study.trains) {
    std::optional<Riding> riding;
    if (train.rides()) riding.emplace(study, bridge, train);
    const StepRule rule = riding ? riding->rule : bridge.rule_of(study.analysis.method);
    for (const double speed_kmh : study.speeds_kmh) {
      const double speed = bridge.speed(speed_kmh);
      const double approach = riding ? riding->approach({}, speed) / speed : 0;
      steps += (approach + bridge.crossing_seconds(train, speed)) /
               (direct_step > 0 ? direct_step : rule.time(study, speed));
    }
  }
  return steps * static_cast<double>(study.routes(bridge.model->symmetric).size());
}

double modelled_seconds(const Study& study, const Dynamics& mean) {
  constexpr double with_refinement = 1.5;
  const auto modes = static_cast<double>(mean.model->modes());
  const auto unknowns = static_cast<double>(mean.model->unknowns);
  double nanoseconds = study.has_vehicles() ? 20 * modes : modes;
  if (study.analysis.method == Method::state_space) nanoseconds = unknowns * unknowns / 2;
  if (study.analysis.method == Method::direct) nanoseconds = 300 + 20 * unknowns;
  double seconds = 1e-9 * nanoseconds * with_refinement * time_steps(study, mean);
  if (!Deck(study).samples_share_shapes()) seconds = 2 * seconds + 1e-5 * modes * unknowns;
  return seconds;
}

// Nothing is known of a user's solver, or of what a drawn profile alone leaves to search.
std::int64_t affordable_trials(const Study& study, const Dynamics& mean) {
  constexpr double budget_seconds = 1200;
  return study.solver ? 0
                      : std::llround(std::min(budget_seconds / modelled_seconds(study, mean), 1e5));
}

void check_steps(const Study& study, const Dynamics& bridge) {
  const StepRule rule = bridge.rule_of(study.analysis.method);
  const auto modes = static_cast<int>(bridge.model->modes());
  const double first_frequency = bridge.frequency(0);
  const double travel = bridge.model->track_length() + study.longest_train().length();
  const double slowest = bridge.speed(study.speeds_kmh.front());
  const double fastest = bridge.speed(study.speeds_kmh.back());
  const double steps = travel / slowest / rule.time(study, slowest) +
                       bridge.free_seconds() / rule.time(study, fastest);
  const double limit = std::min(most_steps, most_mode_steps / kernel_width(modes));
  if (steps <= limit) return;

  const bool crawling = study.speeds_kmh.front() < crawl_kmh;
  const char* remedy = "check the units of the deck's stiffness, mass and spans";
  if (study.analysis.modes > code_least_modes) remedy = "ask for fewer modes";
  if (crawling) remedy = "raise the lowest of speeds_kmh";
  throw InputError(
      "{}: a crossing at {:g} km/h with {} modes, from {:.3g} to {:.3g} Hz, would take {:.2g} "
      "steps, and the limit is {:.2g}; {}",
      crawling ? study.origins.speeds : study.origins.modes, study.speeds_kmh.front(), modes,
      first_frequency / hertz, bridge.highest_frequency() / hertz, steps, limit, remedy);
}

void check_step(const Study& study, const Train& train, double seconds, double time_step) {
  if (seconds / time_step <= most_steps) return;
  throw InputError(
      "{}: a crossing of {} at {:g} km/h would take {:.2g} steps of {:.2g} s, and the limit is "
      "{:.2g}; {}",
      study.origins.trains, train.name, study.speeds_kmh.front(), seconds / time_step, time_step,
      most_steps,
      study.analysis.time_step
          ? "raise time_step_s"
          : "raise the lowest speed, or check the units of each mass, spring and damper");
}

void check_full_order(const Study& study, int unknowns) {
  if (study.analysis.method != Method::state_space || unknowns <= most_full_unknowns) return;
  throw InputError(
      "{}: the deck has {} degrees of freedom, and state_space takes at most {}; lower "
      "elements_per_span, or use method = \"modal\"",
      study.origins.elements, unknowns, most_full_unknowns);
}

}  // namespace viaduct
