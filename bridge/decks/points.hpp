// The points at which a deck's peaks are sought, and what a peak there tells of the rest.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bridge/decks/readings.hpp"

namespace viaduct::bridge {

/// Adds the readout's points, or else enough on the lines at these offsets, and finds whether the
/// model is symmetric. `shapes_at` gives the modes along the line at an offset.
void add_points(const Structure& structure, const Readout& readout, std::span<const double> offsets,
                const std::function<Curves(double)>& shapes_at, ModalModel& model);

/// For each row w of weights on the modes, a gain G with |w·a| <= G max|Φ a| for every motion a
/// that trains can cause, where Φ holds the shapes at the model's points.
std::vector<double> gains_over_peak(const ModalModel& model, std::span<const double> weights);

}  // namespace viaduct::bridge
