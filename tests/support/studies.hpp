// Studies that many tests start from, and a short way to run one.
#pragma once

#include <string_view>
#include <vector>

#include "bridge/model/study.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/solvers/modal_solver.hpp"
#include "bridge/solvers/peaks.hpp"
#include "compute/host.hpp"

namespace viaduct::bridge {

constexpr double reference_mass = 20'000;
constexpr double reference_stiffness = 2.075057841e10;  // 4 Hz on 20 m

void set_spans(Study& study, const std::vector<double>& spans);

/// One crossing of a deck with the reference mass and stiffness, and 1 % damping.
Study crossing_study(const std::vector<double>& spans, int modes, std::vector<double> points,
                     std::string_view train, double speed_kmh);

/// The 20 m span with random mass, stiffness and damping, under two trains at seven speeds.
Study random_study(int samples);

/// Of every sample at the study's own speeds, with no search and no checks.
Peaks swept_peaks(const Study& study, const Kernels& kernels, SharedModel mean);
Peaks simulate(const Study& study, const Sweeper& sweeper = host_sweep);

}  // namespace viaduct::bridge
