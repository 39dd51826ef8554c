// Morlet's transform of one tile.
#include "apps/wavelet/continuous.hpp"

#include <bit>

namespace viaduct::wavelet {

// A power of two beyond the halo is a multiple of every hop. The wavelets of a tile share its
// journey to the device, but coefficients are too large for many to travel together.
Tiling Continuous::tiles(Block part, std::size_t bytes) const {
  constexpr std::int64_t most_wavelets = 16;
  const auto entries = static_cast<std::int64_t>(bytes / size_of(signal.precision));
  const std::int64_t halo = wavelets[part.column].halo(signal.precision);
  const auto rows = static_cast<std::int64_t>(
      std::bit_ceil<std::uint64_t>(std::max({entries / 2, 4 * halo, run_samples})));
  const std::int64_t fitting = is_complex ? entries / std::min(rows, part.rows) : most_wavelets;
  return {part, rows, std::clamp<std::int64_t>(fitting, 1, most_wavelets)};
}

std::vector<Piece> Continuous::inputs_of(Block tile) const {
  return {{0, MorletWindow::needed(wavelets[tile.column], signal, tile, run_samples)}};
}

std::vector<Piece> Continuous::outputs_of(Block tile) const {
  if (is_complex) return {{0, {2 * tile.row, tile.column, 2 * tile.rows, tile.columns}}};
  const std::int64_t runs = (tile.rows - 1) / run_samples + 1;
  return {{0, {tile.row / run_samples, tile.column, runs, tile.columns}}};
}

void Continuous::run(StagedStream& staged, Block tile, std::span<const Source> from,
                     std::span<const Sink> to) const {
  const std::span own = std::span(wavelets).subspan(tile.column, tile.columns);
  MorletWindow window(staged.stream(), own.front(), signal, tile, run_samples);
  staged.load(from[0], inputs_of(tile)[0].block, window.input());
  const Block made = outputs_of(tile)[0].block;
  if (!is_complex) return staged.save(window.amplitudes(own), to[0], made);
  for (std::int64_t i = 0; i < tile.columns; ++i)
    staged.save(window.coefficients(own[i]), to[0], made.within({0, i, made.rows, 1}));
}

}  // namespace viaduct::wavelet
