// A distributed matrix, and what each server can do to its share with little help from the others.
#include "algebra/distributed.hpp"

#include <cmath>
#include <numeric>

namespace viaduct {
namespace {

DeviceMatrix own_part(const Distributed& a, const Axis& axis, std::span<const double> whole) {
  std::vector<double> own(axis.own_below(std::ssize(whole)));
  for (std::int64_t i = 0; i < std::ssize(own); ++i) own[i] = whole[axis.index_of(i)];
  return put_column(a.stream(), own, a.shape().precision);
}

/// Calls `take` with the diagonal of each of its own tiles that has a part of the matrix's.
template <class Take>
void for_each_diagonal(const Distributed& a, const Take& take) {
  const std::int64_t length = std::min(a.shape().rows, a.shape().columns);
  for (std::int64_t first = 0; first < length; first += a.partition().tile()) {
    const std::int64_t count = std::min(a.partition().tile(), length - first);
    const View own = a.own({first, first, count, count});
    if (!own.empty()) take(first, own.diagonal());
  }
}

/// The sum of weights[i] |a(i, j)| down each column j, or the same along each row.
std::vector<double> magnitude_sums(const Distributed& a, std::span<const double> weights,
                                   bool of_rows) {
  const auto [rows, columns] = a.partition();
  const View share = of_rows ? a.share().transposed() : View(a.share());
  std::vector<double> sums(of_rows ? a.shape().rows : a.shape().columns);
  if (!share.empty()) {
    const DeviceMatrix own = own_part(a, of_rows ? columns : rows, weights);
    const Expression terms{MAGNITUDE, {{share}, {own.repeated(share.columns)}}};
    for (std::int64_t j = 0; const double sum : a.stream().column_sums(terms))
      sums[(of_rows ? rows : columns).index_of(j++)] = sum;
  }
  a.grid().team->sum(sums);
  return sums;
}

/// Tile by tile, in an order that all servers keep, so that each send finds its receive.
void redistribute(const Distributed& from, Distributed& to, bool transposing) {
  const Team& team = *from.grid().team;
  const Tiling tiles = from.partition().tiles(from.shape());
  std::vector<std::byte> parcel;
  for (std::int64_t i = 0; i < tiles.count(); ++i) {
    const Block place = transposing ? tiles[i].transposed() : tiles[i];
    const View source = transposing ? from.own(tiles[i]).transposed() : from.own(tiles[i]);
    const View target = to.own(place);
    if (!source.empty() && !target.empty()) {
      copy(to.stream(), source, target);
    } else if (!source.empty()) {
      parcel.resize(source.bytes());
      get(from.stream(), source, parcel.data());
      team.send(parcel, to.partition().rank_of(place));
    } else if (!target.empty()) {
      parcel.resize(target.bytes());
      team.receive(parcel, from.partition().rank_of(tiles[i]));
      put(to.stream(), parcel.data(), target);
    }
  }
}

}  // namespace

Distributed::Distributed(ServerGrid& grid, Shape shape, Partition partition)
    : grid_(&grid), shape_(shape), partition_(partition) {
  const double bytes = static_cast<double>(shape.entries()) * size_of(shape.precision);
  bool fits = bytes < 1e18;
  try {
    if (fits) share_ = DeviceMatrix(*grid.stream, shape.of(partition.own(shape.whole())));
  } catch (const std::bad_alloc&) {
    fits = false;
  }
  if (grid.team->all(fits)) return;
  throw OutOfMemory(
      "there is no room for one more matrix of {}, which takes {:.3g} GB; use more devices, or "
      "single precision",
      shape.text(), bytes / 1e9);
}

void assign(Distributed& result, std::span<const Scaled> terms, double diagonal) {
  Expression sum;
  const auto add_up = [&] {
    if (!result.share().empty()) result.stream().assign(result.share(), sum);
    sum.terms = {{result.share()}};
  };
  for (const auto [factor, matrix] : terms) {
    if (sum.terms.size() == Expression::max_terms) add_up();
    if (factor != 0) sum.terms.push_back({matrix->share(), factor});
  }
  add_up();
  if (diagonal == 0) return;
  for_each_diagonal(result, [&](std::int64_t /*first*/, const View& own) {
    result.stream().assign(own, {LINEAR, {{own}}, diagonal});
  });
}

Distributed copy_of(const Distributed& a) {
  Distributed result = a.like();
  assign(result, {{1, &a}});
  return result;
}

Distributed entrywise_product(const Distributed& a, const Distributed& b) {
  Distributed result = a.like();
  if (!a.share().empty()) a.stream().assign(result.share(), {PRODUCT, {{a.share()}, {b.share()}}});
  return result;
}

Distributed transposed(const Distributed& a) {
  const auto [rows, columns, precision] = a.shape();
  Distributed result(a.grid(), {columns, rows, precision}, a.partition());
  redistribute(a, result, true);
  return result;
}

Distributed repartitioned(Distributed a, const Partition& partition) {
  if (a.partition().rows.holders == partition.rows.holders) return a;
  Distributed result(a.grid(), a.shape(), partition);
  redistribute(Distributed(std::move(a)), result, false);
  return result;
}

std::vector<double> diagonal_of(const Distributed& a) {
  std::vector<double> diagonal(std::min(a.shape().rows, a.shape().columns));
  for_each_diagonal(a, [&](std::int64_t first, const View& own) {
    std::ranges::copy(get_numbers(a.stream(), own), diagonal.begin() + first);
  });
  a.grid().team->sum(diagonal);
  return diagonal;
}

void add_to_diagonal(Distributed& a, std::span<const double> amounts) {
  for_each_diagonal(a, [&](std::int64_t first, const View& own) {
    const DeviceMatrix added =
        put_column(a.stream(), amounts.subspan(first, own.rows), own.precision);
    a.stream().assign(own, {LINEAR, {{own}, {added}}});
  });
}

void weigh(Distributed& result, const Distributed& a, std::span<const double> weights) {
  const View& share = a.share();
  if (share.empty()) return;
  const DeviceMatrix of_rows = own_part(a, a.partition().rows, weights);
  const DeviceMatrix of_columns = own_part(a, a.partition().columns, weights);
  a.stream().assign(result.share(), {WEIGHTED,
                                     {{share},
                                      {of_rows.repeated(share.columns)},
                                      {of_columns.repeated(share.rows).transposed()}}});
}

std::vector<double> magnitudes_times(const Distributed& a, std::span<const double> x) {
  return magnitude_sums(a, x, true);
}

double norm1(const Distributed& a) {
  return largest_of(magnitude_sums(a, std::vector(a.shape().rows, 1.0), false));
}

double dot(const Distributed& a, const Distributed& b) {
  double sum = 0;
  if (!a.share().empty()) {
    const std::vector<double> sums = a.stream().column_sums({PRODUCT, {{a.share()}, {b.share()}}});
    sum = std::reduce(sums.begin(), sums.end());
  }
  a.grid().team->sum({&sum, 1});
  return sum;
}

double largest_of(std::span<const double> sums) {
  const auto broken = std::ranges::find_if(sums, [](double sum) { return std::isnan(sum); });
  return broken == sums.end() ? std::ranges::max(sums) : *broken;
}

}  // namespace viaduct
