// A network's examples from arrays, tables and CIFAR-10's records.
#include "apps/network/example_file.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "formats/input_file.hpp"
#include "formats/matrix_file.hpp"

namespace viaduct::network {
namespace {

/// A record is a label, and then the red, green and blue of 32 by 32 pixels.
ExampleFile read_cifar(const std::filesystem::path& file, bool wants_labels) {
  constexpr std::int64_t record_bytes = 1 + 3 * 32 * 32;
  open_input(file);
  const auto bytes = static_cast<std::int64_t>(file_size(file));
  if (bytes % record_bytes != 0) {
    throw InputError(
        "{}: it is cut short, or is not CIFAR-10, whose records have {} bytes each; fetch it again",
        file.string(), record_bytes);
  }
  const std::int64_t count = bytes / record_bytes;
  ExampleFile examples =
      examples_in(file, wants_labels ? Sides{count} : Sides{count, 3, 32, 32}, !wants_labels);
  examples.scan = [=, most = examples.examples_at_a_time()](const ExampleFile::Take& take) {
    std::ifstream records = open_input(file);
    std::string record(record_bytes, '\0');
    std::string taken;
    for (std::int64_t done = 1; done <= count; ++done) {
      if (!records.read(record.data(), record_bytes))
        throw InputError("cannot read all of {}; has it changed?", file.string());
      const float label = static_cast<unsigned char>(record[0]);
      taken += wants_labels ? std::string_view(reinterpret_cast<const char*>(&label), sizeof label)
                            : std::string_view(record).substr(1);
      if (done % most != 0 && done < count) continue;
      take(std::as_bytes(std::span(taken)));
      taken.clear();
    }
  };
  return examples;
}

/// How far apart the entries of an example lie in a block of so many, taken in C's order.
std::vector<std::int64_t> places_in(const Sides& sides, bool by_rows, std::int64_t examples) {
  std::vector<std::int64_t> places(product_of(sides));
  std::iota(places.begin(), places.end(), 0);
  if (by_rows) return places;
  for (std::int64_t& place : places) {
    std::int64_t left = std::exchange(place, 0);
    for (auto side = sides.rbegin(); side != sides.rend(); left /= *side++)
      place = place * *side + left % *side;
    place *= examples;
  }
  return places;
}

template <class Stored, class Kept>
void scan_rows(const Source& source, const ExampleFile& form, const ExampleFile::Take& take) {
  const Tiling blocks{source.shape.whole(), form.examples_at_a_time(), source.shape.columns};
  for (std::int64_t b = 0; b < blocks.count(); ++b) {
    const Block block = blocks[b];
    std::vector<Stored> stored(block.rows * block.columns);
    source.read(block, reinterpret_cast<std::byte*>(stored.data()));
    std::vector<Kept> kept(stored.size());
    const std::vector<std::int64_t> places = places_in(form.sides, source.by_rows, block.rows);
    for (std::int64_t i = 0; i < block.rows; ++i) {
      const Stored* example = &stored[source.by_rows ? i * block.columns : i];
      std::ranges::transform(places, &kept[i * block.columns],
                             [&](std::int64_t place) { return static_cast<Kept>(example[place]); });
    }
    take(std::as_bytes(std::span(kept)));
  }
}

ExampleFile examples_of(const std::filesystem::path& file, const MatrixFile& array) {
  ExampleFile examples =
      examples_in(file, array.sides, array.is_of_bytes && array.sides.size() > 2);
  const auto scan = examples.is_bytes                             ? scan_rows<double, std::uint8_t>
                    : array.shape.precision == Precision::float64 ? scan_rows<double, float>
                                                                  : scan_rows<float, float>;
  examples.scan = [=, form = examples](const ExampleFile::Take& take) { scan(array, form, take); };
  examples.columns = array.columns;
  return examples;
}

}  // namespace

ExampleFile examples_in(const std::filesystem::path& file, const Sides& all_sides, bool is_bytes) {
  if (all_sides.empty() || rough_product_of(all_sides) == 0)
    throw InputError("{}: it holds no examples", file.string());
  const Sides sides(all_sides.begin() + 1, all_sides.end());
  if (sides.size() > 3 || all_sides[0] > max_examples ||
      rough_product_of(sides) > largest_example) {
    throw InputError(
        "{}: it is {}, but the limit is {} examples, each of {} entries in three dimensions",
        file.string(), fmt::join(all_sides, " × "), max_examples, largest_example);
  }
  return {all_sides[0], sides, is_bytes, {}};
}

bool is_cifar(const std::filesystem::path& file) {
  return folded(file.extension().string()) == "bin";
}

ExampleFile read_examples(const TableFile& table, bool wants_labels,
                          std::span<const std::string> columns,
                          std::vector<std::string>& warnings) {
  const std::filesystem::path& file = table.path;
  if (is_cifar(file)) return read_cifar(file, wants_labels);
  if (is_idx(file)) return read_idx(file, wants_labels);
  return examples_of(file, read_array(table, warnings, columns));
}

}  // namespace viaduct::network
