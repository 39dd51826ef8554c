// Our own kernels of dense algebra, on as many of the host's threads as BLAS has.
#include <cblas.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <thread>

#include "compute/host_stream.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t longest_run = 8192, square_side = 64;

/// Calls `job` with each tile and its number.
template <class Job>
void in_parallel(const Tiling& tiles, const Job& job) {
  constexpr std::int64_t worth_a_thread = 1 << 19;  // entries
  const std::int64_t threads = std::clamp<std::int64_t>(
      tiles.area.rows * tiles.area.columns / worth_a_thread, 1, openblas_get_num_threads());
  const auto take_share = [&](std::int64_t share) {
    const std::int64_t end = (share + 1) * tiles.count() / threads;
    for (std::int64_t i = share * tiles.count() / threads; i < end; ++i) job(tiles[i], i);
  };
  std::vector<std::jthread> others;
  for (std::int64_t share = 1; share < threads; ++share) others.emplace_back(take_share, share);
  take_share(0);
}

/// With its formula and its steps down known, the compiler makes vector loops of a plan.
template <Formula Kind, int Terms, class Number>
[[gnu::always_inline]] inline EntryPlan<Number> contiguous(EntryPlan<Number> plan) {
  plan.formula = Kind;
  plan.terms = Terms;
  for (Steps& steps : plan.steps) steps.down = 1;
  return plan;
}

template <class Number>
bool is_contiguous(const EntryPlan<Number>& plan) {
  const auto is_unit = [](const Steps& steps) { return steps.down == 1; };
  return std::all_of(plan.steps, plan.steps + plan.terms, is_unit) && is_unit(plan.steps[4]);
}

template <class Number>
using Operands = std::array<const Number*, Expression::max_terms>;

template <class Number>
[[gnu::always_inline]] inline void assign_tile(const EntryPlan<Number> plan, Block tile,
                                               Operands<Number> in, Number* out) {
  for (long j = tile.column; j < tile.column + tile.columns; ++j) {
#pragma GCC ivdep
    for (long i = tile.row; i < tile.row + tile.rows; ++i)
      out[place(plan.steps[4], i, j)] = entry(&plan, i, j, in[0], in[1], in[2], in[3]);
  }
}

template <class Number>
[[gnu::always_inline]] inline double sum_run(const EntryPlan<Number> plan, Block run,
                                             Operands<Number> in) {
  constexpr int lanes = 8;
  std::array<double, lanes> sums{};
  const long end = run.row + run.rows;
  long i = run.row;
  for (; i + lanes <= end; i += lanes) {
    for (int lane = 0; lane < lanes; ++lane)
      sums[lane] += entry(&plan, i + lane, run.column, in[0], in[1], in[2], in[3]);
  }
  for (; i < end; ++i) sums[0] += entry(&plan, i, run.column, in[0], in[1], in[2], in[3]);
  return std::reduce(sums.begin(), sums.end());
}

template <class Number>
void multiply_naively(const View& a, const View& b, const View& c) {
  in_parallel({c.whole(), 1, 1}, [&](Block at, std::int64_t /*index*/) {
    Number sum = 0;
    for (long l = 0; l < a.columns; ++l)
      sum += a.first<Number>()[at.row + l * a.rows] * b.first<Number>()[l + at.column * b.rows];
    c.first<Number>()[at.row + at.column * c.rows] = sum;
  });
}

template <class Number>
void multiply_in_tiles(const View& a, const View& b, const View& c) {
  in_parallel({c.whole(), square_side, square_side}, [&](Block tile, std::int64_t /*index*/) {
    for (long first = 0; first < a.columns; first += square_side) {
      for (long j = tile.column; j < tile.column + tile.columns; ++j) {
        Number* __restrict sums = c.first<Number>() + tile.row + j * c.rows;
        for (long l = first; l < std::min(first + square_side, a.columns); ++l) {
          const Number* column = a.first<Number>() + tile.row + l * a.rows;
          const Number factor = b.first<Number>()[l + j * b.rows];
          for (long i = 0; i < tile.rows; ++i) sums[i] += column[i] * factor;
        }
      }
    }
  });
}

}  // namespace

void HostStream::assign(const View& result, const Expression& expression) {
  with_number(result.precision, [&]<class Number>() {
    const auto plan = expression.plan<Number>(result);
    const auto in = expression.memories<const Number*>();
    auto* out = static_cast<Number*>(result.memory);
    const bool plain = plan.formula == LINEAR && is_contiguous(plan);
    const bool crosswise = !plain && plan.formula == LINEAR;  // squares then stay in the cache
    const Tiling tiles{result.whole(), crosswise ? square_side : longest_run, square_side};
    in_parallel(tiles, [&](Block tile, std::int64_t /*index*/) {
      switch (plain ? plan.terms : 0) {
        case 1:
          return assign_tile(contiguous<LINEAR, 1>(plan), tile, in, out);
        case 2:
          return assign_tile(contiguous<LINEAR, 2>(plan), tile, in, out);
        case 3:
          return assign_tile(contiguous<LINEAR, 3>(plan), tile, in, out);
        case 4:
          return assign_tile(contiguous<LINEAR, 4>(plan), tile, in, out);
        default:
          return assign_tile(plan, tile, in, out);
      }
    });
  });
}

std::vector<double> HostStream::column_sums(const Expression& expression) {
  const View& shape = expression.terms.front().matrix;
  const Tiling runs{shape.whole(), longest_run, 1};
  std::vector<double> parts(runs.count());
  with_number(shape.precision, [&]<class Number>() {
    const auto plan = expression.plan<Number>(shape);
    const auto in = expression.memories<const Number*>();
    const long formula = is_contiguous(plan) ? plan.formula : long{LINEAR};
    in_parallel(runs, [&](Block run, std::int64_t index) {
      parts[index] = formula == PRODUCT     ? sum_run(contiguous<PRODUCT, 2>(plan), run, in)
                     : formula == MAGNITUDE ? sum_run(contiguous<MAGNITUDE, 2>(plan), run, in)
                                            : sum_run(plan, run, in);
    });
  });
  return sums_by_column(parts, shape.columns);
}

void HostStream::swap_rows(const View& a, std::span<const int> pivots) {
  with_number(a.precision, [&]<class Number>() {
    in_parallel({a.whole(), a.rows, 1}, [&](Block column, std::int64_t /*index*/) {
      auto* entries = a.part(column).first<Number>();
      for (std::size_t i = 0; i < pivots.size(); ++i) std::swap(entries[i], entries[pivots[i]]);
    });
  });
}

void HostStream::take_columns(const View& from, std::span<const int> columns, const View& to) {
  with_number(to.precision, [&]<class Number>() {
    in_parallel({to.whole(), to.rows, 1}, [&](Block column, std::int64_t j) {
      std::copy_n(from.first<Number>() + columns[j] * from.across, to.rows,
                  to.part(column).first<Number>());
    });
  });
}

void HostStream::multiply_with(ProductKernel kernel, const View& a, const View& b, const View& c) {
  if (kernel == ProductKernel::library) return multiply(1, a, b, 0, c);
  assign(c, {});
  with_number(c.precision, [&]<class Number>() {
    (kernel == ProductKernel::naive ? multiply_naively<Number> : multiply_in_tiles<Number>)(a, b,
                                                                                            c);
  });
}

}  // namespace viaduct
