// The tables and records of Nastran's OUTPUT2 files.
#include "formats/fe/nastran_records.hpp"

#include <utility>

#include "base/error.hpp"
#include "formats/fe/nastran_text.hpp"

namespace viaduct::fe::nastran {
namespace {

/// A block's stated size is not trusted, so memory grows by no more than this at a time.
constexpr std::size_t op2_chunk_bytes = 1 << 16;

}  // namespace

std::string Words::text() const {
  std::string all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::ranges::replace(all, '\0', ' ');
  // In words of 64 bits, NX has four letters and four blanks, and MSC has eight letters.
  std::string halves;
  for (std::size_t i = 0; i < all.size(); i += word_size) {
    if (!columns(all, i + 4, word_size - 4).empty()) return std::string(trimmed(all));
    halves += all.substr(i, 4);
  }
  return std::string(trimmed(halves));
}

Op2File::Op2File(const std::filesystem::path& path) : file_(path) {
  // The first block is a key, so its size is that of a word.
  std::array<std::byte, 4> first{};
  const bool is_whole = file_.read(first) == first.size();
  for (const bool is_swapped : {false, true}) {
    const std::int64_t size = Words{first, 4, is_swapped}.integer(0);
    if (!is_whole || (size != 4 && size != 8)) continue;
    block_size_ = unread_ = static_cast<std::size_t>(size);
    format_ = {{}, block_size_, is_swapped};
    return;
  }
  throw InputError("it is not a binary OUTPUT2 file of Nastran; write one with PARAM,POST,-1");
}

void Op2File::read(std::span<std::byte> bytes) {
  if (file_.read(bytes) < bytes.size()) file_.cut_short();
}

/// False at the file's end.
bool Op2File::start_block() {
  std::array<std::byte, 4> size{};
  const std::size_t count = file_.read(size);
  if (count == 0) return false;
  if (count < size.size()) file_.cut_short();
  block_size_ = unread_ = Words{size, 4, format_.is_swapped}.at<std::uint32_t>(0);
  return true;
}

void Op2File::end_block() {
  std::array<std::byte, 4096> skipped{};
  while (unread_ > 0) {
    const std::size_t count = std::min(unread_, skipped.size());
    read(std::span(skipped).first(count));
    unread_ -= count;
  }
  read(std::span(skipped).first(4));
  if (Words{skipped, 4, format_.is_swapped}.at<std::uint32_t>(0) != block_size_)
    refuse_damaged_op2();
}

/// The key's own block has been started.
void Op2File::follow_key() {
  if (block_size_ != format_.word_size) refuse_damaged_op2();
  std::array<std::byte, 8> word{};
  read(std::span(word).first(std::exchange(unread_, 0)));
  end_block();
  key_ = Words{word, format_.word_size, format_.is_swapped}.integer(0);
  if (key_ > 0 && !start_block()) file_.cut_short();
}

void Op2File::next_key() {
  if (key_ > 0) end_block();
  if (!start_block()) file_.cut_short();
  follow_key();
}

bool Op2File::next_table() {
  while (key_ != 0) next_key();
  while (key_ == 0) {
    if (!std::exchange(is_at_start_, false) && !start_block()) return false;
    follow_key();
  }
  table_ = take(2).text();
  // Its trailer and its header.
  next_record();
  next_record();
  return true;
}

bool Op2File::next_record() {
  while (key_ > 0) next_key();
  if (key_ == 0) return false;
  const bool has_flag = key_ < -1;
  next_key();
  // One word tells a table's record from a matrix's column.
  if (has_flag && key_ == 1) next_key();
  return key_ != 0;
}

Words Op2File::take(std::size_t count) {
  taken_.clear();
  for (std::size_t wanted = count * format_.word_size; key_ > 0 && wanted > 0;) {
    const std::size_t size = std::min({wanted, unread_, op2_chunk_bytes});
    taken_.resize(taken_.size() + size);
    read(std::span(taken_).last(size));
    wanted -= size;
    unread_ -= size;
    if (unread_ == 0) next_key();
  }
  return {taken_, format_.word_size, format_.is_swapped};
}

void refuse_damaged_op2() {
  throw InputError("its records are not those of a whole OUTPUT2 file; write or copy it again");
}

}  // namespace viaduct::fe::nastran
