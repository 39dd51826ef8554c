// Haar's transform of signals that only pass through the devices.
#include "apps/wavelet/haar.hpp"

namespace viaduct::wavelet {
namespace {

/// A tile on a device. Padded to whole windows of the last level, its signals act as one.
class PaddedTile {
 public:
  PaddedTile(Stream& stream, const Haar& haar)
      : stream_(&stream),
        haar_(haar),
        signals_(stream, shape_of(haar.length(haar.levels) << haar.levels)),
        coefficients_(stream, shape_of(signals_.rows >> (haar.has_details ? 0 : haar.levels))) {
    if (haar.has_details) details_ = DeviceMatrix(stream, shape_of(haar.detail_rows()));
    if (signals_.rows > haar.signals.rows)
      stream.assign(haar.inverse ? coefficients_ : signals_, {});
  }

  [[nodiscard]] View input(const Haar::Piece& piece) const { return part(piece, haar_.inverse); }
  [[nodiscard]] View output(const Haar::Piece& piece) const { return part(piece, !haar_.inverse); }

  void transform() const {
    if (haar_.inverse) move_details();
    stream_->haar(haar_, signals_, coefficients_);
    if (!haar_.inverse) move_details();
  }

 private:
  [[nodiscard]] Shape shape_of(std::int64_t rows) const {
    return {rows, haar_.signals.columns, haar_.signals.precision};
  }

  [[nodiscard]] View part(const Haar::Piece& piece, bool of_coefficients) const {
    const View approximation(coefficients_.memory, shape_of(haar_.length(haar_.levels)));
    const View& array = !of_coefficients ? signals_ : piece.array == 0 ? approximation : details_;
    return array.row_range(piece.own_row, piece.own_row + piece.block.rows);
  }

  /// The device keeps them level by level, and a file signal by signal.
  void move_details() const {
    if (!haar_.has_details) return;
    std::int64_t row = 0;
    for (int level = haar_.levels; level > 0; --level) {
      View band(coefficients_.memory, shape_of(signals_.rows >> level));
      band.offset = band.entries();
      band.rows = haar_.length(level);
      const View filed = details_.row_range(row, row + band.rows);
      haar_.inverse ? copy(*stream_, filed, band) : copy(*stream_, band, filed);
      row += band.rows;
    }
  }

  Stream* stream_;
  Haar haar_;
  DeviceMatrix signals_, coefficients_, details_;
};

}  // namespace

std::int64_t Haar::detail_rows() const {
  std::int64_t rows = 0;
  for (int level = 1; level <= levels; ++level) rows += length(level);
  return rows;
}

Tiling Haar::tiles(std::size_t bytes) const {
  const std::int64_t entries =
      std::max<std::int64_t>(bytes / size_of(signals.precision) / haar_tile, 1) * haar_tile;
  return {signals.whole(), entries,
          std::max<std::int64_t>(entries / (length(levels) << levels), 1)};
}

Haar Haar::of(Block tile) const { return {{levels, inverse, has_details}, signals.of(tile)}; }

std::vector<Shape> Haar::arrays(bool of_coefficients) const {
  if (!of_coefficients) return {signals};
  std::vector<Shape> shapes{{length(levels), signals.columns, signals.precision}};
  if (has_details) shapes.push_back({detail_rows(), signals.columns, signals.precision});
  return shapes;
}

std::vector<Haar::Piece> Haar::pieces(Block tile, bool of_coefficients) const {
  if (!of_coefficients) return {{0, tile}};
  const Haar own = of(tile);
  std::vector<Piece> all{{0, {tile.row >> levels, tile.column, own.length(levels), tile.columns}}};
  if (!has_details) return all;
  if (tile.rows == signals.rows) {
    all.push_back({1, {coarser_rows, tile.column, detail_rows(), tile.columns}});
    return all;
  }
  std::int64_t row = coarser_rows;
  std::int64_t own_row = 0;
  for (int level = levels; level > 0; --level) {
    all.push_back({1, {row + (tile.row >> level), tile.column, own.length(level), 1}, own_row});
    row += length(level);
    own_row += own.length(level);
  }
  return all;
}

HaarPass pass_through(Pipeline& pipeline) {
  return [&](const Haar& haar, std::span<const Source> inputs, std::span<const Sink> outputs) {
    pipeline.run(haar.tiles(pipeline.chunk_bytes()),
                 [&](StagedStream& staged, Block tile, std::int64_t /*index*/) {
                   const PaddedTile padded(staged.stream(), haar.of(tile));
                   for (const Haar::Piece& piece : haar.inputs_of(tile))
                     staged.load(inputs[piece.array], piece.block, padded.input(piece));
                   padded.transform();
                   for (const Haar::Piece& piece : haar.outputs_of(tile))
                     staged.save(padded.output(piece), outputs[piece.array], piece.block);
                 });
  };
}

// What the fine levels leave is a 4,096th of the signal, and waits in the host's memory.
void transform(const Haar& haar, std::span<const Source> inputs, std::span<const Sink> outputs,
               const HaarPass& pass) {
  if (haar.levels <= max_device_levels) return pass(haar, inputs, outputs);
  Haar fine = haar;
  Haar coarse = haar;
  fine.levels = max_device_levels;
  coarse.levels -= fine.levels;
  coarse.signals.rows = fine.length(fine.levels);
  fine.coarser_rows = coarse.detail_rows();
  std::vector<std::byte> sums(coarse.signals.bytes());
  const Source from_sums = source_at(sums.data(), {coarse.signals});
  const Sink to_sums = sink_at(sums.data(), {coarse.signals});
  if (haar.inverse) {
    transform(coarse, inputs, std::array{to_sums}, pass);
    pass(fine, std::array{from_sums, inputs.back()}, outputs);
  } else {
    pass(fine, inputs, std::array{to_sums, outputs.back()});
    transform(coarse, std::array{from_sums}, outputs, pass);
  }
}

}  // namespace viaduct::wavelet
