// IDX files: two zeros, a type, a count of sides, the sides, and the entries, all big-endian.
#include <algorithm>
#include <array>
#include <bit>

#include "apps/network/example_file.hpp"
#include "base/error.hpp"
#include "formats/packed_file.hpp"

namespace viaduct::network {
namespace {

template <class Stored>
Stored big_endian_at(const std::byte* from) {
  std::array<std::byte, sizeof(Stored)> bytes{};
  std::reverse_copy(from, from + bytes.size(), bytes.begin());
  return std::bit_cast<Stored>(bytes);
}

/// A type of entry in an IDX file: its code, its size in bytes, and its conversion to float.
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

/// An open IDX file, whose header has been read.
class IdxReader {
 public:
  explicit IdxReader(const std::filesystem::path& path) : path_(path), file_(path) {
    std::array<std::uint8_t, 4> start{};
    file_.read(std::as_writable_bytes(std::span(start)));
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
    if (file_.read(bytes) < bytes.size()) file_.cut_short();
  }

  /// A packed file's checksum is at its end.
  void finish() {
    if (std::array<std::byte, 1> more{}; file_.read(more) > 0)
      throw InputError("{}: it has more entries than its header announces; fetch or save it again",
                       path_.string());
  }

  /// Before any memory is set aside on the header's word. Deflate packs 1,032 times at best.
  void check_size() const {
    const double most = static_cast<double>(file_size(path_)) * (is_packed() ? 1032 : 1);
    if (rough_product_of(sides) * static_cast<double>(type->size) > most) file_.cut_short();
  }

  [[nodiscard]] bool is_packed() const { return file_.is_packed(); }

  const IdxType* type = nullptr;  ///< null if it is no IDX file
  Sides sides;

 private:
  std::filesystem::path path_;
  PackedFile file_;
};

}  // namespace

bool is_idx(const std::filesystem::path& file) { return IdxReader(file).type != nullptr; }

ExampleFile read_idx(const std::filesystem::path& file, bool wants_labels) {
  const IdxReader header(file);
  header.check_size();
  ExampleFile examples = examples_in(
      file, header.sides, header.type->code == 8 && header.sides.size() > (wants_labels ? 2 : 1));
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

}  // namespace viaduct::network
