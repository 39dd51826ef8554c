// The bytes of a file that may be gzipped, by ISA-L, which unpacks three times as fast as zlib.
#include "formats/packed_file.hpp"

#include <isa-l/igzip_lib.h>

#include "formats/input_file.hpp"

namespace viaduct {

PackedFile::PackedFile(const std::filesystem::path& path) : path_(path), file_(open_input(path)) {
  constexpr std::size_t buffer_bytes = 1 << 18;
  std::string start(14, '\0');
  file_.read(start.data(), std::ssize(start));
  file_.clear();
  file_.seekg(0);
  if (!start.starts_with("\x1f\x8b")) return;
  is_blocked_ = start.ends_with("BC") && start[3] == 4;
  packed_.resize(buffer_bytes);
  state_ = std::make_unique<inflate_state>();
  isal_inflate_init(state_.get());
}

PackedFile::~PackedFile() = default;

std::size_t PackedFile::read(std::span<std::byte> bytes) {
  if (!is_packed()) return take(bytes.data(), bytes.size());
  std::size_t filled = 0;
  while (filled < bytes.size() && (in_member_ || start_member())) {
    if (state_->avail_in == 0) top_up();
    const bool is_starved = state_->avail_in == 0;
    const std::size_t room = std::min<std::size_t>(bytes.size() - filled, 1 << 30);
    state_->next_out = reinterpret_cast<std::uint8_t*>(&bytes[filled]);
    state_->avail_out = room;
    if (isal_inflate(state_.get()) < 0)
      throw InputError("{}: it is damaged, and cannot be unpacked; fetch it again", path_.string());
    filled += room - state_->avail_out;
    in_member_ = state_->block_state != ISAL_BLOCK_FINISH;
    if (in_member_ && is_starved && state_->avail_out > 0) cut_short();
  }
  return filled;
}

void PackedFile::cut_short() const {
  throw InputError("{}: it is cut short; fetch or save it again", path_.string());
}

std::size_t PackedFile::take(void* to, std::size_t count) {
  file_.read(static_cast<char*>(to), static_cast<std::streamsize>(count));
  if (file_.bad()) throw InputError("cannot read {}: {}", path_.string(), std::strerror(errno));
  taken_ += file_.gcount();
  return file_.gcount();
}

void PackedFile::top_up() {
  const std::size_t kept = state_->avail_in;
  if (kept > 0) std::memmove(packed_.data(), state_->next_in, kept);
  state_->next_in = packed_.data();
  state_->avail_in = kept + take(&packed_[kept], packed_.size() - kept);
}

// A file may be several members in a row. bgzip's last is empty, which tells that it is the last.
bool PackedFile::start_member() {
  constexpr std::size_t longest_header = 1 << 13;  // ISA-L must have a header in one piece
  if (state_->avail_in < longest_header) top_up();
  if (state_->avail_in == 0) {
    if (is_blocked_ && state_->total_out > 0) cut_short();
    return false;
  }
  isal_inflate_reset(state_.get());
  state_->crc_flag = ISAL_GZIP;
  return in_member_ = true;
}

}  // namespace viaduct
