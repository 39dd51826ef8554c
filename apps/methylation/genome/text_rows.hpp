// The rows of a text file of gigabytes, plain or gzipped, in which no cell is empty.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/packed_file.hpp"

namespace viaduct::methylation {

/// A fast reader that splits a large text file into rows and cells.
/// Any run of blanks and separators parts two cells, unless it is in quotes. libcsv would take ten
/// times as long as the unpacking.
class TextRows {
 public:
  explicit TextRows(const std::filesystem::path& path, char separator = '\t');

  /// Skips rows that hold nothing. What the last row showed is then gone.
  bool next() {
    do {
      if (next_ == whole_end_ && !fill()) return false;
      ++line_;
      row_ = next_;
      split();
    } while (count_ == 0);
    return true;
  }

  /// From the present row on.
  void separate_by(char separator);

  /// The first 32 at most.
  [[nodiscard]] std::span<const std::string_view> cells() const { return {cells_.data(), count_}; }
  [[nodiscard]] std::string_view text() const { return {row_, next_ - 1}; }
  /// Slower, but a cell may be empty or hold blanks. A space as the separator is any run of blanks.
  [[nodiscard]] std::vector<std::string> exact_cells(char separator) const;
  /// A comment, or a line for a genome browser.
  [[nodiscard]] bool is_remark() const;

  /// Negative unless the cell is a whole number, however it is written.
  [[nodiscard, gnu::always_inline]] std::int64_t whole(std::size_t column) const {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    const std::string_view cell = cells_[column];
    const std::uint64_t ninth = cell.size() == 9 ? cell.front() - '0' : 0;
    // The last eight digits at once: they add up in pairs, in fours and in all.
    std::uint64_t digits = 0;
    std::memcpy(&digits, cell.data() + cell.size() - 8, 8);
    digits = (digits ^ '0' * ones) & ~0ULL << (8 * (8 - std::min<std::size_t>(cell.size(), 8)));
    if (cell.size() > 9 || ninth > 9 || ((digits | (digits + 0x76 * ones)) & 0x80 * ones) != 0)
      return whole_in(cell);
    digits = (digits * 10 + (digits >> 8U)) & 0x00FF'00FF'00FF'00FF;
    if (cell.size() <= 2) return static_cast<std::int64_t>(digits >> 48U);
    digits = (digits * (1 + (100 << 16)) >> 16U) & 0x0000'FFFF'0000'FFFF;
    digits = digits * (1 + (10'000ULL << 32U)) >> 32U;
    return static_cast<std::int64_t>(ninth * 100'000'000 + digits);
  }
  /// The same for any text, and slower.
  [[nodiscard]] std::int64_t whole_in(std::string_view cell) const;
  /// With either decimal mark. NaN unless the cell is a number.
  [[nodiscard]] double number(std::size_t column) const;

  [[nodiscard]] long line() const { return line_; }
  /// "file:line"
  [[nodiscard]] std::string place() const;
  [[nodiscard]] std::int64_t bytes_taken() const { return file_.bytes_taken(); }

 private:
  static_assert(std::endian::native == std::endian::little);
  static constexpr int stride = 48;  // bytes that are looked at together

  using Bytes [[gnu::vector_size(16)]] = std::uint8_t;

  /// A bit for each byte for which a comparison holds.
  static std::uint64_t bits_of(auto truths) {
#ifdef __SSE2__
    return _mm_movemask_epi8(std::bit_cast<__m128i>(truths));
#else
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2> >(truths & 1);
    return low * 0x0102'0408'1020'4080 >> 56U | high * 0x0102'0408'1020'4080 >> 56U << 8U;
#endif
  }

  void split() {
    std::size_t count = 0;
    for (const char *start = row_, *at = row_;; at += stride) {
      std::uint64_t marks = 0;
      std::uint64_t stops = 0;
#pragma GCC unroll 4
      for (int part = 0; part < stride; part += sizeof(Bytes)) {
        Bytes bytes;
        std::memcpy(&bytes, at + part, sizeof bytes);
        marks |= bits_of((bytes <= ' ') | (bytes == separators_)) << part;
        stops |= bits_of((bytes == line_ends_) | (bytes == '"')) << part;
      }
      for (marks &= stops ^ (stops - 1); marks != 0; marks &= marks - 1) {
        const char* end = at + std::countr_zero(marks);
        if (end > start && count < cells_.size()) cells_[count++] = {start, end};
        start = end + 1;
      }
      if (stops == 0) continue;
      next_ = at + std::countr_zero(stops) + 1;
      count_ = count;
      if (next_[-1] == '"') split_quoted();
      return;
    }
  }

  void split_quoted();
  bool fill();

  std::filesystem::path path_;
  PackedFile file_;
  Bytes separators_, line_ends_ = Bytes{} + '\n';  // one, in every place
  mutable std::optional<char> decimal_mark_;
  std::vector<char> buffer_;  // with a margin at each end, for reading past a cell
  const char *row_ = nullptr, *next_ = nullptr, *whole_end_ = nullptr, *end_ = nullptr;
  long line_ = 0;
  std::array<std::string_view, 32> cells_;
  std::size_t count_ = 0;
};

/// Whether the cells are 0, 1, 2 and so on, as pandas heads columns that have no names.
bool are_column_numbers(std::span<const std::string_view> cells);

}  // namespace viaduct::methylation
