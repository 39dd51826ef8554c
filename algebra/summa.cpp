// The distributed product: SUMMA (van de Geijn and Watts, 1997), one panel ahead.
#include <future>

#include "algebra/distributed.hpp"

namespace viaduct {
namespace {

/// How many of so many rows or columns the holders before this one have.
std::int64_t held_before(Axis axis, std::int64_t count) {
  std::int64_t sum = 0;
  while (axis.holder-- > 0) sum += axis.own_below(count);
  return sum;
}

// On one GPU each broadcast would wait for the products of all servers. So they put many panels of
// both factors into common memory at once, and multiply from there. The rows of a lie in the order
// of their holders, and so do the columns of b. False if there is no room.
bool multiply_on_one_gpu(double alpha, const Distributed& a, const Distributed& b, double beta,
                         Distributed& c) {
  ServerGrid& grid = c.grid();
  const auto [rows, columns] = grid.partition;
  const auto [m, n, precision] = c.shape();
  const std::int64_t inner = a.shape().columns;
  const std::int64_t tile = grid.partition.tile();
  const std::int64_t width = std::min(CommonMemory::panels_at_once * tile, inner);
  if (!grid.common.reserve(Shape{m + n, width, precision}.bytes())) return false;
  const View left = View(grid.common.get(), {m, width, precision})
                        .part({held_before(rows, m), 0, c.share().rows, width});
  View right = View(grid.common.get(), {width, n, precision})
                   .part({0, held_before(columns, n), width, c.share().columns});
  right.offset += m * width;
  for (std::int64_t first = 0; first < inner; first += width) {
    const std::int64_t count = std::min(width, inner - first);
    grid.common.synchronise();
    for (std::int64_t k = 0; k < count; k += tile) {
      const std::int64_t end = std::min(k + tile, count);
      if (columns.holder_of(first + k) == columns.holder)
        copy(c.stream(), a.own({0, first + k, m, end - k}), left.column_range(k, end));
      if (rows.holder_of(first + k) == rows.holder)
        copy(c.stream(), b.own({first + k, 0, end - k, n}), right.row_range(k, end));
    }
    grid.common.synchronise();
    grid.common.in_turn([&] {
      multiply(c.stream(), alpha, left.column_range(0, count), right.row_range(0, count),
               first == 0 ? beta : 1, c.share());
    });
  }
  return true;
}

}  // namespace

void reserve_panels(ServerGrid& grid, PanelBroadcaster& broadcaster, const Shape& panel) {
  if (grid.team->all(broadcaster.reserve(panel.bytes()))) return;
  throw OutOfMemory(
      "there is no room for the panels that servers send each other; use more devices");
}

// c is the sum of a's panels of columns times b's panels of rows. Each of a's goes along its row of
// the grid and each of b's down its column, while the device multiplies the pair before.
void multiply(double alpha, const Distributed& a, const Distributed& b, double beta,
              Distributed& c) {
  ServerGrid& grid = c.grid();
  Stream& stream = c.stream();
  ++grid.products;
  if (grid.team->size() == 1) return stream.multiply(alpha, a.share(), b.share(), beta, c.share());
  if (grid.on_one_gpu && multiply_on_one_gpu(alpha, a, b, beta, c)) return;

  const auto [rows, columns] = grid.partition;
  const std::int64_t inner = a.shape().columns;
  const std::int64_t width = std::min(grid.partition.tile(), inner);
  reserve_panels(grid, grid.along_row, {c.share().rows, width, c.shape().precision});
  reserve_panels(grid, grid.along_column, {width, c.share().columns, c.shape().precision});
  stream.wait();
  std::future<void> product;
  for (std::int64_t k = 0; k < inner; k += width) {
    const std::int64_t count = std::min(width, inner - k);
    const std::int64_t column = columns.own_below(k);
    const std::int64_t row = rows.own_below(k);
    const View left = grid.along_row.deliver(a.share().column_range(column, column + count),
                                             columns.holder_of(k));
    const View right =
        grid.along_column.deliver(b.share().row_range(row, row + count), rows.holder_of(k));
    if (product.valid()) product.get();
    product = std::async(std::launch::async, [&, left, right, kept = k == 0 ? beta : 1] {
      multiply(stream, alpha, left, right, kept, c.share());
      stream.wait();
    });
  }
  product.get();
}

Distributed operator*(const Distributed& a, const Distributed& b) {
  Distributed c(a.grid(), {a.shape().rows, b.shape().columns, a.shape().precision});
  multiply(1, a, b, 0, c);
  return c;
}

}  // namespace viaduct
