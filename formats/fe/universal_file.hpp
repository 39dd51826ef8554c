// The datasets of a Universal File, and the records of numbers in them.
#pragma once

#include <functional>
#include <span>

#include "formats/fe/line_reader.hpp"

namespace viaduct::fe {

/// A reader that stands within one dataset. Writers stray from the format's widths, so numbers are
/// told apart by their blanks and signs. A % starts a comment, as in Code_Aster's files.
class UniversalFile {
 public:
  using Read = std::function<void(int number, UniversalFile&)>;

  /// How a binary dataset stores the numbers that follow its lines of text.
  struct Binary {
    bool is_big_endian = false, is_ieee = true;
    std::int64_t bytes = 0;
  };

  /// Calls `read`, or any `read_binary`, on the line that holds each dataset's number, and skips
  /// what it leaves. An InputError with no place gets one.
  static void for_each_dataset(const std::filesystem::path& path, const Read& read,
                               const Read& read_binary = {});

  /// Moves to the dataset's next line, unless the dataset ends there.
  bool next();
  /// The same where the dataset needs another. Without blanks around it.
  std::string_view need_next();
  /// The present line, without blanks around it.
  [[nodiscard]] std::string_view text() const { return lines_.field(0, std::string_view::npos); }

  /// For a record with fields of fixed width.
  [[nodiscard]] const LineReader& line() const { return lines_; }

  /// Absent in a dataset of text.
  [[nodiscard]] const std::optional<Binary>& binary() const { return binary_; }
  /// Once a binary dataset's lines have been read.
  std::span<const std::byte> take_bytes(std::size_t count);

  /// Those of the present line, of which there must be `least`. They last until the next call.
  std::span<const std::int64_t> integers(std::size_t least);
  std::span<const double> reals(std::size_t least);
  /// Exactly so many, from as many further lines as they take.
  std::span<const std::int64_t> next_integers(std::size_t count);
  std::span<const double> next_reals(std::size_t count);

 private:
  explicit UniversalFile(const std::filesystem::path& path) : lines_(path) {}

  [[nodiscard]] bool is_delimiter() const;
  bool next_dataset();
  void pass_binary(int number, const Read& read);
  template <class Number>
  std::span<const Number> line_of(std::vector<Number>& numbers, std::size_t least);
  template <class Number>
  std::span<const Number> lines_of(std::vector<Number>& numbers, std::size_t count);

  LineReader lines_;
  bool has_ended_ = true;
  std::optional<Binary> binary_;
  std::int64_t lines_read_ = 0, bytes_read_ = 0;  // of a binary dataset
  std::vector<std::int64_t> integers_;
  std::vector<double> reals_;
};

}  // namespace viaduct::fe
