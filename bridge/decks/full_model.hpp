// Any deck's matrices and tracks, in the one form that the direct method takes.
#pragma once

#include <functional>

#include "bridge/decks/mesh.hpp"
#include "bridge/decks/readings.hpp"
#include "bridge/model/full_model.hpp"
#include "bridge/model/interpolation.hpp"

namespace viaduct::bridge {

Line line_of(const Mesh& mesh, Rail rail);
/// As `interpolate` would draw it through an unknown at each row. One of -1 is held.
Line line_through(const Knots& knots, const std::vector<int>& unknowns);
/// Whose unknowns are the modes themselves.
Line line_of(const Curves& shapes);

/// `point_line` gives the line at the offset of a point.
void add_full_points(const std::function<Line(double)>& point_line, ModalModel& model);
/// Given the matrices, shapes and tracks, tidies the first and adds the strokes. `attachment_line`
/// gives the line at the offset of an attachment.
void complete_full_model(const Readout& readout, const std::function<Line(double)>& attachment_line,
                         ModalModel& model);

}  // namespace viaduct::bridge
