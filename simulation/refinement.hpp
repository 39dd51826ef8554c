// Finds the crests of the resonances that lie between a study's speeds.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "railway/study.hpp"
#include "simulation/deck.hpp"
#include "simulation/kernels.hpp"
#include "simulation/peaks.hpp"

namespace viaduct {

/// The share of its speed over which a resonance falls by two fifths. Damping widens it, and so
/// does a train that is short beside the wavelength. The frequency is circular.
double resonance_width(double damping_ratio, double frequency, double speed, const Train& train);

struct CurvePoint {
  double speed_kmh = 0;
  float displacement = 0, acceleration = 0;
};

/// One bridge's peaks under one train, by rising speed.
using SpeedCurve = std::vector<CurvePoint>;

using LaneSolver = std::function<void(std::span<const Lane> lanes, Peaks& peaks)>;

/// Adds speeds to each sample's curve until no resonance can hide, and then closes in on those
/// that matter, and on the speed at which the limit is first passed.
void refine(const Study& study, const LaneSolver& solve, std::span<const Dynamics> samples,
            int train, std::span<SpeedCurve> curves);

/// The crests of acceleration that reach half of the highest, and the highest of displacement.
std::vector<CurvePoint> resonances_of(const SpeedCurve& curve);

/// The crests of either peak that are higher than all at lower speeds.
std::vector<CurvePoint> records_of(const SpeedCurve& curve);

/// The last speed before the limit is first passed: 0 if there is none, and infinite if it never
/// is.
double passing_speed(const SpeedCurve& curve, float CurvePoint::*peak, double limit);

}  // namespace viaduct
