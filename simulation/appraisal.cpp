// From what a study's tasks have found to whether its bridge passes.
#include "simulation/appraisal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "simulation/assessment.hpp"
#include "simulation/doubts.hpp"
#include "simulation/refinement.hpp"
#include "simulation/simulator.hpp"

namespace viaduct {
namespace {

/// The largest peaks of any sample under one train.
SpeedCurve upper_curve(const Study& study, const Envelope& envelope, std::size_t train) {
  SpeedCurve curve;
  for (auto cell = envelope.begin() + train * study.speeds_kmh.size();
       const double speed_kmh : study.speeds_kmh) {
    curve.push_back({speed_kmh, cell->displacement.maximum(), cell->acceleration.maximum()});
    ++cell;
  }
  return curve;
}

/// A crest lies at most half a step from a speed of the study. It is in doubt if it could be a
/// tenth above the largest peak found, or above a limit that seems to be met.
std::optional<std::string> missed_resonance(const Study& study, const Dynamics& bridge,
                                            const Envelope& envelope, double found) {
  constexpr double unseen = 0.7;  // a crest so far from a speed need not show there at all
  const double limit = study.limits.acceleration;
  double in_doubt =
      found <= limit ? std::max(1.01 * found, std::min(1.1 * found, limit)) : 1.1 * found;
  std::optional<std::string> warning;
  for (std::size_t train = 0; train < study.trains.size(); ++train) {
    const SpeedCurve curve = upper_curve(study, envelope, train);
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const CurvePoint& point = curve[i];
      const CurvePoint& below = curve[std::max<std::size_t>(i, 1) - 1];
      const CurvePoint& above = curve[std::min(i + 1, curve.size() - 1)];
      const double step =
          std::max(above.speed_kmh - point.speed_kmh, point.speed_kmh - below.speed_kmh);
      const double width = resonance_width(bridge.damping_ratio, bridge.first_frequency(),
                                           bridge.speed(point.speed_kmh), study.trains[train]);
      const double seen = std::max(0.1, std::exp(-std::pow(step / point.speed_kmh / width, 2) / 8));
      const bool crest = point.acceleration > std::max(below.acceleration, above.acceleration);
      if ((!crest && seen > unseen) || point.acceleration / seen <= in_doubt) continue;
      in_doubt = point.acceleration / seen;
      warning = fmt::format(
          "the step of {:.3g} km/h may miss {}{:.0f} % of a resonance under {} near {:.4g} km/h; "
          "{}",
          step, seen > 0.1 ? "" : "over ", 100 * (1 - seen), study.trains[train].name,
          point.speed_kmh,
          study.is_linear() ? "set refine_speeds = true in [analysis]"
                            : "take closer speeds there");
    }
  }
  return warning;
}

/// Gives the sweep's own peak its place, and adds the crossing's other effects.
Extreme examine_governing(const Study& study, const Dynamics& bridge, const Governing& governing,
                          Effect effect, Findings& findings) {
  const Crossing crossing = crossing_of(study, governing.sample, governing.worst);
  if (!study.is_linear()) {
    const Spot spot =
        study.solver ? Spot::unknown() : bridge.model->points.spots[governing.worst.point];
    const Extreme peak{effect, governing.worst.value, spot, crossing};
    if (effect == Effect::displacement) findings.add(assess_displacement(study, bridge, peak));
    return peak;
  }
  Examiner examiner(study, bridge.model, study.trains[crossing.train]);
  Examination examination;
  assess(study, bridge, examiner, crossing, {&crossing.speed_kmh, 1}, examination);
  if (examination.passing_kmh < any_speed && !study.examines_samples()) {
    // It fails by more than its acceleration, so its lower speeds must be examined too.
    examination.passing_kmh = any_speed;
    std::vector<double> speeds(study.speeds_kmh.begin(),
                               std::ranges::lower_bound(study.speeds_kmh, crossing.speed_kmh));
    speeds.push_back(crossing.speed_kmh);
    assess(study, bridge, examiner, crossing, speeds, examination);
  }
  if (!study.examines_samples()) findings.add(examination);
  Extreme peak = examination.extremes[static_cast<std::size_t>(effect)];
  peak.value = governing.worst.value;
  return peak;
}

void appraise_rides(const Study& study, const Findings& findings, const Envelope& envelope,
                    Appraisal& appraisal) {
  const auto check = [&](Rule rule, const Governing& governing, double limit) {
    const Crossing crossing = crossing_of(study, governing.sample, governing.worst);
    appraisal.checks.offer({rule, governing.worst.value, limit, crossing, {}});
    return crossing;
  };
  if (findings.wheel_unloading.worst.value < 0) return;
  check(Rule::comfort, findings.vehicle_acceleration, study.limits.comfort);
  const Crossing worst =
      check(Rule::wheel_unloading, findings.wheel_unloading, study.limits.wheel_unloading);
  std::int64_t lifting = 0;
  for (const EnvelopeCell& cell : envelope) lifting += cell.lifting;
  if (lifting == 0) return;
  appraisal.warnings.push_back(fmt::format(
      "a wheel {} contact in {} crossing{}, such as {} at {:.4g} km/h (sample {}){}",
      study.is_linear() ? "would lose" : "loses", lifting, lifting == 1 ? "" : "s",
      study.trains[worst.train].name, worst.speed_kmh, worst.sample,
      study.is_linear() ? "; these results hold it to the rail, and method = \"direct\" lets it go"
                        : ""));
}

/// Gives the last speed below any at which a crossing failed.
double appraise_failures(const Study& study, const Findings& findings, const Envelope& envelope,
                         Appraisal& appraisal) {
  double passing_kmh = any_speed;
  for (std::size_t cell = 0; cell < envelope.size(); ++cell) {
    if (envelope[cell].failed == 0) continue;
    appraisal.failed_crossings += envelope[cell].failed;
    const std::size_t speed = cell % study.speeds_kmh.size();
    passing_kmh = std::min(passing_kmh, speed == 0 ? 0 : study.speeds_kmh[speed - 1]);
  }
  if (appraisal.failed_crossings == 0) return passing_kmh;
  const auto& [first, time] = findings.first_failures.front();
  appraisal.warnings.push_back(
      fmt::format("{} did not converge for sample {} under {} at {:.4g} km/h, at {:.4g} s{}{}",
                  study.solver ? study.solver->routine : "the direct method", first.sample,
                  study.trains[first.train].name, first.speed_kmh, time,
                  appraisal.failed_crossings > 1
                      ? fmt::format(", nor in {} more", appraisal.failed_crossings - 1)
                      : "",
                  study.solver ? "" : "; try a shorter time_step_s, or more newton_iterations"));
  return passing_kmh;
}

}  // namespace

