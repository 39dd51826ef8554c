// What tells whether a file has been written since it was last seen.
#pragma once

#include <filesystem>

namespace viaduct {

/// A file's size, and when it was last written. All files that are absent have the same.
struct FileStamp {
  std::uintmax_t bytes = 0;
  std::int64_t written_ns = 0;

  static FileStamp of(const std::filesystem::path& file) {
    std::error_code absent;
    return {file_size(file, absent), last_write_time(file, absent).time_since_epoch().count()};
  }

  bool operator==(const FileStamp&) const = default;
};

}  // namespace viaduct
