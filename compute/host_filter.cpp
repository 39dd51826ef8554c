// Banks of filters on one of the host's cores.
#include <algorithm>
#include <vector>

#include "base/clones.hpp"
#include "compute/filter.hpp"
#include "compute/host_stream.hpp"

namespace viaduct {
namespace {

/// Enough for the additions of one tap to hide each other's latency.
constexpr int filter_lanes = 32;

/// The input's columns are contiguous, and the rows are no fewer than the lanes.
template <class Number>
FOR_EACH_PROCESSOR void filter_in_lanes(FilterPlan plan, const Number* weights, const Number* in,
                                        Number* out) {
  plan.in.down = 1;  // now the compiler knows it too
  for (long row = 0; row < plan.rows; row += filter_lanes) {
    for (long pair = 0; pair < plan.pairs; ++pair)  // the last rows overlap those before
      filter_rows<Number, filter_lanes>(plan, std::min(row, plan.rows - filter_lanes), pair,
                                        weights, in, out);
  }
}

/// Vectors need contiguous columns, so any others are packed, a cache's worth at a time.
template <class Number>
void filter_on_host(const Number* weights, const View& in, const View& out) {
  constexpr std::int64_t packed_rows = 1024;
  auto* result = static_cast<Number*>(out.memory);
  const auto* values = static_cast<const Number*>(in.memory);
  const FilterPlan plan = filter_plan(in, out);
  if (plan.rows < filter_lanes) {
    for (long at = 0; at < plan.rows * plan.pairs; ++at)
      filter_rows(plan, at % plan.rows, at / plan.rows, weights, values, result);
    return;
  }
  if (in.down == 1) return filter_in_lanes(plan, weights, values, result);
  const std::int64_t rows = std::min(packed_rows, out.rows);
  std::vector<Number> packed((rows + plan.taps - 1) * in.columns);
  const View part(packed.data(), {rows + plan.taps - 1, in.columns});
  for (std::int64_t row = 0; row < out.rows; row += rows) {
    const std::int64_t first = std::min(row, out.rows - rows);
    for (long j = 0; j < part.columns; ++j) {
#pragma GCC unroll 4
      for (long i = 0; i < part.rows; ++i)
        packed[i + j * part.rows] = values[place(plan.in, first + i, j)];
    }
    filter_in_lanes(filter_plan(part, out.row_range(first, first + rows)), weights, packed.data(),
                    result);
  }
}

}  // namespace

void HostStream::filter(const View& weights, const View& in, const View& out) {
  with_number(out.precision,
              [&]<class Number>() { filter_on_host(weights.first<Number>(), in, out); });
}

void HostStream::largest_moduli(const View& parts, const View& largest) {
  const std::int64_t run = parts.entries() / 2 / largest.rows;
  with_number(parts.precision, [&]<class Number>() {
    for (std::int64_t i = 0; i < largest.rows; ++i)
      largest.first<Number>()[i] = largest_modulus(parts.first<Number>() + 2 * run * i, run);
  });
}

}  // namespace viaduct
