// Any deck's matrices and tracks, in the one form that the direct method takes.
#include "bridge/decks/full_model.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace viaduct::bridge {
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

// A piece depends on six knots in a row, so one curve can stand for every sixth knot.
Line line_through(const Knots& knots, const std::vector<int>& unknowns) {
  constexpr std::size_t terms = rows_of_a_piece;
  std::vector<double> units(knots.x.size() * terms);
  std::vector<int> of_pieces;
  std::size_t before = 0;  // knots, of which one at a kink is in two runs
  for (const Knots::Run* last = nullptr; const Knots::Run& run : knots.runs) {
    const std::vector<std::size_t>& rows = run.rows;
    if (last != nullptr) before += last->rows.size() - (last->rows.back() == rows.front() ? 1 : 0);
    last = &run;
    for (std::size_t i = 0; i < rows.size(); ++i) units[rows[i] * terms + (before + i) % terms] = 1;
    const std::size_t reach = std::min(terms, rows.size());
    for (std::size_t piece = 0; piece + 1 < rows.size(); ++piece) {
      const auto own = of_pieces.insert(of_pieces.end(), terms, -1);
      const std::size_t first =
          std::min(piece - std::min<std::size_t>(piece, 2), rows.size() - reach);
      for (std::size_t i = first; i < first + reach; ++i)
        own[static_cast<std::ptrdiff_t>((before + i) % terms)] = unknowns[rows[i]];
    }
  }
  return {interpolate(knots, units), std::move(of_pieces)};
}

Line line_of(const Curves& shapes) {
  Line line{shapes, std::vector<int>(shapes.pieces() * shapes.count())};
  for (std::size_t i = 0; int& unknown : line.unknowns)
    unknown = static_cast<int>(i++ % shapes.count());
  return line;
}

void add_full_points(const std::function<Line(double)>& point_line, ModalModel& model) {
  FullModel& full = *model.full;
  std::map<double, Line> lines;
  for (const auto [x, offset] : model.points.locations) {
    if (!lines.contains(offset)) lines.emplace(offset, point_line(offset));
    add_terms(lines.at(offset), x, 1, false, full.points);
    full.points.end_sum();
  }
}

void complete_full_model(const Readout& readout, const std::function<Line(double)>& attachment_line,
                         ModalModel& model) {
  FullModel& full = *model.full;
  full.stiffness = gathered(full.stiffness);
  full.mass = gathered(full.mass);
  for (const BearingOrDamper& part : readout.attachments) {
    add_terms(attachment_line(*part.offset), part.x, part.lever.value_or(1), part.lever.has_value(),
              full.strokes);
    full.strokes.end_sum();
  }
}

}  // namespace viaduct::bridge
