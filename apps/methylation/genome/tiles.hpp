// All samples' reads in tiles of a chromosome, as text that the report's viewer loads on demand.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

/// A tile holds the sums of reads in windows of 2^level bases, for each of these levels. The last
/// is the whole tile. The viewer adds up the levels between.
constexpr std::array tile_levels{0, 13, 19};

/// A row for each window that has reads: its distance from the one before, or from the tile's
/// start, in windows; above level 0, its sites; and each sample's modified reads and all its reads.
/// A number is a digit of `tile_last_digits`, after any higher ones of `tile_leading_digits`.
using TileTexts = std::array<std::string, tile_levels.size()>;
constexpr std::string_view tile_last_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view tile_leading_digits = "!#$%&()*,-.:;=?@";

/// The samples' reads on one chromosome. A sample that lacks it has an empty pileup.
using Pileups = std::span<const std::shared_ptr<const Pileup>>;

/// The numbers of the tiles that hold any read.
std::vector<Locus> tiles_with_reads(Pileups samples);

/// One tile's texts, and the position after its last site.
struct Tile {
  TileTexts texts;
  Locus end = 0;
};

Tile make_tile(Pileups samples, Locus number);

}  // namespace viaduct::methylation
