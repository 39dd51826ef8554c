// The discrete transform of one tile.
#include "apps/wavelet/discrete.hpp"

#include "algebra/daubechies.hpp"

namespace viaduct::wavelet {
namespace {

/// Where a tile's values of a level start, among all that level's. The forward transform has its
/// halo before the tile, and the inverse after it.
std::int64_t origin_of(const Discrete& transform, Block tile, int level) {
  const std::int64_t windows = (std::int64_t{1} << (transform.levels - level)) - 1;
  return (tile.row >> level) - (transform.inverse ? 0 : transform.overlap() * windows);
}

/// The values of a level that a tile reads or writes, if any. Level 0 is the signal.
Block values_of(const Discrete& transform, Block tile, int level) {
  const std::int64_t first =
      level == 0 ? std::max<std::int64_t>(origin_of(transform, tile, 0), 0) : tile.row >> level;
  const std::int64_t halo = transform.inverse && level > 0 ? transform.overlap() : 0;
  const std::int64_t end =
      std::min(((tile.row + tile.rows) >> level) + halo, transform.length(level));
  return {first, tile.column, std::max<std::int64_t>(end - first, 0), tile.columns};
}

/// A tile on a device. Padded to whole windows of the last level and a halo, its signals act as
/// one.
class PaddedTile {
 public:
  PaddedTile(Stream& stream, const Discrete& transform, Block tile)
      : stream_(&stream),
        transform_(&transform),
        tile_(tile),
        is_haar_(transform.overlap() == 0),
        signals_(stream, shape_of(tile.rows + (transform.overlap() << transform.levels))),
        coefficients_(stream,
                      shape_of(signals_.rows >>
                               (is_haar_ && !transform.has_details ? transform.levels : 0))) {
    if (transform.has_details && tile.rows == transform.area().rows)
      details_ = DeviceMatrix(stream, shape_of(transform.first_detail(0)));
    if (signals_.rows > values_of(transform, tile, 0).rows)
      stream.assign(transform.inverse ? coefficients_ : signals_, {});
  }

  [[nodiscard]] View input(const Piece& piece) const { return part(piece, transform_->inverse); }
  [[nodiscard]] View output(const Piece& piece) const { return part(piece, !transform_->inverse); }

  void transform() const {
    if (transform_->inverse) move_details();
    if (is_haar_) {
      stream_->haar(*transform_, signals_, coefficients_);
    } else {
      daubechies(*stream_, transform_->low_pass, *transform_, signals_, coefficients_);
    }
    if (!transform_->inverse) move_details();
  }

 private:
  [[nodiscard]] Shape shape_of(std::int64_t rows) const {
    return {rows, tile_.columns, transform_->signals.precision};
  }

  [[nodiscard]] View band(int level, bool of_details) const {
    View all(level == 0 ? signals_.memory : coefficients_.memory, shape_of(signals_.rows >> level));
    if (of_details) all.offset = all.entries();
    const Block own = values_of(*transform_, tile_, level);
    return all.part({own.row - origin_of(*transform_, tile_, level), 0, own.rows, own.columns});
  }

  [[nodiscard]] View part(const Piece& piece, bool of_coefficients) const {
    if (piece.array == 0) return band(of_coefficients ? transform_->levels : 0, false);
    if (!details_.empty()) return details_;
    int level = 1;
    while (transform_->coarser_rows + transform_->first_detail(level) > piece.block.row) ++level;
    return band(level, true);
  }

  /// The device keeps them level by level, and a file signal by signal.
  void move_details() const {
    if (details_.empty()) return;
    for (int level = transform_->levels; level > 0; --level) {
      const View own = band(level, true);
      const View filed = details_.part({transform_->first_detail(level), 0, own.rows, own.columns});
      transform_->inverse ? copy(*stream_, filed, own) : copy(*stream_, own, filed);
    }
  }

  Stream* stream_;
  const Discrete* transform_;
  Block tile_;
  bool is_haar_;
  DeviceMatrix signals_, coefficients_;
  DeviceMatrix details_;  // of whole signals, which then travel as one piece
};

}  // namespace

std::int64_t Discrete::first_detail(int level) const {
  std::int64_t rows = 0;
  for (int coarser = levels; coarser > level; --coarser) rows += length(coarser);
  return rows;
}

Block Discrete::area() const {
  const std::int64_t windows = inverse ? ((signals.rows - 1) >> levels) + 1 : length(levels);
  return {0, 0, windows << levels, signals.columns};
}

Tiling Discrete::tiles(Block part, std::size_t bytes) const {
  const std::int64_t halo = overlap() << levels;
  const std::int64_t wanted = std::max<std::int64_t>(bytes / size_of(signals.precision), 8 * halo);
  const std::int64_t entries = std::max<std::int64_t>(wanted / haar_tile, 1) * haar_tile;
  return {part, entries, std::max<std::int64_t>(entries / (area().rows + halo), 1)};
}

void Discrete::run(StagedStream& staged, Block tile, std::span<const Source> from,
                   std::span<const Sink> to) const {
  const PaddedTile padded(staged.stream(), *this, tile);
  for (const Piece& piece : inputs_of(tile))
    staged.load(from[piece.array], piece.block, padded.input(piece));
  padded.transform();
  for (const Piece& piece : outputs_of(tile))
    staged.save(padded.output(piece), to[piece.array], piece.block);
}

std::vector<Shape> Discrete::arrays(bool of_coefficients) const {
  if (!of_coefficients) return {signals};
  std::vector<Shape> shapes{{length(levels), signals.columns, signals.precision}};
  if (has_details) shapes.push_back({first_detail(0), signals.columns, signals.precision});
  return shapes;
}

std::vector<Piece> Discrete::pieces(Block tile, bool of_coefficients) const {
  std::vector<Piece> all{{0, values_of(*this, tile, of_coefficients ? levels : 0)}};
  if (!of_coefficients || !has_details) return all;
  if (tile.rows == area().rows) {
    all.push_back({1, {coarser_rows, tile.column, first_detail(0), tile.columns}});
    return all;
  }
  for (int level = levels; level > 0; --level) {
    Block details = values_of(*this, tile, level);
    details.row += coarser_rows + first_detail(level);
    if (details.rows > 0) all.push_back({1, details});
  }
  return all;
}

}  // namespace viaduct::wavelet
