// What a run has to report.
#include "reports/outcome.hpp"

#include <algorithm>

namespace viaduct {

std::int64_t LineOutcome::crossings() const {
  std::int64_t count = 0;
  for (const RankedBridge& ranked : ranking) count += ranked.bridge->study.crossings();
  return count;
}

std::int64_t LineOutcome::failing() const {
  return std::ranges::count_if(ranking,
                               [](const RankedBridge& r) { return !r.appraisal.passed(); });
}

std::optional<double> LineOutcome::passing_kmh() const {
  const auto speed = [](const RankedBridge& ranked) { return ranked.appraisal.passing_kmh; };
  return speed(*std::ranges::min_element(ranking, {}, speed));
}

Plain plain_peaks(const Envelope& envelope) {
  Plain most;
  for (const EnvelopeCell& cell : envelope) {
    most.displacement = std::max(most.displacement, cell.plain_displacement.maximum());
    most.acceleration = std::max(most.acceleration, cell.plain_acceleration.maximum());
  }
  return most;
}

bool Reliability::meets_target(const Study& study) const {
  return !study.inquiry.target_index || study.inquiry.is_met_by(failures.fragility.back());
}

std::optional<double> Reliability::target_kmh(const Study& study) const {
  for (std::size_t speed = failures.fragility.size(); speed-- > 0;) {
    if (study.inquiry.is_met_by(failures.fragility[speed])) return study.speeds_kmh[speed];
  }
  return std::nullopt;
}

Exceedance exceedance_of(const Study& study, const Reliability& found) {
  Exceedance exceedance = found.failures.fragility.back().interval();
  if (!study.is_random()) exceedance.low = exceedance.high = exceedance.probability;
  return exceedance;
}

}  // namespace viaduct
