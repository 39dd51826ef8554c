// Limits that refuse a run which would never end or fit in memory.
#include "bridge/decks/size_limits.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

constexpr double max_steps = 1e7;       // a float counts them exactly
constexpr double max_mode_steps = 3e7;  // 150 MB of forces
constexpr double crawl_kmh = 20;

}  // namespace

void check_steps(const Study& study, const BridgeSample& bridge) {
  const StepRule rule = bridge.rule_of(study.analysis.method);
  const auto modes = static_cast<int>(bridge.model->modes());
  const double first_frequency = bridge.frequency(0);
  const double travel = bridge.model->track_length() + study.longest_train().length();
  const double slowest = bridge.speed(study.speeds_kmh.front());
  const double fastest = bridge.speed(study.speeds_kmh.back());
  const double steps = travel / slowest / rule.time(study, slowest) +
                       bridge.free_seconds() / rule.time(study, fastest);
  const double limit = std::min(max_steps, max_mode_steps / kernel_width(modes));
  if (steps <= limit) return;

  const bool crawling = study.speeds_kmh.front() < crawl_kmh;
  const char* remedy = "check the units of the deck's stiffness, mass and spans";
  if (study.analysis.modes > code_least_modes) remedy = "ask for fewer modes";
  if (crawling) remedy = "raise the lowest of speeds_kmh";
  throw InputError(
      "{}: a crossing at {:g} km/h with {} modes, from {:.3g} to {:.3g} Hz, would take {:.2g} "
      "steps, and the limit is {:.2g}; {}",
      crawling ? study.origins.speeds : study.origins.modes, study.speeds_kmh.front(), modes,
      first_frequency / two_pi, bridge.highest_frequency() / two_pi, steps, limit, remedy);
}

void check_step(const Study& study, const Train& train, double seconds, double time_step) {
  if (seconds / time_step <= max_steps) return;
  throw InputError(
      "{}: a crossing of {} at {:g} km/h would take {:.2g} steps of {:.2g} s, and the limit is "
      "{:.2g}; {}",
      study.origins.trains, train.name, study.speeds_kmh.front(), seconds / time_step, time_step,
      max_steps,
      study.analysis.time_step
          ? "raise time_step_s"
          : "raise the lowest speed, or check the units of each mass, spring and damper");
}

void check_full_order(const Study& study, int unknowns) {
  if (unknowns <= study.capabilities().max_unknowns) return;
  throw InputError(
      "{}: the deck has {} degrees of freedom, and {} takes at most {}; lower "
      "elements_per_span, or use method = \"modal\"",
      study.origins.elements, unknowns, name_of(study.analysis.method, method_names),
      study.capabilities().max_unknowns);
}

}  // namespace viaduct::bridge
