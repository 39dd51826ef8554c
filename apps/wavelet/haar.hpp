// Haar's transform of signals that only pass through the devices, and so may be of any size.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "algebra/pipeline.hpp"

namespace viaduct::wavelet {

/// A Haar wavelet transform of some signals, and the layout of its coefficients.
/// A signal is a column, and a level of odd length is padded with a zero. Its coefficients are two
/// arrays: the approximation, and perhaps the details, with the coarsest level first.
struct Haar : HaarSteps {
  /// Where some of a tile's values lie: in which array, where in that, and from which row of the
  /// tile's own such array.
  struct Piece {
    std::size_t array = 0;
    Block block;
    std::int64_t own_row = 0;
  };

  /// Of the sums of that level, and of its details.
  [[nodiscard]] std::int64_t length(int level) const { return ((signals.rows - 1) >> level) + 1; }
  [[nodiscard]] std::int64_t detail_rows() const;
  [[nodiscard]] std::vector<Shape> inputs() const { return arrays(inverse); }
  [[nodiscard]] std::vector<Shape> outputs() const { return arrays(!inverse); }

  /// Of about that size. Each holds whole signals or a part of one, and needs no other tile.
  [[nodiscard]] Tiling tiles(std::size_t bytes) const;
  [[nodiscard]] Haar of(Block tile) const;
  [[nodiscard]] std::vector<Piece> inputs_of(Block tile) const { return pieces(tile, inverse); }
  [[nodiscard]] std::vector<Piece> outputs_of(Block tile) const { return pieces(tile, !inverse); }

  void serialize(auto& archive) { archive(levels, inverse, has_details, signals); }

  Shape signals;
  std::int64_t coarser_rows = 0;  ///< of details that lie above its own, and are another pass's

 private:
  [[nodiscard]] std::vector<Shape> arrays(bool of_coefficients) const;
  [[nodiscard]] std::vector<Piece> pieces(Block tile, bool of_coefficients) const;
};

/// Of no more levels than a device takes at once.
using HaarPass = std::function<void(const Haar&, std::span<const Source>, std::span<const Sink>)>;

HaarPass pass_through(Pipeline& pipeline);

/// Of any number of levels.
void transform(const Haar& haar, std::span<const Source> inputs, std::span<const Sink> outputs,
               const HaarPass& pass);

}  // namespace viaduct::wavelet
