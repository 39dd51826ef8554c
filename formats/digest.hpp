// A checksum of bytes that come piece by piece: XXH3, whose values are fixed for good.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string_view>

struct XXH3_state_s;

namespace viaduct {

/// A running 64-bit XXH3 checksum, with a count of the bytes that it has taken.
class Digest {
 public:
  Digest();

  Digest& add(std::string_view bytes);
  /// The start of a file, or all of it.
  Digest& add_file(const std::filesystem::path& file,
                   std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max());

  [[nodiscard]] std::uint64_t value() const;
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
  std::uint64_t bytes_ = 0;
};

}  // namespace viaduct
