// A matrix of which each server holds a share. All servers make the same calls in the same order,
// and get the same answers and the same InputErrors.
#pragma once

#include <span>
#include <vector>

#include "algebra/grid.hpp"
#include "algebra/transfer.hpp"

namespace viaduct {

/// A block-cyclic matrix on a grid of servers, of which this object holds one server's share.
class Distributed {
 public:
  /// With its entries undefined. Throws OutOfMemory.
  Distributed(ServerGrid& grid, Shape shape) : Distributed(grid, shape, grid.partition) {}
  Distributed(ServerGrid& grid, Shape shape, Partition partition);
  /// On a grid of one, in memory that is already filled.
  Distributed(ServerGrid& grid, DeviceMatrix whole)
      : grid_(&grid), shape_(whole), partition_(grid.partition), share_(std::move(whole)) {}
  Distributed(Distributed&&) = default;
  Distributed& operator=(Distributed&&) = default;

  [[nodiscard]] ServerGrid& grid() const { return *grid_; }
  [[nodiscard]] Stream& stream() const { return *grid_->stream; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  [[nodiscard]] const DeviceMatrix& share() const { return share_; }
  /// This server's entries of a block.
  [[nodiscard]] View own(Block block) const { return share_.part(partition_.own(block)); }
  /// Another of its shape and partition, with its entries undefined.
  [[nodiscard]] Distributed like() const { return {*grid_, shape_, partition_}; }

 private:
  ServerGrid* grid_;
  Shape shape_;
  Partition partition_;
  DeviceMatrix share_;
};

/// One term of a linear combination: a factor times a distributed matrix.
struct Scaled {
  double factor;
  const Distributed* matrix;
};

/// result = the sum of the terms + `diagonal` I. The result may be the first term.
void assign(Distributed& result, std::span<const Scaled> terms, double diagonal = 0);
inline void assign(Distributed& result, std::initializer_list<Scaled> terms, double diagonal = 0) {
  assign(result, std::span(terms), diagonal);
}
Distributed copy_of(const Distributed& a);
Distributed entrywise_product(const Distributed& a, const Distributed& b);

Distributed transposed(const Distributed& a);
/// Uses the matrix up.
Distributed repartitioned(Distributed a, const Partition& partition);

/// c = alpha a b + beta c, by SUMMA. A beta of 0 leaves c unread.
void multiply(double alpha, const Distributed& a, const Distributed& b, double beta,
              Distributed& c);
Distributed operator*(const Distributed& a, const Distributed& b);
/// Throws OutOfMemory unless there is room to broadcast panels of that size.
void reserve_panels(ServerGrid& grid, PanelBroadcaster& broadcaster, const Shape& panel);

// Every server has the whole of the vectors below.
std::vector<double> diagonal_of(const Distributed& a);
void add_to_diagonal(Distributed& a, std::span<const double> amounts);
/// result(i, j) = (weights[i] + weights[j]) a(i, j), of a square matrix.
void weigh(Distributed& result, const Distributed& a, std::span<const double> weights);
/// |a| x
std::vector<double> magnitudes_times(const Distributed& a, std::span<const double> x);

/// NaN or infinity if an entry is.
double norm1(const Distributed& a);
double dot(const Distributed& a, const Distributed& b);

/// Of sums by column; a NaN among them is the answer.
double largest_of(std::span<const double> sums);

}  // namespace viaduct
