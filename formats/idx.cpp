// IDX files: two zeros, a type, a count of sides, the sides, and the entries, all big-endian.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "formats/example_file.hpp"
#include "formats/input_file.hpp"

namespace viaduct {
namespace {

template <class Stored>
Stored big_endian_at(const std::byte* from) {
  std::array<std::byte, sizeof(Stored)> bytes{};
  std::reverse_copy(from, from + bytes.size(), bytes.begin());
  return std::bit_cast<Stored>(bytes);
}

struct IdxType {
  int code;
  std::size_t size;
  float (*value_at)(const std::byte*);
};

template <class Stored>
constexpr IdxType idx_type(int code) {
  return {code, sizeof(Stored),
          [](const std::byte* at) { return static_cast<float>(big_endian_at<Stored>(at)); }};
}

constexpr std::array idx_types{idx_type<std::uint8_t>(8),  idx_type<std::int8_t>(9),
                               idx_type<std::int16_t>(11), idx_type<std::int32_t>(12),
                               idx_type<float>(13),        idx_type<double>(14)};

class IdxReader {
 public:
  explicit IdxReader(const std::filesystem::path& path) : path_(path) {
    open_input(path);
    file_.reset(gzopen(path.c_str(), "rbe"));
    gzbuffer(file_.get(), 1 << 17);
    std::array<std::uint8_t, 4> start{};
    read_some(std::as_writable_bytes(std::span(start)));
    const auto* known = std::ranges::find(idx_types, start[2], &IdxType::code);
    if (start[0] != 0 || start[1] != 0 || known == idx_types.end() || start[3] == 0) return;
    type = known;
    sides.resize(start[3]);
    for (std::int64_t& side : sides) {
      std::array<std::byte, 4> bytes{};
      read(bytes);
      side = big_endian_at<std::uint32_t>(bytes.data());
    }
  }

  void read(std::span<std::byte> bytes) {
    if (read_some(bytes) < bytes.size()) cut_short();
  }

  /// A packed file's checksum is at its end.
  void finish() {
    if (std::array<std::byte, 1> more{}; read_some(more) > 0)
      throw InputError("{}: it has more entries than its header announces; fetch or save it again",
                       path_.string());
  }

  /// Before any memory is set aside on the header's word. Deflate packs 1,032 times at best.
  void check_size() const {
    const double most = static_cast<double>(file_size(path_)) * (is_packed() ? 1032 : 1);
    if (rough_product_of(sides) * static_cast<double>(type->size) > most) cut_short();
  }

  [[nodiscard]] bool is_packed() const { return gzdirect(file_.get()) == 0; }

  const IdxType* type = nullptr;  ///< null if it is no IDX file
  Sides sides;

 private:
  std::size_t read_some(std::span<std::byte> bytes) {
    const std::size_t count = gzfread(bytes.data(), 1, bytes.size(), file_.get());
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_BUF_ERROR) cut_short();
    if (status != Z_OK)
      throw InputError("{}: it is damaged, and cannot be unpacked; fetch it again", path_.string());
    return count;
  }

  [[noreturn]] void cut_short() const {
    throw InputError("{}: it is cut short; fetch or save it again", path_.string());
  }

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_{nullptr, gzclose};
};

}  // namespace

bool is_idx(const std::filesystem::path& file) {
  const IdxReader reader(file);
  if (reader.type == nullptr && reader.is_packed())
    throw InputError("{}: it is packed, and is no IDX file; unpack it", file.string());
  return reader.type != nullptr;
}

ExampleFile read_idx(const std::filesystem::path& file) {
  const IdxReader header(file);
  header.check_size();
  ExampleFile examples =
      examples_in(file, header.sides, header.type->code == 8 && header.sides.size() > 1);
  examples.scan = [file, type = *header.type, form = examples](const ExampleFile::Take& take) {
    IdxReader reader(file);
    std::vector<std::byte> bytes;
    std::vector<float> floats;
    for (std::int64_t left = form.count; left > 0; left -= form.examples_at_a_time()) {
      const std::size_t entries =
          std::min(left, form.examples_at_a_time()) * product_of(form.sides);
      bytes.resize(entries * type.size);
      reader.read(bytes);
      floats.resize(form.is_bytes ? 0 : entries);
      for (std::size_t i = 0; i < floats.size(); ++i)
        floats[i] = type.value_at(&bytes[i * type.size]);
      take(form.is_bytes ? bytes : std::as_bytes(std::span(floats)));
    }
    reader.finish();
  };
  return examples;
}

}  // namespace viaduct
