// Cases from a few lines of text, and what examining them shows.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/checks/appraisal.hpp"
#include "bridge/input/bridge_case.hpp"
#include "bridge/model/history.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// The reference span, less its stiffness, and a plate whose frequencies are known.
inline const std::string beam_keys = "spans_m = 20\nmass_kg_per_m = 20000\n";
inline const std::string span_keys = beam_keys + "EI_Nm2 = 2.075057841e10\n";
inline const std::string plate_keys =
    "model = 'plate'\nspans_m = 20\nwidth_m = 10\nthickness_m = 0.3\nE_Pa = 35e9\npoisson = 0.2\n"
    "density_kg_per_m3 = 2500\n";

inline const std::string one_way = "traffic.both_directions=false";

using Files = std::map<std::string, std::string>;

/// `bridge` starts at line 2 of deck.toml. Unless `changes` say otherwise, there is 1 % damping,
/// and HSLM-A1 runs at 259.2 km/h. The files lie beside the case.
BridgeCase case_of(const std::string& bridge, const std::vector<std::string>& changes = {},
                   const Files& files = {});

std::vector<double> frequencies_of(const BridgeCase& input);
Peaks peaks_of(const BridgeCase& input, const Kernels& kernels = {});
/// Of the first crossing of a case that has plain peaks.
RoutePeaks first_peaks(const BridgeCase& input);
const std::vector<float>& series(const History& history, std::string_view column);
/// From the first rows of three histories, each with half the step of the last.
double order_of(const std::vector<float>& coarse, const std::vector<float>& middle,
                const std::vector<float>& fine, std::size_t rows);
/// From its samples alone.
Appraisal appraisal_of(const BridgeCase& input);

}  // namespace viaduct::bridge
