// A text file's contents in UTF-8. libmagic names its encoding, and iconv converts it.
#include "formats/text_file.hpp"

#include <iconv.h>
#include <magic.h>

#include <algorithm>

#include "base/error.hpp"
#include "formats/packed_file.hpp"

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

}  // namespace

Text read_text(const std::filesystem::path& file, int max_mebibytes) {
  std::string bytes = unpacked_bytes(file, max_mebibytes);
  if (bytes.size() < 2) return {bytes, "us-ascii"};  // too short for libmagic
  Text text{std::string(2 * bytes.size(), '\0'), encoding_of(bytes)};
  char* from = bytes.data();
  char* to = text.utf8.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.utf8.size();
  if (iconv_t converter = iconv_open("UTF-8", text.encoding.c_str());
      reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
  }
  text.utf8.resize(text.utf8.size() - room);
  if (unread > 0) {
    const auto odd = std::ranges::find_if(
        bytes.begin() + static_cast<std::ptrdiff_t>(bytes.size() - unread), bytes.end(),
        [](char byte) { return static_cast<signed char>(byte) <= 0; });
    throw InputError(
        "{}:{}: this is not UTF-8, UTF-16 or Latin-1 text, as when Windows saves a sign such as – "
        "or ’; "
        "save it in UTF-8, or a table as .xlsx",
        file.string(), 1 + std::count(bytes.begin(), odd, '\n'));
  }
  if (constexpr std::string_view mark = "\uFEFF"; text.utf8.starts_with(mark))
    text.utf8.erase(0, mark.size());
  return text;
}

}  // namespace viaduct
