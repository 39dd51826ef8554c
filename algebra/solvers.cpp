// Blocked factorisations and substitutions. Here each server has whole columns: one of them
// factorises a panel, and all use it on their own. For a lone server the panel is the matrix.
#include "algebra/solvers.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "algebra/regularity.hpp"

namespace viaduct {
namespace {

/// A range of columns that is factorised as one block, and the server that holds it.
struct Panel {
  std::int64_t first, end;  // of its columns
  int holder;

  [[nodiscard]] std::int64_t width() const { return end - first; }
};

std::vector<Panel> panels_of(const Distributed& a) {
  const auto [order, columns, precision] = a.shape();
  const std::int64_t width = std::min(a.partition().tile(), order);
  reserve_panels(a.grid(), a.grid().to_all, {order, width, precision});
  std::vector<Panel> panels;
  for (std::int64_t first = 0; first < order; first += width)
    panels.push_back(
        {first, std::min(first + width, order), a.partition().columns.holder_of(first)});
  return panels;
}

/// Some rows of a panel. On any server but its holder, only the shape is right.
View rows_of(const Distributed& a, const Panel& panel, std::int64_t first, std::int64_t end) {
  return a.share().part(
      {first, a.partition().columns.own_below(panel.first), end - first, panel.width()});
}

View broadcast(const Distributed& a, const Panel& panel, const View& rows) {
  a.stream().wait();
  return a.grid().to_all.deliver(rows, panel.holder);
}

/// `panel` and `b` both start at the row of the panel's diagonal.
void eliminate(Stream& stream, Triangle triangle, const View& panel, const View& b) {
  if (b.empty()) return;
  const std::int64_t width = panel.columns;
  stream.solve(triangle, panel.row_range(0, width), b.row_range(0, width));
  multiply(stream, -1, panel.row_range(width, panel.rows), b.row_range(0, width), 1,
           b.row_range(width, b.rows));
}

// In each substitution, b is this server's own columns, of which it may have none.

void substitute_forward(const Distributed& lower, Triangle triangle, const View& b) {
  const std::int64_t order = lower.shape().rows;
  for (const Panel& panel : panels_of(lower)) {
    const View columns = broadcast(lower, panel, rows_of(lower, panel, panel.first, order));
    eliminate(lower.stream(), triangle, columns, b.row_range(panel.first, order));
  }
}

/// Column j of b is zero above row `starts[j]`, and stays so. Those rows rise with j. For the
/// columns of I, that saves two thirds of the work.
void substitute_staircase(const Distributed& lower, Triangle triangle, std::span<const int> starts,
                          const View& b) {
  constexpr std::int64_t step = 512;  // narrower ones skip more zeros, but make slower products
  const std::int64_t order = lower.shape().rows;
  for (const Panel& panel : panels_of(lower)) {
    const View columns = broadcast(lower, panel, rows_of(lower, panel, panel.first, order));
    for (std::int64_t at = 0; at < panel.width(); at += step) {
      const std::int64_t width = std::min(step, panel.width() - at);
      const std::int64_t row = panel.first + at;
      const std::int64_t begun = std::ranges::lower_bound(starts, row + width) - starts.begin();
      eliminate(lower.stream(), triangle, columns.part({at, at, order - row, width}),
                b.part({row, 0, order - row, begun}));
    }
  }
}

void substitute_back(const Distributed& upper, const View& b) {
  std::vector<Panel> panels = panels_of(upper);
  std::ranges::reverse(panels);
  for (const Panel& panel : panels) {
    const View columns = broadcast(upper, panel, rows_of(upper, panel, 0, panel.end));
    if (b.empty()) continue;
    const View x = b.row_range(panel.first, panel.end);
    upper.stream().solve(Triangle::upper, columns.row_range(panel.first, panel.end), x);
    multiply(upper.stream(), -1, columns.row_range(0, panel.first), x, 1,
             b.row_range(0, panel.first));
  }
}

void substitute_back_transposed(const Distributed& lower, const View& b) {
  const std::int64_t order = lower.shape().rows;
  std::vector<Panel> panels = panels_of(lower);
  std::ranges::reverse(panels);
  for (const Panel& panel : panels) {
    const View rows =
        broadcast(lower, panel, rows_of(lower, panel, panel.first, order)).transposed();
    if (b.empty()) continue;
    const View x = b.row_range(panel.first, panel.end);
    multiply(lower.stream(), -1, rows.column_range(panel.width(), rows.columns),
             b.row_range(panel.end, order), 1, x);
    lower.stream().solve(Triangle::upper, rows.column_range(0, panel.width()), x);
  }
}

/// b becomes those columns of I.
void assign_unit_columns(Stream& stream, std::span<const int> columns, const View& b) {
  if (b.empty()) return;
  // Each column of I is a window on one vector: a one with zeros on both sides.
  std::vector<double> impulse(2 * b.rows - 1);
  impulse[b.rows - 1] = 1;
  const DeviceMatrix resident = put_column(stream, impulse, b.precision);
  View identity = resident.part({b.rows - 1, 0, b.rows, b.rows});
  identity.across = -1;
  stream.take_columns(identity, columns, b);
}

std::vector<int> factorise_lu(Distributed& a) {
  const std::int64_t order = a.shape().rows;
  const Team& team = *a.grid().team;
  std::vector<int> all_pivots;
  for (const Panel& panel : panels_of(a)) {
    const View own = rows_of(a, panel, panel.first, order);
    std::vector<int> pivots =
        team.rank() == panel.holder ? a.stream().lu(own) : std::vector<int>(panel.width());
    team.broadcast(std::as_writable_bytes(std::span(pivots)), panel.holder);
    const View factors = broadcast(a, panel, own);
    const View left = a.own({panel.first, 0, own.rows, panel.first});
    const View right = a.own({panel.first, panel.end, own.rows, order - panel.end});
    for (const View& side : {left, right}) {
      if (!side.empty()) a.stream().swap_rows(side, pivots);
    }
    eliminate(a.stream(), Triangle::unit_lower, factors, right);
    for (const int pivot : pivots) all_pivots.push_back(pivot + panel.first);
  }
  return all_pivots;
}

/// False if the matrix is not positive definite.
bool factorise_cholesky(Distributed& a) {
  const std::int64_t order = a.shape().rows;
  const Team& team = *a.grid().team;
  Stream& stream = a.stream();
  const std::vector<Panel> panels = panels_of(a);
  for (const Panel& panel : panels) {
    const View corner = rows_of(a, panel, panel.first, panel.end);
    const View below = rows_of(a, panel, panel.end, order);
    const bool holds = team.rank() == panel.holder;
    if (!team.all(!holds || stream.cholesky(corner))) return false;
    if (holds && !below.empty()) {
      const DeviceMatrix turned(stream, below.transposed());
      copy(stream, below.transposed(), turned);
      stream.solve(Triangle::lower, corner, turned);
      copy(stream, turned.transposed(), below);
    }
    const View factors = broadcast(a, panel, below);
    for (const Panel& later : panels) {
      if (later.first < panel.end || later.holder != team.rank()) continue;
      const View rest = factors.row_range(later.first - panel.end, factors.rows);
      multiply(stream, -1, rest, rest.row_range(0, later.width()).transposed(), 1,
               rows_of(a, later, later.first, order));
    }
  }
  return true;
}

Distributed in_columns(const Distributed& a) {
  return repartitioned(copy_of(a), a.partition().in_one_row());
}

/// Gives each server room for as many whole columns as it has of `a`, and for `more`.
Distributed room_for_columns(const Distributed& a, std::int64_t more) {
  const auto [rows, columns, precision] = a.shape();
  const auto [tile, holders, holder] = a.partition().columns;
  const std::int64_t each = Axis{tile, holders, 0}.own_below(columns) + more;
  return {a.grid(), {rows, each * holders, precision}, {{each, 1, 0}, {each, holders, holder}}};
}

void require_finite(double norm, std::string_view name) {
  if (!std::isfinite(norm)) throw InputError("{} holds NaN or infinity", name);
}

// Each entry is also set against its own row and column, so that one huge entry hides no other.
// Those may have lost digits to cancellation.
void require_symmetry(const Distributed& a, double norm) {
  Distributed difference = transposed(a);
  assign(difference, {{1, &difference}, {-1, &a}});
  std::vector<double> weights = magnitudes_times(a, std::vector(a.shape().rows, 1.0));
  for (double& weight : weights) weight = weight > 0 ? 1 / std::sqrt(weight) : 0;
  std::vector<double> shares = magnitudes_times(difference, weights);
  std::ranges::transform(shares, weights, shares.begin(), std::multiplies());
  const double share = largest_of(shares);
  const double epsilon = epsilon_of(a.shape().precision);
  if (share > std::sqrt(epsilon) || norm1(difference) > 100 * epsilon * norm) {
    throw InputError(
        "the matrix is not symmetric: it differs from its transpose by {:.2g} of a row; solve "
        "it as a general one",
        share);
  }
}

// The estimate of the condition number may be a few times too low, and a solution needs one digit.
// The factors alone are of use until the matrix is singular.
constexpr double max_solution_error = 0.02, max_factor_error = 0.125;

/// A matrix's factorisation: by Cholesky where that works, and else LU with partial pivoting.
class Factors {
 public:
  /// The matrix must outlive it.
  Factors(const Distributed& a, Form form) : a_(&a), form_(form), packed_(in_columns(a)) {
    if (!is_triangle()) factorise(a);
    const std::vector<double> diagonal = diagonal_of(packed_);
    for (const double pivot : diagonal) require_finite(pivot, "the matrix");
    if (const auto zero = std::ranges::find(diagonal, 0); zero != diagonal.end())
      throw InputError("the matrix is singular: pivot {} is zero", zero - diagonal.begin() + 1);
  }

