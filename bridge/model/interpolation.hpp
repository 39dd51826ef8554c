// Curves through the rows of a table, which keep the jumps and kinks that the rows show.
#pragma once

#include <span>

#include "bridge/model/curves.hpp"

namespace viaduct::bridge {

/// The rows of a table that curves pass through, in runs along which the curves are smooth.
struct Knots {
  /// A run's rows, and how far its curves reach. At a jump that is a little beyond its last row.
  struct Run {
    std::vector<std::size_t> rows;  ///< two or more
    double start = 0, end = 0;
  };

  std::vector<double> x;  ///< of all rows
  std::vector<Run> runs;

  /// Where one run meets the next.
  [[nodiscard]] std::vector<double> joints() const;
};

/// One run through all of three or more rising x.
Knots smooth_knots(std::vector<double> x);

/// For a row of `values` at each x, which does not fall. Rows that nearly coincide count as one,
/// unless their values differ by more than the slope beside them explains: that is a jump.
Knots find_knots(std::vector<double> x, std::span<const double> values);

/// Through a row of `values` for each of the knots' x.
Curves interpolate(const Knots& knots, std::span<const double> values);

/// The most rows, which are neighbours in their run, that one piece of a curve depends on.
constexpr std::size_t rows_of_a_piece = 6;

}  // namespace viaduct::bridge
