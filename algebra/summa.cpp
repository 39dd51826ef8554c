// The distributed product: SUMMA (van de Geijn and Watts, 1997), one panel ahead.
#include <future>

#include "algebra/distributed.hpp"

namespace viaduct {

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
