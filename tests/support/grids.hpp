// Distributed matrices beside whole ones, for tests tagged [team], which every rank runs.
#pragma once

#include <functional>
#include <vector>

#include "algebra/distributed.hpp"

namespace viaduct {

/// By columns.
struct Whole {
  std::int64_t rows = 0, columns = 0;
  std::vector<double> entries = std::vector<double>(rows * columns);

  double& operator()(std::int64_t i, std::int64_t j) { return entries[i + j * rows]; }
  double operator()(std::int64_t i, std::int64_t j) const { return entries[i + j * rows]; }
};

/// Uniform from -1 to 1, and exact as floats.
Whole drawn_matrix(std::int64_t rows, std::int64_t columns, unsigned seed);
/// By the host's BLAS.
Whole operator*(const Whole& a, const Whole& b);
Whole turned(const Whole& a);
/// The largest difference of two entries; infinite if the shapes differ, or for a NaN.
double distance(const Whole& a, const Whole& b);

/// Runs the test on the ranks of grids of 1, 2, 3, 4 and 6, as far as there are ranks, in small
/// tiles and in both precisions.
void on_each_grid(const std::function<void(ServerGrid&, Precision)>& test,
                  Transport shortest = Transport::nccl);

Distributed scattered(ServerGrid& grid, const Whole& whole, Precision precision);
Whole gathered(const Distributed& matrix);

}  // namespace viaduct
