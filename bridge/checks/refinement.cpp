// Finds the resonance peaks that lie between a study's speeds.
#include "bridge/checks/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <set>

#include "bridge/checks/check_evaluator.hpp"

namespace viaduct::bridge {
namespace {

using Peak = float CurvePoint::*;

// Speeds one width apart miss at most 12 % of a resonance peak, and after four halvings 0.05 %.
constexpr int halvings = 4;
constexpr float notable_share = 0.5F;
constexpr double narrowest = 0.001;

double rounded(double speed_kmh) { return std::round(1000 * speed_kmh) / 1000; }

float highest(const SpeedCurve& curve, Peak peak) {
  return (*std::ranges::max_element(curve, {}, peak)).*peak;
}

bool is_resonance_peak(const SpeedCurve& curve, std::size_t i, const auto& value_of) {
  const auto at = [&](std::size_t point) { return std::invoke(value_of, curve[point]); };
  return (i == 0 || at(i) > at(i - 1)) && (i + 1 == curve.size() || at(i) >= at(i + 1));
}

std::set<double> fill_gaps(const BridgeSample& bridge, const Train& train,
                           std::span<const double> given) {
  std::set<double> speeds;
  for (std::size_t i = 0; i + 1 < given.size(); ++i) {
    const double low = given[i];
    const double ratio = given[i + 1] / low;
    const double width =
        std::max(narrowest,
                 resonance_width(bridge.damping_ratio, bridge.highest_frequency(),
                                 bridge.speed(low), train.length() + bridge.model->track_length()));
    const double parts = std::ceil(std::log(ratio) / width);
    for (int part = 1; part < parts; ++part)
      speeds.insert(rounded(low * std::pow(ratio, part / parts)));
  }
  return speeds;
}

/// Cuts gaps of a curve into equal parts, and gathers the speeds that this adds.
class GapCutter {
 public:
  GapCutter(const SpeedCurve& curve, int parts) : curve_(&curve), parts_(parts) {}

  /// Cuts beside each local maximum that may reach `height`, or be the first to pass `limit`. Gives
  /// the first point that does pass it.
  std::size_t cut_at_resonance_peaks(const auto& value_of, double height, double limit) {
    const SpeedCurve& curve = *curve_;
    const std::size_t failing =
        std::ranges::find_if(
            curve, [&](const CurvePoint& p) { return std::invoke(value_of, p) > limit; }) -
        curve.begin();
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const double least = min_share_seen * (i < failing ? std::min(height, limit) : height);
      if (std::invoke(value_of, curve[i]) < least || !is_resonance_peak(curve, i, value_of))
        continue;
      cut_before(i);
      cut_before(i + 1);
    }
    return failing;
  }

  void cut_before(std::size_t i) {
    if (i == 0 || i >= curve_->size()) return;
    const double low = (*curve_)[i - 1].speed_kmh;
    const double step = ((*curve_)[i].speed_kmh - low) / parts_;
    for (int part = 1; step >= 0.001 && part < parts_; ++part)
      speeds.insert(rounded(low + part * step));
  }

  std::set<double> speeds;

 private:
  const SpeedCurve* curve_;
  int parts_;
};

/// The direct method has every crossing's effects, so their peaks are sought with the others.
void cut_at_effects(const Study& study, const BridgeSample& bridge, const SpeedCurve& curve,
                    GapCutter& cutter) {
  const CheckEvaluator evaluator(study, bridge);
  for (const Rule rule : all_rules()) {
    const CheckDefinition& check = definition_of(rule);
    if (!check.required || check.source != CheckInput::examination || !check.applies(study))
      continue;
    const auto utilisation = [&](const CurvePoint& point) {
      const Extreme* most = point.failed() ? nullptr : point.extreme_of(evaluator.effect_of(rule));
      return most == nullptr ? 0 : evaluator.of_effect(rule, *most, 0).utilisation();
    };
    const double most = utilisation(*std::ranges::max_element(curve, {}, utilisation));
    cutter.cut_before(
        cutter.cut_at_resonance_peaks(utilisation, std::max(most, notable_utilisation), 1));
  }
}

// Lesser resonance peaks are only listed, and are not worth a slow solver's time.
std::set<double> close_in(const Study& study, const BridgeSample& bridge, int train,
                          const SpeedCurve& curve, int parts, std::optional<float> trial_peak) {
  constexpr double none = std::numeric_limits<double>::infinity();
  const float most = highest(curve, &CurvePoint::acceleration);
  const float height =
      trial_peak ? std::max(*trial_peak, most) : (study.is_linear() ? notable_share : 1) * most;
  GapCutter cutter(curve, parts);
  for (const double factor : {1.0, defect_factor(study, bridge, train)}) {
    const std::size_t failing = cutter.cut_at_resonance_peaks(&CurvePoint::acceleration, height,
                                                              bridge.limits.acceleration / factor);
    if (!trial_peak) cutter.cut_before(failing);
  }
  if (!trial_peak || study.solver)
    cutter.cut_at_resonance_peaks(&CurvePoint::displacement,
                                  highest(curve, &CurvePoint::displacement), none);
  if (std::ranges::any_of(curve, &CurvePoint::is_examined))
    cut_at_effects(study, bridge, curve, cutter);
  return std::move(cutter.speeds);
}

}  // namespace

