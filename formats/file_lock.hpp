// A claim on a name, which holds across the hosts that share a folder and ends with its process.
#pragma once

#include <filesystem>

#include "base/descriptor.hpp"

namespace viaduct {

/// An exclusive lock on a name, across the hosts that share its folder.
/// Its file exists while it does. A file system that has no locks grants every claim.
class FileLock {
 public:
  /// Waits that long for another holder. A file that cannot be made is a `std::system_error`.
  FileLock(std::filesystem::path path, double patience_seconds);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  [[nodiscard]] bool granted() const { return static_cast<bool>(file_); }

  /// For anyone who may read the file.
  static bool is_held(const std::filesystem::path& path);

 private:
  [[nodiscard]] Descriptor claim() const;

  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace viaduct
