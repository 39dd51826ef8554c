// Blocked factorisations and substitutions. Here each server has whole columns: one of them
// factorises a panel, and all use it on their own. For a lone server the panel is the matrix.
#include "algebra/solvers.hpp"

#include <cmath>
#include <random>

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

void substitute_forward(const Distributed& lower, Triangle triangle, Distributed& b) {
  const std::int64_t order = lower.shape().rows;
  for (const Panel& panel : panels_of(lower)) {
    const View columns = broadcast(lower, panel, rows_of(lower, panel, panel.first, order));
    eliminate(b.stream(), triangle, columns, b.share().row_range(panel.first, order));
  }
}

void substitute_back(const Distributed& upper, Distributed& b) {
  std::vector<Panel> panels = panels_of(upper);
  std::ranges::reverse(panels);
  for (const Panel& panel : panels) {
    const View columns = broadcast(upper, panel, rows_of(upper, panel, 0, panel.end));
    if (b.share().empty()) continue;
    const View x = b.share().row_range(panel.first, panel.end);
    b.stream().solve(Triangle::upper, columns.row_range(panel.first, panel.end), x);
    multiply(b.stream(), -1, columns.row_range(0, panel.first), x, 1,
             b.share().row_range(0, panel.first));
  }
}

void substitute_back_transposed(const Distributed& lower, Distributed& b) {
  const std::int64_t order = lower.shape().rows;
  std::vector<Panel> panels = panels_of(lower);
  std::ranges::reverse(panels);
  for (const Panel& panel : panels) {
    const View rows =
        broadcast(lower, panel, rows_of(lower, panel, panel.first, order)).transposed();
    if (b.share().empty()) continue;
    const View x = b.share().row_range(panel.first, panel.end);
    multiply(b.stream(), -1, rows.column_range(panel.width(), rows.columns),
             b.share().row_range(panel.end, order), 1, x);
    b.stream().solve(Triangle::upper, rows.column_range(0, panel.width()), x);
  }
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
  /// `max_error` is the share of a solution that rounding may change.
  Factors(const Distributed& a, Form form, double max_error = max_solution_error)
      : form_(form), packed_(in_columns(a)) {
    if (form == Form::general || form == Form::symmetric) factorise(a);
    const std::vector<double> diagonal = diagonal_of(packed_);
    for (const double pivot : diagonal) require_finite(pivot, "the matrix");
    if (const auto zero = std::ranges::find(diagonal, 0); zero != diagonal.end())
      throw InputError("the matrix is singular: pivot {} is zero", zero - diagonal.begin() + 1);
    if (form == Form::general || form == Form::symmetric) require_regular(a, max_error);
  }

  /// Of a matrix in whole columns.
  void substitute(Distributed& b) const {
    if (!pivots_.empty() && !b.share().empty()) b.stream().swap_rows(b.share(), pivots_);
    if (form_ != Form::upper)
      substitute_forward(packed_, pivots_.empty() ? Triangle::lower : Triangle::unit_lower, b);
    if (form_ == Form::symmetric) substitute_back_transposed(packed_, b);
    if (form_ == Form::general || form_ == Form::upper) substitute_back(packed_, b);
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

  // Rounding seldom leaves a singular matrix a pivot of zero. It shows when a x = b, for random b,
  // needs an x so large that b is lost in the rounding of |a| |x|. Each entry of b is as large as
  // its row, so that the units of the rows and columns have no say.
  void require_regular(const Distributed& a, double max_error) const {
    constexpr int probes = 4;
    const auto [order, columns, precision] = a.shape();
    const std::vector<double> row_sizes = magnitudes_times(a, std::vector(order, 1.0));
    const double largest = largest_of(row_sizes);
    std::minstd_rand random;  // NOLINT(*-random-generator-seed): every run must decide alike
    std::vector<double> b(probes * order);
    for (std::size_t i = 0; i < b.size(); ++i)
      b[i] = std::uniform_real_distribution(-1.0, 1.0)(random) * row_sizes[i % order] / largest;
    Distributed x(a.grid(), {order, probes, precision}, packed_.partition());
    const bool holds = x.share().columns == probes;  // a tile is at least that wide
    if (holds)
      copy(x.stream(), {put_column(x.stream(), b, precision).memory, x.shape()}, x.share());
    const Distributed wanted = repartitioned(copy_of(x), a.partition());
    substitute(x);
    const auto x_sizes = magnitudes_times(x, std::vector(probes, 1.0 / probes));
    std::vector<double> growth = magnitudes_times(a, x_sizes);
    for (std::int64_t i = 0; i < order; ++i) growth[i] *= largest / row_sizes[i];
    const char* remedy = precision == Precision::float32 ? "; try double precision" : "";
    if (const double condition = largest_of(growth);
        !(condition * epsilon_of(precision) < max_error)) {
      throw InputError(
          "the matrix is singular to working precision: its condition number is about {:.1g} or "
          "more{}",
          condition, remedy);
    }
    // Elimination can also make the entries grow so large that they swamp those of
    // a well-conditioned matrix.
    Distributed residual = a * repartitioned(std::move(x), a.partition());
    assign(residual, {{1, &residual}, {-1, &wanted}});
    std::vector<double> misfits = magnitudes_times(residual, std::vector(probes, 1.0 / probes));
    for (std::int64_t i = 0; i < order; ++i) misfits[i] *= largest / row_sizes[i];
    if (largest_of(misfits) < max_error) return;
    throw InputError(
        "the matrix's entries grow so much in elimination that no digit of a solution is right; "
        "put its columns in another order{}",
        remedy);
  }

  Form form_;
  Distributed packed_;
  std::vector<int> pivots_;
};

Distributed solution(const Factors& factors, Distributed b) {
  factors.substitute(b);
  if (!std::isfinite(norm1(b)))
    throw InputError("the solution overflows, or the matrix holds NaN or infinity");
  const Partition usual = b.grid().partition;
  return repartitioned(std::move(b), usual);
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

LuFactors lu(const Distributed& a) { return Factors(a, Form::general, max_factor_error).release(); }

Distributed solve(const Distributed& a, const Distributed& b, Form form) {
  require_finite(norm1(b), "the right-hand side");
  const Factors factors(a, form);
  Distributed x = solution(factors, in_columns(b));
  if (form == Form::lower || form == Form::upper) require_repeatable(factors, b, x);
  return x;
}

Distributed inverse(const Distributed& a, Form form) {
  const Factors factors(a, form);
  Distributed identity(a.grid(), a.shape(), a.partition().in_one_row());
  assign(identity, {}, 1);
  return solution(factors, std::move(identity));
}

}  // namespace viaduct