Appraisal conclude(const Study& study, Deck& deck, Findings findings, const Envelope& envelope) {
  const double first_frequency_hz = deck.analyse(study.mean).first_frequency() / hertz;
  const Dynamics softest = deck.analyse(with_values(study, findings.displacement.values));
  const Extreme displacement =
      examine_governing(study, softest, findings.displacement, Effect::displacement, findings);
  const Dynamics bridge = deck.analyse(with_values(study, findings.acceleration.values));
  const Extreme acceleration =
      examine_governing(study, bridge, findings.acceleration, Effect::acceleration, findings);

  Appraisal appraisal{
      findings.checks, findings.extremes, {}, first_frequency_hz, findings.exceeding, 0, {}};
  appraisal.extremes[Effect::displacement] = displacement;
  appraisal.extremes[Effect::acceleration] = acceleration;
  appraisal.checks.merge(check_acceleration(study, bridge, acceleration));

  double passing_kmh = std::min({findings.passing_kmh, study.speeds_kmh.back(),
                                 appraise_failures(study, findings, envelope, appraisal)});
  appraise_rides(study, findings, envelope, appraisal);
  if (!study.is_linear() && study.twists())
    appraisal.warnings.emplace_back(
        "twist under the trains is not checked, since only the modal method finds it");
  const auto stay_under = [&](float CurvePoint::*peak, double limit) {
    for (std::size_t train = 0; train < study.trains.size(); ++train) {
      passing_kmh =
          std::min(passing_kmh, passing_speed(upper_curve(study, envelope, train), peak, limit));
    }
  };
  // The displacement stands in for the deflection of crossings that were not examined.
  if (const Check sag = *appraisal.checks.find(Rule::deflection);
      !sag.passed() && !study.examines_samples()) {
    stay_under(&CurvePoint::displacement, sag.limit);
  }
  if (!study.analysis.refine_speeds) {
    stay_under(&CurvePoint::acceleration, study.limits.acceleration);
    if (const auto warning = missed_resonance(study, bridge, envelope, acceleration.value)) {
      appraisal.warnings.push_back(*warning);
    }
  }
  if (appraisal.failed_crossings > 0) appraisal.checks.leave_open();
  if (passing_kmh > 0) appraisal.passing_kmh = passing_kmh;
  return appraisal;
}

Appraisal appraise(const Study& study, const Kernels& kernels) {
  constexpr std::int64_t crossings_per_task = 100'000;
  const Dynamics mean_bridge = Deck(study, nullptr, Gauged::all).analyse(study.mean);
  const std::vector<std::string> doubts = doubts_about(study, mean_bridge);
  const SharedModel mean = mean_bridge.model;
  Simulator simulator(study, kernels, mean);
  Findings findings;
  const auto run = [&](std::int64_t first, std::int64_t samples) {
    const Task task{first, static_cast<int>(samples), 0, static_cast<int>(study.trains.size()), {}};
    findings.add(study, task, simulator.run(task));
  };
  if (study.examines_mean()) run(mean_sample, 1);
  const auto size = crossings_per_task / static_cast<std::int64_t>(study.crossings_per_sample());
  for (std::int64_t first = 0; first < study.samples; first += size) {
    run(first, std::min(size, study.samples - first));
  }
  Deck deck(study, mean, Gauged::all);
  Appraisal appraisal = conclude(study, deck, std::move(findings), simulator.take_envelope());
  appraisal.warnings.insert(appraisal.warnings.begin(), doubts.begin(), doubts.end());
  return appraisal;
}

}  // namespace viaduct