const Extreme* CurvePoint::extreme_of(Effect effect) const {
  if (!is_examined()) return nullptr;
  const auto found = std::ranges::find(*details->effects, effect, &Extreme::effect);
  return found == details->effects->end() ? nullptr : &*found;
}

CurvePoint curve_point(const Peaks& peaks, std::size_t at, double speed_kmh) {
  CurvePoint point{speed_kmh, 0, 0, 0, false, nullptr};
  if (!peaks.details.empty()) point.details = std::make_shared<const Details>(peaks.details[at]);
  if (point.failed()) return point;
  point.displacement = peaks.displacements[at];
  point.acceleration = peaks.accelerations[at];
  point.bounding_acceleration =
      peaks.bounding_accelerations.empty() ? point.acceleration : peaks.bounding_accelerations[at];
  return point;
}

std::vector<double> close_speeds(const BridgeSample& bridge, const Train& train,
                                 std::span<const double> speeds_kmh) {
  std::vector<double> all;
  std::ranges::set_union(speeds_kmh, fill_gaps(bridge, train, speeds_kmh), std::back_inserter(all));
  return all;
}

void refine(const Study& study, CrossingSolver& solver, std::span<const BridgeSample> samples,
            int train, std::span<SpeedCurve> curves, std::span<const float> trial_peaks) {
  // The direct method takes many speeds at once in little more time than one, and so do the vector
  // lanes that a lone bridge leaves empty. The mean bridge needs its peaks only to within 0.75 %.
  const bool is_mean = samples.front().sample == mean_sample && trial_peaks.empty();
  const bool has_idle_lanes = (is_mean || !study.is_random()) && !study.has_plain_peaks();
  const int halvings_at_once =
      study.capabilities().examines_every_crossing || has_idle_lanes ? 2 : 1;
  const int rounds = is_mean && has_idle_lanes ? 1 : halvings / halvings_at_once;
  const auto next_speeds = [&](std::size_t i) {
    return close_in(study, samples[i], train, curves[i], 1 << halvings_at_once,
                    trial_peaks.empty() ? std::nullopt : std::optional(trial_peaks[i]));
  };
  for (int round = 0; round <= rounds; ++round) {
    std::vector<Lane> lanes;
    for (std::uint32_t i = 0; i < samples.size(); ++i) {
      for (const double speed_kmh :
           round == 0 ? fill_gaps(samples[i], study.trains[train], study.speeds_kmh)
                      : next_speeds(i))
        lanes.push_back({i, static_cast<std::uint32_t>(lanes.size()), speed_kmh});
    }
    const Peaks peaks = solver.solve(samples, train, lanes);
    for (const auto [sample, index, speed_kmh] : lanes) {
      SpeedCurve& curve = curves[sample];
      curve
          .insert(std::ranges::upper_bound(curve, speed_kmh, {}, &CurvePoint::speed_kmh),
                  curve_point(peaks, index, speed_kmh))
          ->is_refined = true;
    }
  }
}

std::vector<CurvePoint> resonances_of(const SpeedCurve& curve) {
  const float displacement = highest(curve, &CurvePoint::displacement);
  const float acceleration = notable_share * highest(curve, &CurvePoint::acceleration);
  std::vector<CurvePoint> resonance_peaks;
  for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
    if ((is_resonance_peak(curve, i, &CurvePoint::acceleration) &&
         curve[i].acceleration >= acceleration) ||
        (is_resonance_peak(curve, i, &CurvePoint::displacement) &&
         curve[i].displacement == displacement)) {
      resonance_peaks.push_back(curve[i]);
    }
  }
  return resonance_peaks;
}

}  // namespace viaduct::bridge
