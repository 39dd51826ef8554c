// Finds the crests of the resonances that lie between a study's speeds.
#include "simulation/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "railway/task.hpp"
#include "simulation/assessment.hpp"

namespace viaduct {
namespace {

using Peak = float CurvePoint::*;

// Speeds one width apart miss at most 12 % of a crest, and after four halvings 0.05 %.
constexpr float least_share_seen = 0.85F;
constexpr int halvings = 4;
constexpr float notable_share = 0.5F;
constexpr double narrowest = 0.002;

double rounded(double speed_kmh) { return std::round(1000 * speed_kmh) / 1000; }

float highest(const SpeedCurve& curve, Peak peak) {
  return (*std::ranges::max_element(curve, {}, peak)).*peak;
}

bool is_crest(const SpeedCurve& curve, std::size_t i, Peak peak) {
  return (i == 0 || curve[i].*peak > curve[i - 1].*peak) &&
         (i + 1 == curve.size() || curve[i].*peak >= curve[i + 1].*peak);
}

std::set<double> fill_gaps(const Dynamics& bridge, const Train& train, const SpeedCurve& curve) {
  std::set<double> speeds;
  for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
    const double low = curve[i].speed_kmh;
    const double ratio = curve[i + 1].speed_kmh / low;
    const double width =
        std::max(narrowest, resonance_width(bridge.damping_ratio, bridge.highest_frequency(),
                                            bridge.speed(low), train));
    const double parts = std::ceil(std::log(ratio) / width);
    for (int part = 1; part < parts; ++part)
      speeds.insert(rounded(low * std::pow(ratio, part / parts)));
  }
  return speeds;
}

void close_in(const SpeedCurve& curve, double limit, std::set<double>& speeds) {
  const auto halve_before = [&](std::size_t i) {
    if (i == 0 || i >= curve.size() || curve[i].speed_kmh - curve[i - 1].speed_kmh < 0.002) return;
    speeds.insert(rounded((curve[i - 1].speed_kmh + curve[i].speed_kmh) / 2));
  };
  const std::size_t failing =
      std::ranges::find_if(curve, [=](const CurvePoint& p) { return p.acceleration > limit; }) -
      curve.begin();
  halve_before(failing);
  const float displacement = least_share_seen * highest(curve, &CurvePoint::displacement);
  const float acceleration =
      least_share_seen * notable_share * highest(curve, &CurvePoint::acceleration);
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const bool may_fail_first = i < failing && curve[i].acceleration > least_share_seen * limit;
    if ((is_crest(curve, i, &CurvePoint::acceleration) &&
         (curve[i].acceleration >= acceleration || may_fail_first)) ||
        (is_crest(curve, i, &CurvePoint::displacement) && curve[i].displacement >= displacement)) {
      halve_before(i);
      halve_before(i + 1);
    }
  }
}

/// The checks hold a bridge to the mean limit, and the probability to its own.
std::set<double> limits_of_acceleration(const Study& study, const Dynamics& bridge, int train) {
  std::set limits{study.limits.acceleration, bridge.limits.acceleration};
  if (study.limit_state_has(Rule::track_defects))
    limits.insert(bridge.limits.acceleration / defect_factor(study, bridge, train));
  return limits;
}

}  // namespace

// The 0.38 fits the first resonance of HSLM-A1 on a span of 20 m.
double resonance_width(double damping_ratio, double frequency, double speed, const Train& train) {
  const double wavelength = speed * hertz / frequency;
  return damping_ratio + 0.38 * wavelength / std::max(train.length(), wavelength);
}

void refine(const Study& study, const LaneSolver& solve, std::span<const Dynamics> samples,
            int train, std::span<SpeedCurve> curves) {
  Peaks peaks;
  for (int round = 0; round <= halvings; ++round) {
    std::vector<Lane> lanes;
    for (std::uint32_t i = 0; i < samples.size(); ++i) {
      std::set<double> speeds;
      if (round == 0) {
        speeds = fill_gaps(samples[i], study.trains[train], curves[i]);
      } else {
        for (const double limit : limits_of_acceleration(study, samples[i], train))
          close_in(curves[i], limit, speeds);
      }
      for (const double speed_kmh : speeds) {
        lanes.push_back({i, static_cast<std::uint32_t>(lanes.size()), speed_kmh});
      }
    }
    std::ranges::stable_sort(lanes, {}, &Lane::speed_kmh);
    peaks.resize(1, lanes.size());
    solve(lanes, peaks);
    for (const auto [sample, index, speed_kmh] : lanes) {
      curves[sample].push_back({speed_kmh, peaks.displacements[index], peaks.accelerations[index]});
    }
    for (SpeedCurve& curve : curves) std::ranges::stable_sort(curve, {}, &CurvePoint::speed_kmh);
  }
}

std::vector<CurvePoint> resonances_of(const SpeedCurve& curve) {
  const float displacement = highest(curve, &CurvePoint::displacement);
  const float acceleration = notable_share * highest(curve, &CurvePoint::acceleration);
  std::vector<CurvePoint> crests;
  for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
    if ((is_crest(curve, i, &CurvePoint::acceleration) && curve[i].acceleration >= acceleration) ||
        (is_crest(curve, i, &CurvePoint::displacement) && curve[i].displacement == displacement)) {
      crests.push_back(curve[i]);
    }
  }
  return crests;
}

std::vector<CurvePoint> records_of(const SpeedCurve& curve) {
  std::vector<CurvePoint> records;
  CurvePoint most;
  for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
    bool is_record = false;
    for (const Peak peak : {&CurvePoint::displacement, &CurvePoint::acceleration}) {
      is_record = is_record || (curve[i].*peak > most.*peak && is_crest(curve, i, peak));
      most.*peak = std::max(most.*peak, curve[i].*peak);
    }
    if (is_record && i > 0) records.push_back(curve[i]);
  }
  return records;
}

double passing_speed(const SpeedCurve& curve, Peak peak, double limit) {
  double passed_kmh = 0;
  for (const CurvePoint& point : curve) {
    if (point.*peak > limit) return passed_kmh;
    passed_kmh = point.speed_kmh;
  }
  return any_speed;
}

}  // namespace viaduct