  /// Whether the matrix is its own factor.
  [[nodiscard]] bool is_triangle() const { return form_ == Form::lower || form_ == Form::upper; }

  /// `max_error` is the share of a solution that rounding may change.
  void require_regular(double max_error) const {
    const RegularityTest test(*a_);
    Distributed x = test.probes_in(row_origins());
    substitute_exchanged(x.share());
    test.judge(std::move(x), max_error);
  }

  /// Of a matrix in whole columns.
  void substitute(Distributed& b) const {
    if (!pivots_.empty() && !b.share().empty()) b.stream().swap_rows(b.share(), pivots_);
    substitute_exchanged(b.share());
  }

  /// Solves for I, in whole columns, and leaves that in the room of the factors. Each server takes
  /// its columns in the order in which the exchanges of rows leave their ones. The probes of the
  /// test for regularity go before them, since a GPU takes long over so few columns alone.
  Distributed inverse() && {
    Stream& stream = packed_.stream();
    const std::vector<int> origins = row_origins();
    std::optional<RegularityTest> test;
    std::optional<Distributed> probes;
    if (!is_triangle()) probes = test.emplace(*a_).probes_in(origins);
    const std::int64_t lead = probes ? probes->share().columns : 0;

    const Axis& axis = packed_.partition().columns;
    std::vector<int> starts(lead);
    std::vector<int> places(packed_.share().columns);
    for (int row = 0; row < std::ssize(origins); ++row) {
      if (axis.holder_of(origins[row]) != axis.holder) continue;
      places[axis.own_below(origins[row])] = static_cast<int>(starts.size());
      starts.push_back(row);
    }
    const Distributed room = room_for_columns(packed_, RegularityTest::probe_count);
    const View x = room.share().column_range(0, std::ssize(starts));
    if (probes) copy(stream, probes->share(), x.column_range(0, lead));
    assign_unit_columns(stream, std::span(starts).subspan(lead), x.column_range(lead, x.columns));

    if (form_ != Form::upper) substitute_staircase(packed_, lower_triangle(), starts, x);
    substitute_upper(x);
    if (!places.empty()) stream.take_columns(x, places, packed_.share());
    if (test && probes) {
      copy(stream, x.column_range(0, lead), probes->share());
      test->judge(std::move(*probes), max_solution_error);
    }
    return std::move(packed_);
  }

