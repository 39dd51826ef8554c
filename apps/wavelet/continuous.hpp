// Morlet's transform of a signal that only passes through the devices, and so may be of any size.
#pragma once

#include <span>
#include <vector>

#include "algebra/pipeline.hpp"
#include "apps/wavelet/piece.hpp"
#include "compute/morlet.hpp"

namespace viaduct::wavelet {

/// A transform of one signal. Its one output has a column for each wavelet, which holds the real
/// and imaginary part of each coefficient, or the largest amplitude in each run of samples.
struct Continuous {
  /// A row for each sample, and a column for each wavelet.
  [[nodiscard]] Block area() const { return {0, 0, signal.rows, std::ssize(wavelets)}; }
  [[nodiscard]] Tiling tiles(Block part, std::size_t bytes) const;
  [[nodiscard]] std::vector<Piece> inputs_of(Block tile) const;
  [[nodiscard]] std::vector<Piece> outputs_of(Block tile) const;
  void run(StagedStream& staged, Block tile, std::span<const Source> from,
           std::span<const Sink> to) const;

  void serialize(auto& archive) { archive(signal, wavelets, is_complex, run_samples); }

  Shape signal;
  std::vector<Morlet> wavelets;  ///< the lowest first
  bool is_complex = false;
  std::int64_t run_samples = 1;  ///< a power of two
};

}  // namespace viaduct::wavelet
