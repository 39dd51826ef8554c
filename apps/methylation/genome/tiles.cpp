// All samples' reads in tiles of a chromosome, as text that the report's viewer loads on demand.
#include "apps/methylation/genome/tiles.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace viaduct::methylation {
namespace {

constexpr int whole_tile = tile_levels.back();
constexpr std::size_t most_digits = 16;

char* put_digits(std::uint64_t number, char* to) {
  if (number >= 64) {
    for (auto shift = 6 + (std::bit_width(number) - 7) / 4 * 4; shift >= 6; shift -= 4)
      *to++ = tile_leading_digits[(number >> shift) & 15U];
  }
  *to++ = tile_last_digits[number & 63U];
  return to;
}

/// The rows of one level of a tile, and the sums of the window that is still open.
class TileRows {
 public:
  TileRows(int level, Locus start, std::size_t samples)
      : level_(level),
        last_(start >> level),
        sums_(2 * samples),
        row_(most_digits * (2 * samples + 2)) {}

  /// Of sites in rising order, or of the windows of a finer level.
  void add(Locus position, std::uint64_t sites, std::span<const std::uint64_t> counts) {
    if (position >> level_ != open_) close();
    open_ = position >> level_;
    sites_ += sites;
    for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += counts[i];
  }

  void write(Locus window, std::uint64_t sites, std::span<const std::uint64_t> counts) {
    char* end = put_digits(window - last_, row_.data());
    if (level_ > 0) end = put_digits(sites, end);
    for (const std::uint64_t count : counts) end = put_digits(count, end);
    text_.append(row_.data(), end - row_.data());
    last_ = window;
    if (coarser != nullptr) coarser->add(window << level_, sites, counts);
  }

  std::string finish() {
    close();
    return std::move(text_);
  }

  TileRows* coarser = nullptr;

 private:
  void close() {
    if (sites_ == 0) return;
    write(open_, sites_, sums_);
    sites_ = 0;
    std::ranges::fill(sums_, 0);
  }

  int level_;
  Locus last_, open_ = 0;
  std::uint64_t sites_ = 0;
  std::vector<std::uint64_t> sums_;
  std::vector<char> row_;
  std::string text_;
};

}  // namespace

std::vector<Locus> tiles_with_reads(Pileups samples) {
  std::vector<Locus> numbers;
  for (std::uint64_t start = 0; start < beyond_any_locus;) {
    Locus first = beyond_any_locus;
    for (const auto& sample : samples) first = std::min(first, sample->from(start)->position);
    if (first == beyond_any_locus) break;
    start = std::uint64_t{numbers.emplace_back(first >> whole_tile) + 1} << whole_tile;
  }
  return numbers;
}

Tile make_tile(Pileups samples, Locus number) {
  const Locus start = number << whole_tile;
  std::vector<TileRows> levels;
  levels.reserve(tile_levels.size());
  for (const int level : tile_levels) levels.emplace_back(level, start, samples.size());
  for (std::size_t i = 1; i < levels.size(); ++i) levels[i - 1].coarser = &levels[i];

  std::vector<Pileup::Cursor> cursors;
  Locus ahead = beyond_any_locus;
  for (const auto& sample : samples)
    ahead = std::min(ahead, cursors.emplace_back(sample->from(start))->position);
  Tile tile;
  std::vector<std::uint64_t> counts(2 * samples.size());
  while (ahead != beyond_any_locus && ahead >> whole_tile == number) {
    const Locus position = std::exchange(ahead, beyond_any_locus);
    for (auto count = counts.begin(); Pileup::Cursor & cursor : cursors) {
      const bool is_here = cursor->position == position;
      *count++ = is_here ? cursor->modified : 0;
      *count++ = is_here ? cursor->reads : 0;
      if (is_here) cursor.advance();
      ahead = std::min(ahead, cursor->position);
    }
    levels[0].write(position, 1, counts);
    tile.end = position + 1;
  }
  for (std::size_t i = 0; i < levels.size(); ++i) tile.texts[i] = levels[i].finish();
  return tile;
}

}  // namespace viaduct::methylation
