// The second search that a low permitted speed needs.
#include "bridge/study/lower_speeds.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {
namespace {

/// A probability covers all speeds at once, and the twist that is allowed depends on the highest.
bool needs_all_speeds(const Study& study) {
  return study.reliability_options.target_index || study.twists();
}

/// The lowest passing speed that is to be confirmed. A train may have one where the bridge has
/// none.
std::optional<double> slowest_passing(const Study& study, const Appraisal& appraisal) {
  std::optional<double> slowest = appraisal.passing_kmh;
  if (slowest || !study.lists_trains()) return slowest;
  for (const TrainLimit& train : appraisal.trains) {
    if (train.passing_kmh > 0)
      slowest = std::min(train.passing_kmh, slowest.value_or(study.speeds_kmh.back()));
  }
  return slowest;
}

/// A line speed so low is none.
void drop_speeds_up_to(double speed_kmh, Appraisal& appraisal) {
  appraisal.passing_kmh.reset();
  for (TrainLimit& train : appraisal.trains) {
    if (train.passing_kmh <= speed_kmh) train.passing_kmh = 0;
  }
}

/// The study's speeds up to the highest, and more below them.
Study slower_study(Study study, double lowest_kmh, double highest_kmh) {
  constexpr double step_kmh = 2;
  std::vector<double>& speeds = study.speeds_kmh;
  std::erase_if(speeds, [=](double speed) { return speed > highest_kmh - 1e-6; });
  speeds.push_back(highest_kmh);
  while (speeds.front() > lowest_kmh)
    speeds.insert(speeds.begin(), std::max(lowest_kmh, speeds.front() - step_kmh));
  study.line_speed_kmh = permitted_line_speed(highest_kmh);
  study.seeks_only_its_speed = study.seeks_no_ranges = true;
  if (study.envelope_samples) study.envelope_samples = 0;
  study.analysis.examined = Examined::governing;
  study.reliability_options.sensitivity_samples = 0;
  study.reliability_options.remedies.clear();
  return study;
}

}  // namespace

// A probability that is found anew may lower the speed by a step. Its search starts a tenth lower
// than it must, so that this needs no third.
void confirm_permitted_speed(const Study& study, const PassingSpeedOf& passing_speed_of,
                             Appraisal& appraisal) {
  constexpr double slowest_kmh = 10;
  const double margin = study.reliability_options.target_index ? 0.9 : 1;
  std::optional<double>& passing = appraisal.passing_kmh;
  if (!study.starts_by_line_speed) return;
  std::optional<Study> last;
  while (const std::optional<double> slowest = slowest_passing(study, appraisal)) {
    const double searched = appraisal.searched_from_kmh.value_or(study.speeds_kmh.front());
    const double needed = lowest_speed_kmh(std::floor(*permitted_line_speed(slowest)));
    if (needed >= searched || slowest == study.speeds_kmh.back()) return;
    if (needed < slowest_kmh) {
      drop_speeds_up_to(*slowest, appraisal);
      continue;
    }
    const Study& before = last ? *last : study;
    double highest = before.speeds_kmh.front();
    if (needs_all_speeds(study)) highest = study.speeds_kmh.back();
    if (!study.lists_trains()) highest = std::min(highest, *slowest);
    last = slower_study(before, std::floor(margin * needed), highest);
    appraisal.searched_from_kmh = last->speeds_kmh.front();
    if (const auto found = passing_speed_of(*last); found != highest)
      passing = std::min(passing, found);
  }
}

}  // namespace viaduct::bridge
