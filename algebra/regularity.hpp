// The test that a factorised matrix is not singular to working precision.
#pragma once

#include <span>
#include <vector>

#include "algebra/distributed.hpp"

namespace viaduct {

/// A few random right-hand sides, the probes, and the verdict on their solutions.
///
/// Rounding seldom leaves a singular matrix a pivot of zero. It shows when a x = b, for random b,
/// needs an x so large that b is lost in the rounding of |a| |x|. Each entry of b is as large as
/// its row, so that the units of the rows and columns have no say.
class RegularityTest {
 public:
  static constexpr int probe_count = 4;  // a tile is at least that wide

  /// The matrix must outlive it.
  explicit RegularityTest(const Distributed& a);

  /// In whole columns, which the first server holds. Row i is row `rows[i]` of the probes.
  [[nodiscard]] Distributed probes_in(std::span<const int> rows) const;
  /// Throws an InputError if rounding may change more than that share of the solutions x.
  void judge(Distributed x, double max_error) const;

 private:
  [[nodiscard]] Distributed in_columns(std::span<const double> entries) const;
  /// The largest of one number for each row, when each is set against the size of its row.
  [[nodiscard]] double largest_share(std::vector<double> by_row) const;

  const Distributed* a_;
  std::vector<double> row_sizes_;
  double largest_row_;
  std::vector<double> probes_;
};

}  // namespace viaduct
