// The lines of a text file of gigabytes, plain or gzipped, with fields of fixed width.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "formats/packed_file.hpp"

namespace viaduct::fe {

/// A reader that holds only a small part of its file at a time.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path);

  /// Moves to the next line, if there is one. What the last one showed is then gone.
  bool next();
  /// The same where the format needs another: without one, the file is cut short.
  std::string_view need_next();
  /// Without its line end.
  [[nodiscard]] std::string_view text() const { return line_; }
  /// Whether the file ends within the present line, so that its last field may be cut.
  [[nodiscard]] bool is_unended() const { return is_unended_; }
  /// The bytes that follow the present line, for formats that mix text and binary records.
  std::span<const std::byte> take_bytes(std::size_t count);

  /// Without blanks around it. It is empty beyond the line's end.
  [[nodiscard]] std::string_view field(std::size_t start, std::size_t width) const;
  [[nodiscard]] double real(std::size_t start, std::size_t width) const;
  [[nodiscard]] std::int64_t integer(std::size_t start, std::size_t width) const;

  /// "file:line"
  [[nodiscard]] std::string place() const;
  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> why, Args&&... args) const {
    throw InputError("{}: {}", place(), fmt::format(why, std::forward<Args>(args)...));
  }

 private:
  /// Until so many unread bytes are held, or the file ends.
  void fill(std::size_t count);

  std::filesystem::path path_;
  PackedFile file_;
  std::vector<char> buffer_;
  std::string_view unread_, line_;
  long number_ = 0;
  bool is_unended_ = false;
};

/// As Fortran writes it: "1.5E-03", "+1.5D-03" or "1.5-3". Absent unless it is a finite number.
std::optional<double> fortran_real(std::string_view text);

}  // namespace viaduct::fe
