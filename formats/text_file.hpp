// A text file's contents in UTF-8, whether it is plain or gzipped, and whatever its encoding.
#pragma once

#include <filesystem>
#include <string>

namespace viaduct {

/// A text file's decoded contents, and the encoding that it had.
struct Text {
  std::string utf8;      ///< with no byte-order mark
  std::string encoding;  ///< the file's own, by its MIME name
};

/// A file of over `max_mebibytes` once unpacked, or one that cannot be decoded, is an InputError.
Text read_text(const std::filesystem::path& file, int max_mebibytes);

}  // namespace viaduct
