// Each train's passing speed on a bridge of a line.
#include "bridge/study/train_speeds.hpp"

#include <algorithm>

namespace viaduct::bridge {
namespace {

/// Whether a study would meet its target if nothing failed.
bool can_show_target(const Study& study) {
  const ReliabilityOptions& options = study.reliability_options;
  return options.settles || options.seeks_rare_failures() ||
         options.is_met_by(Estimate::counted(0, study.samples));
}

/// A train alone passes wherever all do.
TrainLimit by_probability(const Study& study, const Train& train, const ConfirmedSpeedOf& speed_of,
                          std::optional<double> of_all_kmh) {
  if (of_all_kmh == study.speeds_kmh.back()) return {train.name};
  std::optional<double> passing = of_all_kmh;
  if (study.trains.size() > 1 && can_show_target(study)) {
    Study alone = study;
    alone.trains = {train};
    alone.seeks_only_its_speed = alone.seeks_no_ranges = true;
    passing = std::max(passing, speed_of(std::move(alone)));
  }
  if (passing == study.speeds_kmh.back()) return {train.name};
  return {train.name, passing.value_or(0), {}, true, {{passing.value_or(0), HUGE_VAL}}};
}

}  // namespace

void complete_trains(const Study& study, const ConfirmedSpeedOf& speed_of, Appraisal& appraisal) {
  if (!study.is_only_ranked) return;
  std::vector<TrainLimit> limits;
  for (const Train& train : study.trains) {
    TrainLimit& limit = limits.emplace_back(
        study.lists_trains() ? TrainLimit{train.name}
                             : by_probability(study, train, speed_of, appraisal.passing_kmh));
    limit.studied_kmh = study.speeds_kmh.back();
  }
  merge(appraisal.trains, limits);
  appraisal.trains = std::move(limits);
}

}  // namespace viaduct::bridge
