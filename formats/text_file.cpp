// A text file's contents in UTF-8. libmagic names its encoding, and iconv converts it.
#include "formats/text_file.hpp"

#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/watch.hpp"

namespace viaduct {
namespace {

std::string unpacked_bytes(const std::filesystem::path& path, int max_mebibytes) {
  constexpr std::size_t piece = 1 << 16;
  const std::size_t most = static_cast<std::size_t>(max_mebibytes) << 20U;
  PackedFile file(path);
  std::string bytes;
  for (std::size_t size = 0; size == bytes.size(); size += piece) {
    if (std::max(size, file_size(path)) > most) {
      throw InputError("{}: a file of this kind holds at most {} MiB; is this the right one?",
                       path.string(), max_mebibytes);
    }
    bytes.resize(size + piece);
    bytes.resize(size + file.read(std::as_writable_bytes(std::span(bytes).subspan(size))));
  }
  return bytes;
}

std::string encoding_of(std::string_view bytes) {
  constexpr std::size_t examined_bytes = 4 << 20;
  const std::unique_ptr<magic_set, void (*)(magic_t)> magic(
      magic_open(MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_TEXT), magic_close);
  magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &examined_bytes);
  magic_load(magic.get(), "/dev/null");  // encodings need no database
  const char* name = magic_buffer(magic.get(), bytes.data(), bytes.size());
  return name != nullptr ? name : "binary";
}

/// Takes from the bytes as many as can be decoded.
std::string take_decoded(std::string& bytes, const std::string& encoding) {
  std::string utf8(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = utf8.data();
  std::size_t unread = bytes.size();
  std::size_t room = utf8.size();
  if (iconv_t converter = iconv_open("UTF-8", encoding.c_str());
      reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
  }
  utf8.resize(utf8.size() - room);
  bytes.erase(0, bytes.size() - unread);
  return utf8;
}

bool is_odd_byte(char byte) { return static_cast<signed char>(byte) <= 0; }

[[noreturn]] void refuse_encoding(const std::filesystem::path& file, std::string_view decoded,
                                  std::string_view rest) {
  throw InputError(
      "{}:{}: this is not UTF-8, UTF-16 or Latin-1 text, as when Windows saves a sign such as – "
      "or ’; save it in UTF-8, or a table as .xlsx",
      file.string(),
      1 + std::ranges::count(decoded, '\n') +
          std::count(rest.begin(), std::ranges::find_if(rest, is_odd_byte), '\n'));
}

void drop_byte_order_mark(std::string& utf8) {
  if (constexpr std::string_view mark = "\uFEFF"; utf8.starts_with(mark))
    utf8.erase(0, mark.size());
}

}  // namespace

Text read_text(const std::filesystem::path& file, int max_mebibytes) {
  std::string bytes = unpacked_bytes(file, max_mebibytes);
  if (bytes.size() < 2) return {bytes, "us-ascii"};  // too short for libmagic
  Text text{{}, encoding_of(bytes)};
  text.utf8 = take_decoded(bytes, text.encoding);
  if (!bytes.empty()) refuse_encoding(file, text.utf8, bytes);
  drop_byte_order_mark(text.utf8);
  return text;
}

TextPieces::TextPieces(const std::filesystem::path& file) : path_(file), file_(file) {}

// Only the first piece has words, so a later one of single bytes is not worth iconv's time.
std::string TextPieces::next() {
  constexpr std::size_t piece = 1 << 20;
  heed_watch();
  const bool is_first = encoding_.empty();
  const bool is_decoded = is_first || encoding_.starts_with("utf-16");
  std::string text = std::exchange(unfinished_line_, {});
  std::string& bytes = is_decoded ? undecoded_ : text;
  const std::size_t held = bytes.size();
  bytes.resize(held + piece);
  bytes.resize(held + file_.read(std::as_writable_bytes(std::span(bytes).subspan(held))));
  const bool is_last = bytes.size() < held + piece;
  if (is_first) encoding_ = bytes.size() < 2 ? "us-ascii" : encoding_of(bytes);
  if (is_decoded) {
    text += take_decoded(undecoded_, encoding_);
    if (undecoded_.size() > (is_last ? 0 : 3)) refuse_encoding(path_, text, undecoded_);
    drop_byte_order_mark(text);
  }
  if (is_last) return text;
  const std::size_t end = text.rfind(text.find('\n') == std::string::npos ? '\r' : '\n');
  if (end == std::string::npos)
    throw InputError("{}: a line is over a mebibyte long; is this the right file?", path_.string());
  unfinished_line_ = text.substr(end + 1);
  if (!encoding_.starts_with("utf-16")) unfinished_line_ += std::exchange(undecoded_, {});
  text.resize(end + 1);
  return text;
}

double TextPieces::share_read() const {
  return static_cast<double>(file_.bytes_taken() + 1) / static_cast<double>(file_size(path_) + 1);
}

}  // namespace viaduct
