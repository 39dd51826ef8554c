// Any deck's matrices and tracks, in the one form that the direct method takes.
#pragma once

#include <functional>

#include "decks/mesh.hpp"
#include "decks/readings.hpp"
#include "railway/full_model.hpp"

namespace viaduct {

Line line_of(const Mesh& mesh, Rail rail);
/// As `interpolate` would draw it through unknowns at these x. One of -1 is held.
Line line_through(const std::vector<double>& x, const std::vector<int>& unknowns);
/// Whose unknowns are the modes themselves.
Line line_of(const Curves& shapes);

/// Given the matrices, shapes and tracks, tidies the first and adds the points and the strokes.
/// `line_at` gives the line at an offset.
void complete_full_model(const Readout& readout, const std::function<Line(double)>& line_at,
                         ModalModel& model);

}  // namespace viaduct
