// What a run has to report.
#include "bridge/output/outcome.hpp"

#include <algorithm>

namespace viaduct::bridge {

std::int64_t LineOutcome::crossings() const {
  std::int64_t count = 0;
  for (const RankedBridge& ranked : ranking) count += ranked.bridge->study.crossings();
  return count;
}

std::int64_t LineOutcome::count(Verdict verdict) const {
  return std::ranges::count(ranking, verdict,
                            [](const RankedBridge& ranked) { return ranked.appraisal.verdict; });
}

Verdict LineOutcome::verdict() const {
  if (count(Verdict::fails) > 0) return Verdict::fails;
  return count(Verdict::incomplete) > 0 ? Verdict::incomplete : Verdict::passes;
}

std::optional<double> LineOutcome::passing_kmh() const {
  const auto speed = [](const RankedBridge& ranked) { return ranked.appraisal.passing_kmh; };
  return speed(*std::ranges::min_element(ranking, {}, speed));
}

MovingLoadPeaks plain_peaks(const Envelope& envelope) {
  MovingLoadPeaks most;
  for (const EnvelopeCell& cell : envelope) {
    most.displacement = std::max(most.displacement, cell[Quantity::plain_displacement].maximum());
    most.acceleration = std::max(most.acceleration, cell[Quantity::plain_acceleration].maximum());
  }
  return most;
}

Exceedance exceedance_of(const Study& study, const Reliability& found) {
  Exceedance exceedance = found.failures.fragility.back().interval();
  if (!study.is_random()) exceedance.low = exceedance.high = exceedance.probability;
  return exceedance;
}

}  // namespace viaduct::bridge
