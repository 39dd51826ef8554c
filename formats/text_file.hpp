// A text file's contents in UTF-8, whether it is plain or gzipped, and whatever its encoding.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "formats/packed_file.hpp"

namespace viaduct {

/// A text file's decoded contents, and the encoding that it had.
struct Text {
  std::string utf8;      ///< with no byte-order mark
  std::string encoding;  ///< the file's own, by its MIME name
};

/// A file of over `max_mebibytes` once unpacked, or one that cannot be decoded, is an InputError.
Text read_text(const std::filesystem::path& file, int max_mebibytes);

/// A reader of a text that is too large to hold. What cannot be decoded is an InputError.
class TextPieces {
 public:
  explicit TextPieces(const std::filesystem::path& file);

  /// About a mebibyte of whole lines in UTF-8, or nothing at the file's end.
  std::string next();
  /// Of the file as it is stored, from 0 to 1.
  [[nodiscard]] double share_read() const;

 private:
  std::filesystem::path path_;
  PackedFile file_;
  std::string encoding_;
  std::string undecoded_, unfinished_line_;
};

}  // namespace viaduct
