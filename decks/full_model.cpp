// Any deck's matrices and tracks, in the one form that the direct method takes.
#include "decks/full_model.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace viaduct {
namespace {

/// One entry in each place, by columns, and none that is zero.
SparseMatrix gathered(const SparseMatrix& matrix) {
  const auto place = [&](std::size_t i) { return std::pair(matrix.columns[i], matrix.rows[i]); };
  std::vector<std::size_t> order(matrix.values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, place);
  SparseMatrix tidy{matrix.order, {}, {}, {}};
  for (auto entry = order.begin(); entry != order.end();) {
    const auto here = place(*entry);
    double sum = 0;
    for (; entry != order.end() && place(*entry) == here; ++entry) sum += matrix.values[*entry];
    if (sum != 0) tidy.add(here.second, here.first, sum);
  }
  return tidy;
}

/// `factor` times the deflection at x, or its slope.
void add_terms(const Line& line, double x, double factor, bool slope, Sums& sums) {
  const Curves& weights = line.weights;
  const std::size_t piece = weights.piece_at(x);
  const double length = weights.breaks()[piece + 1] - weights.breaks()[piece];
  const double s = std::clamp((x - weights.breaks()[piece]) / length, 0.0, 1.0);
  for (std::size_t term = 0; term < weights.count(); ++term) {
    const int unknown = line.unknowns[piece * weights.count() + term];
    const Curves::Cubic cubic = weights.cubic(piece, term);
    const double weight = slope ? slope_of(cubic, s) / length : evaluate(cubic, s);
    if (unknown >= 0 && weight != 0) sums.add(unknown, factor * weight);
  }
}

}  // namespace

Line line_of(const Mesh& mesh, Rail rail) {
  std::vector<double> breaks = mesh.nodes;
  for (double& x : breaks) x += rail.shift;
  Line line{{mesh.elements.front().dofs.size(), std::move(breaks)}, {}};
  for (std::size_t slice = 0; slice < mesh.slices(); ++slice) {
    const Strand strand = strand_of(mesh, slice, rail.y);
    for (std::size_t term = 0; const Dof& dof : strand.element->dofs) {
      line.weights.add_cubic(slice, term, strand.cubics[term], dof.factor);
      line.unknowns.push_back(strand.cubics[term++] == Curves::Cubic{} ? -1 : dof.unknown);
    }
  }
  return line;
}

// A piece depends on six nodes in a row, so one curve can stand for every sixth node.
Line line_through(const std::vector<double>& x, const std::vector<int>& unknowns) {
  const std::size_t terms = std::min<std::size_t>(6, x.size());
  std::vector<double> units(x.size() * terms);
  for (std::size_t node = 0; node < x.size(); ++node) units[node * terms + node % terms] = 1;
  Line line{interpolate(x, units), std::vector<int>((x.size() - 1) * terms)};
  for (std::size_t piece = 0; piece + 1 < x.size(); ++piece) {
    const std::size_t first = std::min(piece - std::min<std::size_t>(piece, 2), x.size() - terms);
    for (std::size_t node = first; node < first + terms; ++node) {
      line.unknowns[piece * terms + node % terms] = unknowns[node];
    }
  }
  return line;
}

Line line_of(const Curves& shapes) {
  Line line{shapes, std::vector<int>(shapes.pieces() * shapes.count())};
  for (std::size_t i = 0; int& unknown : line.unknowns)
    unknown = static_cast<int>(i++ % shapes.count());
  return line;
}

void complete_full_model(const Readout& readout, const std::function<Line(double)>& point_line,
                         const std::function<Line(double)>& attachment_line, ModalModel& model) {
  FullModel& full = *model.full;
  full.stiffness = gathered(full.stiffness);
  full.mass = gathered(full.mass);

  std::map<double, Line> lines;
  for (const auto [x, offset] : model.points.spots) {
    if (!lines.contains(offset)) lines.emplace(offset, point_line(offset));
    add_terms(lines.at(offset), x, 1, false, full.points);
    full.points.end_sum();
  }
  for (const Attachment& part : readout.attachments) {
    add_terms(attachment_line(*part.offset), part.x, part.lever.value_or(1), part.lever.has_value(),
              full.strokes);
    full.strokes.end_sum();
  }
}

}  // namespace viaduct
