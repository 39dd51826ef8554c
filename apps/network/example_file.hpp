// A network's examples in any kind of file that we read. Any fault is an InputError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/tensor.hpp"
#include "formats/table_file.hpp"

namespace viaduct::network {

constexpr std::int64_t max_examples = 1'000'000'000, largest_example = 1 << 28;

/// A file of examples in any format: their number and shape, and a way to read them.
struct ExampleFile {
  using Take = std::function<void(std::span<const std::byte>)>;

  std::int64_t count = 0;
  Sides sides;            ///< of one example, as it is stored
  bool is_bytes = false;  ///< those of an image, which stand for 0 to 1; or else floats
  /// Gives the examples in turn, a few megabytes at a time.
  std::function<void(const Take&)> scan;
  std::vector<std::string> columns{};  ///< their names, if a table's header gives them

  [[nodiscard]] std::size_t example_bytes() const {
    return product_of(sides) * (is_bytes ? 1 : sizeof(float));
  }
  [[nodiscard]] std::int64_t examples_at_a_time() const { return 1 + (2 << 20) / example_bytes(); }
};

/// A record of CIFAR-10 has both a label and an image, and `wants_labels` chooses. A table's
/// named columns come in the order of `columns`, unless that is empty.
ExampleFile read_examples(const TableFile& table, bool wants_labels,
                          std::span<const std::string> columns, std::vector<std::string>& warnings);
bool is_cifar(const std::filesystem::path& file);

/// Refuses an array beyond the limits, and otherwise says what it holds.
ExampleFile examples_in(const std::filesystem::path& file, const Sides& all_sides, bool is_bytes);

/// LeCun's format, plain or packed with gzip.
bool is_idx(const std::filesystem::path& file);
ExampleFile read_idx(const std::filesystem::path& file, bool wants_labels);

}  // namespace viaduct::network
