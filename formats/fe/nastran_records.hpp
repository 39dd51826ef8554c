// The tables and records of Nastran's OUTPUT2 files, with words of 32 or 64 bits in either order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "formats/packed_file.hpp"

namespace viaduct::fe::nastran {

/// A view of some words of a record.
struct Words {
  std::span<const std::byte> bytes;
  std::size_t word_size = 4;
  bool is_swapped = false;

  [[nodiscard]] std::size_t size() const { return bytes.size() / word_size; }
  [[nodiscard]] Words part(std::size_t first, std::size_t count) const {
    return {bytes.subspan(first * word_size, count * word_size), word_size, is_swapped};
  }
  [[nodiscard]] std::int64_t integer(std::size_t i) const {
    return word_size == 4 ? at<std::int32_t>(i) : at<std::int64_t>(i);
  }
  [[nodiscard]] double real(std::size_t i) const {
    return word_size == 4 ? at<float>(i) : at<double>(i);
  }
  /// Without blanks around it.
  [[nodiscard]] std::string text() const;

  /// A number that starts at a word, and may take up two.
  template <class Number>
  [[nodiscard]] Number at(std::size_t i) const {
    std::array<std::byte, sizeof(Number)> own{};
    std::memcpy(own.data(), &bytes[i * word_size], own.size());
    if (is_swapped) std::ranges::reverse(own);
    return std::bit_cast<Number>(own);
  }
};

/// A reader that holds a part of one record at a time. A fault is an InputError, which may lack its
/// place.
///
/// The file is a row of Fortran's unformatted blocks. One of a single word is a key. A positive key
/// says that a block of data follows, a negative one ends a record, and 0 ends a table.
class Op2File {
 public:
  explicit Op2File(const std::filesystem::path& path);

  /// Each moves to the next one, if there is one. A table's own heading is skipped.
  bool next_table();
  bool next_record();
  [[nodiscard]] const std::string& table() const { return table_; }
  /// The record's next words, which are fewer at its end. The last ones are then gone.
  Words take(std::size_t count);

 private:
  bool start_block();
  void end_block();
  void read(std::span<std::byte> bytes);
  /// Reads a key, and starts the block of data that it may announce.
  void follow_key();
  void next_key();

  PackedFile file_;
  Words format_;
  std::string table_;
  std::vector<std::byte> taken_;
  std::size_t block_size_ = 0, unread_ = 0;
  std::int64_t key_ = 0;  ///< the latest
  bool is_at_start_ = true;
};

[[noreturn]] void refuse_damaged_op2();

}  // namespace viaduct::fe::nastran
