// A checksum of bytes that come piece by piece.
#include "formats/digest.hpp"

#include <xxhash.h>

#include <algorithm>

#include "formats/input_file.hpp"

namespace viaduct {

Digest::Digest() : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

Digest& Digest::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  bytes_ += bytes.size();
  return *this;
}

Digest& Digest::add_file(const std::filesystem::path& file, std::uint64_t max_bytes) {
  std::ifstream stream = open_input(file);
  std::string piece(1 << 16, '\0');
  for (; stream && max_bytes > 0; max_bytes -= stream.gcount()) {
    stream.read(piece.data(), static_cast<std::streamsize>(std::min(max_bytes, piece.size())));
    add(std::string_view(piece).substr(0, stream.gcount()));
  }
  return *this;
}

std::uint64_t Digest::value() const { return XXH3_64bits_digest(state_.get()); }

}  // namespace viaduct
