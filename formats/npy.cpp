// NumPy's .npy files: a mark, a version, a Python dictionary about the array, and its bytes.
#include "formats/npy.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <memory>
#include <vector>

#include "base/descriptor.hpp"
#include "base/names.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"

namespace viaduct {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_mark = "\x93NUMPY";
constexpr std::size_t longest_npy_header = 1 << 16;

template <class Stored>
void to_doubles(std::span<const std::byte> from, std::byte* to) {
  for (std::size_t i = 0; i < from.size() / sizeof(Stored); ++i) {
    Stored stored{};
    std::memcpy(&stored, &from[i * sizeof stored], sizeof stored);
    const auto value = static_cast<double>(stored);
    std::memcpy(to + i * sizeof value, &value, sizeof value);
  }
}

/// IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const auto exponent = static_cast<int>(bits >> 10U & 31U);
    const double fraction = bits & 1023U;
    const double special = fraction == 0 ? HUGE_VAL : std::nan("");
    const double size = exponent == 31 ? special
                                       : std::ldexp(fraction + (exponent > 0 ? 1024 : 0),
                                                    std::max(exponent, 1) - 25);
    return bits >> 15U == 0 ? size : -size;
  }
};

/// A NumPy dtype that can be read: its code, its size, and how its entries are converted.
struct EntryType {
  std::string_view code;
  std::size_t size;
  void (*convert)(std::span<const std::byte>, std::byte*);  // null if it is kept as it is
};

constexpr std::array<EntryType, 12> entry_types{{{"f8", 8, nullptr},
                                                 {"f4", 4, nullptr},
                                                 {"f2", 2, to_doubles<Half>},
                                                 {"b1", 1, to_doubles<std::uint8_t>},
                                                 {"i1", 1, to_doubles<std::int8_t>},
                                                 {"i2", 2, to_doubles<std::int16_t>},
                                                 {"i4", 4, to_doubles<std::int32_t>},
                                                 {"i8", 8, to_doubles<std::int64_t>},
                                                 {"u1", 1, to_doubles<std::uint8_t>},
                                                 {"u2", 2, to_doubles<std::uint16_t>},
                                                 {"u4", 4, to_doubles<std::uint32_t>},
                                                 {"u8", 8, to_doubles<std::uint64_t>}}};

/// The dictionary at the start of a .npy file, which gives the array's type, order and shape.
class NpyHeader {
 public:
  explicit NpyHeader(const std::filesystem::path& path) : path_(path) {
    std::ifstream file = open_input(path);
    std::string start(npy_mark.size() + 2, '\0');
    file.read(start.data(), std::ssize(start));
    if (start.starts_with("PK")) fail("this is a .npz archive; save one array with numpy.save");
    if (!start.starts_with(npy_mark)) fail("this is not a .npy file; save it with numpy.save");
    std::uint32_t length = 0;
    file.read(reinterpret_cast<char*>(&length), start[npy_mark.size()] == 1 ? 2 : 4);
    if (length > longest_npy_header) fail("its header is too long to be that of a matrix");
    text_.resize(length);
    if (!file.read(text_.data(), length)) fail("it is cut short within its header; save it again");
    end_ = file.tellg();
    std::erase(text_, ' ');
    std::ranges::replace(text_, '"', '\'');
  }

  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] bool by_rows() const { return !after("'fortran_order':").starts_with("True"); }
  [[nodiscard]] bool is_big_endian() const { return after("'descr':").starts_with("'>"); }

  [[nodiscard]] EntryType type() const {
    std::string_view name = after("'descr':").substr(1);
    name = name.substr(0, name.find('\''));
    for (const EntryType& known : entry_types) {
      if (name.size() == 3 && name.ends_with(known.code)) return known;
    }
    fail(fmt::format("its entries are {}; save a real array, as with a.astype(float)",
                     name.find('c') == 1 ? "complex" : "of the type " + quote(name)));
  }

  [[nodiscard]] std::vector<std::int64_t> dimensions() const {
    std::vector<std::int64_t> sizes;
    std::string_view rest = after("'shape':(");
    while (!rest.starts_with(')')) {
      const auto [stop, error] = std::from_chars(rest.begin(), rest.end(), sizes.emplace_back());
      if (error != std::errc()) fail("the shape in its header cannot be read; save it again");
      rest = {stop, rest.end()};
      rest.remove_prefix(std::min(rest.find_first_not_of("L,"), rest.size()));
    }
    for (const std::int64_t size : sizes) {
      if (size < 1 || size > longest_side)
        fail(fmt::format("it has a side of {}, but each must be from 1 to {}", size, longest_side));
    }
    if (sizes.size() > 2 && rough_product_of(std::span(sizes).subspan(1)) > longest_side)
      fail(fmt::format("each of its rows has over {} entries", longest_side));
    return sizes;
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw InputError("{}: {}", path_.string(), why);
  }

 private:
  [[nodiscard]] std::string_view after(std::string_view key) const {
    const std::size_t at = text_.find(key);
    if (at == std::string::npos || at + key.size() == text_.size())
      fail("its header is damaged; save it again");
    return std::string_view(text_).substr(at + key.size());
  }

  std::filesystem::path path_;
  std::string text_;
  std::size_t end_ = 0;
};

