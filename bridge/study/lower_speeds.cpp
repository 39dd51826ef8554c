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

/// The study's speeds up to the highest, and more below them.
Study slower_study(Study study, double lowest_kmh, double highest_kmh) {
  constexpr double step_kmh = 2;
  std::vector<double>& speeds = study.speeds_kmh;
  std::erase_if(speeds, [=](double speed) { return speed > highest_kmh - 1e-6; });
  speeds.push_back(highest_kmh);
  while (speeds.front() > lowest_kmh)
    speeds.insert(speeds.begin(), std::max(lowest_kmh, speeds.front() - step_kmh));
  study.line_speed_kmh = permitted_line_speed(highest_kmh);
  study.seeks_only_its_speed = true;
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
  if (!study.starts_by_line_speed || passing == study.speeds_kmh.back()) return;
  for (Study last = study; passing;) {
    const double needed = lowest_speed_kmh(std::floor(*permitted_line_speed(passing)));
    if (needed >= appraisal.searched_from_kmh.value_or(study.speeds_kmh.front())) return;
    if (needed < slowest_kmh) return passing.reset();
    const double highest =
        needs_all_speeds(study) ? *passing : std::min(*passing, last.speeds_kmh.front());
    last = slower_study(std::move(last), std::floor(margin * needed), highest);
    appraisal.searched_from_kmh = last.speeds_kmh.front();
    if (const auto found = passing_speed_of(last); found != highest) passing = found;
  }
}

}  // namespace viaduct::bridge