  LuFactors release() && {
    const Partition usual = packed_.grid().partition;
    return {repartitioned(std::move(packed_), usual), std::move(pivots_)};
  }

 private:
  void factorise(const Distributed& a) {
    const double norm = norm1(a);
    require_finite(norm, "the matrix");
    if (form_ == Form::symmetric) {
      require_symmetry(a, norm);
      if (factorise_cholesky(packed_)) return;
      packed_ = in_columns(a);
      form_ = Form::general;
    }
    pivots_ = factorise_lu(packed_);
  }

  /// The row of the matrix that each row of the factors was.
  [[nodiscard]] std::vector<int> row_origins() const {
    std::vector<int> origins(packed_.shape().rows);
    std::iota(origins.begin(), origins.end(), 0);
    for (std::size_t i = 0; i < pivots_.size(); ++i) std::swap(origins[i], origins[pivots_[i]]);
    return origins;
  }

  [[nodiscard]] Triangle lower_triangle() const {
    return pivots_.empty() ? Triangle::lower : Triangle::unit_lower;
  }

  /// Of columns whose rows are already in the order of the factors'.
  void substitute_exchanged(const View& b) const {
    if (form_ != Form::upper) substitute_forward(packed_, lower_triangle(), b);
    substitute_upper(b);
  }