/// The entries of an open file.
struct NpyBody {
  std::filesystem::path path;
  Descriptor file;
  std::size_t start;
  EntryType type;
  bool is_big_endian = false;

  void read(std::int64_t first, std::int64_t count, std::byte* to) const {
    std::vector<std::byte> stored(type.convert != nullptr ? count * type.size : 0);
    const std::span bytes(stored.empty() ? to : stored.data(), count * type.size);
    if (pread(file.number(), bytes.data(), bytes.size(), start + first * type.size) !=
        std::ssize(bytes))
      throw InputError("cannot read all of {}; has it changed?", path.string());
    for (std::size_t at = 0; is_big_endian && at < bytes.size(); at += type.size)
      std::ranges::reverse(bytes.subspan(at, type.size));
    if (type.convert != nullptr) type.convert(bytes, to);
  }

  void write(std::int64_t first, std::int64_t count, const std::byte* from) const {
    for (std::size_t done = 0; done < count * type.size;) {
      const ssize_t written = pwrite(file.number(), from + done, count * type.size - done,
                                     start + first * type.size + done);
      if (written < 0)
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
      done += written;
    }
  }
};

std::string npy_header(std::string_view code, std::string_view sides) {
  constexpr std::size_t length = 118;  // the entries then start at a multiple of 64
  const std::string text =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}", code, sides);
  return fmt::format("{}\1{}{}{}{:<{}}\n", npy_mark, '\0', static_cast<char>(length), '\0', text,
                     length - 1);
}

Sink npy_sink(const std::filesystem::path& file, const Shape& shape, const Sides& sides,
              bool is_complex) {
  const EntryType type = entry_types[shape.precision == Precision::float64 ? 0 : 1];
  const std::string header =
      npy_header(is_complex ? fmt::format("c{}", 2 * type.size) : std::string(type.code),
                 fmt::format("{}{}", fmt::join(sides, ", "), sides.size() == 1 ? "," : ""));
  write_file(file, header);
  const auto body = std::make_shared<const NpyBody>(
      NpyBody{file, Descriptor(open(file.c_str(), O_WRONLY | O_CLOEXEC)), header.size(), type});
  const Storage storage{shape, true};
  return {storage, [=](Block block, const std::byte* from) {
            storage.for_each_run(
                block, [&](std::int64_t first, std::int64_t in_block, std::int64_t count) {
                  body->write(first, count, from + in_block * type.size);
                });
          }};
}

}  // namespace

MatrixFile read_npy(const std::filesystem::path& file) {
  const NpyHeader header(file);
  const EntryType type = header.type();
  const std::vector<std::int64_t> sides = header.dimensions();
  const Storage storage{
      {sides.empty() ? 1 : sides[0], sides.empty() ? 1 : product_of(std::span(sides).subspan(1)),
       type.code == "f4" ? Precision::float32 : Precision::float64},
      header.by_rows()};
  const std::size_t present = (std::filesystem::file_size(file) - header.end()) / type.size;
  if (std::cmp_less(present, storage.shape.entries())) {
    header.fail(fmt::format(
        "its header announces {} entries, {}, but it is cut short after {}; save it again",
        storage.shape.entries(), storage.shape.text(), present));
  }
  const auto body = std::make_shared<const NpyBody>(
      NpyBody{file, Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC)), header.end(), type,
              header.is_big_endian()});
  const auto read = [=](Block block, std::byte* to) {
    storage.for_each_run(block, [&](std::int64_t first, std::int64_t in_block, std::int64_t count) {
      body->read(first, count, to + in_block * size_of(storage.shape.precision));
    });
  };
  return {{storage, read}, sides, type.code == "u1"};
}

Sink write_npy(const std::filesystem::path& file, const Shape& shape, const Sides& sides) {
  return npy_sink(file, shape, sides, false);
}

Sink write_complex_npy(const std::filesystem::path& file, const Shape& parts, const Sides& sides) {
  return npy_sink(file, parts, sides, true);
}

void write_npy(const std::filesystem::path& file, std::span<const int> numbers) {
  write_file(file,
             npy_header("i4", fmt::format("{},", numbers.size()))
                 .append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()));
}

}  // namespace viaduct
