// The bytes of a file that may be gzipped.
#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <vector>

struct inflate_state;

namespace viaduct {

/// A reader of a plain or gzipped file. One that is damaged or cut short is an InputError.
class PackedFile {
 public:
  explicit PackedFile(const std::filesystem::path& path);
  PackedFile(const PackedFile&) = delete;
  PackedFile& operator=(const PackedFile&) = delete;
  ~PackedFile();

  [[nodiscard]] bool is_packed() const { return state_ != nullptr; }
  /// Fills the bytes, unless the file ends first. Says how many it filled.
  std::size_t read(std::span<std::byte> bytes);
  /// Of the file as it is stored.
  [[nodiscard]] std::int64_t bytes_taken() const { return taken_; }

  /// For a reader that knows of more to come.
  [[noreturn]] void cut_short() const;

 private:
  std::size_t take(void* to, std::size_t count);
  void top_up();
  bool start_member();

  std::filesystem::path path_;
  std::ifstream file_;
  std::int64_t taken_ = 0;
  std::unique_ptr<inflate_state> state_;
  std::vector<std::uint8_t> packed_;
  bool in_member_ = false, is_blocked_ = false;
};

}  // namespace viaduct