  void substitute_upper(const View& b) const {
    if (form_ == Form::symmetric) substitute_back_transposed(packed_, b);
    if (form_ == Form::general || form_ == Form::upper) substitute_back(packed_, b);
  }

  const Distributed* a_;
  Form form_;
  Distributed packed_;
  std::vector<int> pivots_;
};

/// From whole columns to the grid's own partition.
Distributed finite_solution(Distributed x) {
  if (!std::isfinite(norm1(x)))
    throw InputError("the solution overflows, or the matrix holds NaN or infinity");
  const Partition usual = x.grid().partition;
  return repartitioned(std::move(x), usual);
}

Distributed solution(const Factors& factors, Distributed b) {
  factors.substitute(b);
  return finite_solution(std::move(b));
}

/// A triangle has no factors to probe. But a multiple of b rounds otherwise, and must give that
/// multiple of x.
void require_repeatable(const Factors& factors, const Distributed& b, const Distributed& x) {
  constexpr double multiple = 0.7;
  Distributed other = in_columns(b);
  assign(other, {{multiple, &other}});
  other = solution(factors, std::move(other));
  assign(other, {{1 / multiple, &other}, {-1, &x}});
  const double error = norm1(other);
  const double size = norm1(x);
  if (error <= max_solution_error * size) return;
  throw InputError(
      "the triangle is singular to working precision: its condition number is about {:.1g} or more",
      error / size / epsilon_of(b.shape().precision));
}

}  // namespace

LuFactors lu(const Distributed& a) {
  Factors factors(a, Form::general);
  factors.require_regular(max_factor_error);
  return std::move(factors).release();
}

Distributed solve(const Distributed& a, const Distributed& b, Form form) {
  require_finite(norm1(b), "the right-hand side");
  const Factors factors(a, form);
  if (!factors.is_triangle()) factors.require_regular(max_solution_error);
  Distributed x = solution(factors, in_columns(b));
  if (factors.is_triangle()) require_repeatable(factors, b, x);
  return x;
}

Distributed inverse(const Distributed& a, Form form) {
  Distributed x = Factors(a, form).inverse();
  return finite_solution(std::move(x));
}

}  // namespace viaduct
