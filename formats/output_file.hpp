// Writing files. Every failure throws, and names the file.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace viaduct {

/// A file that is open for writing, whose failures throw with its name.
class OutputFile {
 public:
  /// The mode is fopen's.
  explicit OutputFile(std::filesystem::path path, const char* mode = "wb");

  void write(std::string_view text);
  void flush();
  void close();

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// What a failure leaves of the file is removed.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Returns once a file, or a folder's list of names, would outlast a loss of power.
void sync_to_disk(const std::filesystem::path& path);

/// Whether a file must outlast the death of its host, or only that of its process.
enum class Durability { process, host };

/// A reader finds the old text or the new, and never a part of either.
void replace_file(const std::filesystem::path& path, std::string_view text, Durability durability);

}  // namespace viaduct
