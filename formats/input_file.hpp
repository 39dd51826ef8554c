// Opening the files that a user names.
#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/error.hpp"

namespace viaduct {

/// Inputs are read more than once, so a pipe will not do.
inline std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored) || std::filesystem::is_other(path, ignored)) {
    throw InputError("cannot read {}: it is not a plain file", path.string());
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
  return file;
}

/// "K.mtx" of "K.mtx.gz".
inline std::filesystem::path unpacked_name(const std::filesystem::path& path) {
  return path.extension() == ".gz" || path.extension() == ".GZ" ? path.stem() : path.filename();
}

/// Of a file that is known to be small.
inline std::string read_whole(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << open_input(path).rdbuf();
  return std::move(bytes).str();
}

}  // namespace viaduct
