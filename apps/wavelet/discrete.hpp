// The discrete transform of signals that only pass through the devices, and so may be of any size.
#pragma once

#include <span>
#include <vector>

#include "algebra/pipeline.hpp"
#include "apps/wavelet/piece.hpp"

namespace viaduct::wavelet {

/// A transform of some signals by Haar's or Daubechies' wavelet, and the layout of its
/// coefficients. A signal is a column, and is 0 beyond its ends. Its coefficients are two arrays:
/// the approximation, and perhaps the details, with the coarsest level first.
struct Discrete : HaarSteps {
  /// The values that neighbouring windows of one level share. Haar's share none.
  [[nodiscard]] std::int64_t overlap() const { return std::ssize(low_pass) - 2; }
  /// The most that one pass takes. A tile's halo doubles with each.
  [[nodiscard]] int pass_levels() const { return overlap() == 0 ? max_device_levels : 8; }
  /// Of the sums of that level, and of its details.
  [[nodiscard]] std::int64_t length(int level) const {
    return ((signals.rows - overlap() - 1) >> level) + overlap() + 1;
  }
  /// Where the details of that level start among its own. Level 0 gives their end.
  [[nodiscard]] std::int64_t first_detail(int level) const;
  [[nodiscard]] std::vector<Shape> inputs() const { return arrays(inverse); }
  [[nodiscard]] std::vector<Shape> outputs() const { return arrays(!inverse); }

  /// The signals, padded to whole windows of the last level.
  [[nodiscard]] Block area() const;
  /// Of about that size. Each holds whole signals or a part of one.
  [[nodiscard]] Tiling tiles(Block part, std::size_t bytes) const;
  [[nodiscard]] std::vector<Piece> inputs_of(Block tile) const { return pieces(tile, inverse); }
  [[nodiscard]] std::vector<Piece> outputs_of(Block tile) const { return pieces(tile, !inverse); }
  void run(StagedStream& staged, Block tile, std::span<const Source> from,
           std::span<const Sink> to) const;

  void serialize(auto& archive) {
    archive(levels, inverse, has_details, signals, low_pass, coarser_rows);
  }

  Shape signals;
  std::vector<double> low_pass;
  std::int64_t coarser_rows = 0;  ///< of details that lie above its own, and are another pass's

 private:
  [[nodiscard]] std::vector<Shape> arrays(bool of_coefficients) const;
  [[nodiscard]] std::vector<Piece> pieces(Block tile, bool of_coefficients) const;
};

}  // namespace viaduct::wavelet
