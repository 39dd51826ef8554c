// Dense matrices outside any device: their shapes and parts, and where they come from and go.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace viaduct {

/// The floating-point type of a matrix's entries.
enum class Precision { float64, float32 };

constexpr std::size_t size_of(Precision precision) {
  return precision == Precision::float64 ? sizeof(double) : sizeof(float);
}

constexpr double epsilon_of(Precision precision) {
  return precision == Precision::float64 ? std::numeric_limits<double>::epsilon()
                                         : std::numeric_limits<float>::epsilon();
}

/// Calls `job.operator()<double>()` or `job.operator()<float>()`.
template <class Job>
decltype(auto) with_number(Precision precision, const Job& job) {
  if (precision == Precision::float64) return job.template operator()<double>();
  return job.template operator()<float>();
}

/// BLAS counts rows and columns in 32 bits.
constexpr std::int64_t longest_side = std::numeric_limits<int>::max();

/// A rectangular part of a matrix: its first row and column, and its size.
struct Block {
  std::int64_t row = 0, column = 0, rows = 0, columns = 0;

  [[nodiscard]] Block transposed() const { return {column, row, columns, rows}; }
  /// Where a block of this one lies in the whole.
  [[nodiscard]] Block within(Block own) const {
    return {row + own.row, column + own.column, own.rows, own.columns};
  }
  void serialize(auto& archive) { archive(row, column, rows, columns); }
};

/// A matrix's numbers of rows and columns, and its precision.
struct Shape {
  std::int64_t rows = 0, columns = 0;
  Precision precision = Precision::float64;

  [[nodiscard]] std::int64_t entries() const { return rows * columns; }
  [[nodiscard]] bool empty() const { return rows == 0 || columns == 0; }
  [[nodiscard]] std::size_t bytes() const { return entries() * size_of(precision); }
  [[nodiscard]] Block whole() const { return {0, 0, rows, columns}; }
  [[nodiscard]] Shape of(Block block) const { return {block.rows, block.columns, precision}; }
  /// "3 by 4"
  [[nodiscard]] std::string text() const {
    return std::to_string(rows) + " by " + std::to_string(columns);
  }

  bool operator==(const Shape&) const = default;
  void serialize(auto& archive) { archive(rows, columns, precision); }
};

/// A block cut into equal tiles, of which those at the far edges are ragged.
struct Tiling {
  Block area;
  std::int64_t rows = 1, columns = 1;

  [[nodiscard]] std::int64_t down() const { return (area.rows + rows - 1) / rows; }
  [[nodiscard]] std::int64_t count() const {
    return down() * ((area.columns + columns - 1) / columns);
  }
  Block operator[](std::int64_t index) const {
    const std::int64_t row = index % down() * rows;
    const std::int64_t column = index / down() * columns;
    return {area.row + row, area.column + column, std::min(rows, area.rows - row),
            std::min(columns, area.columns - column)};
  }
};

/// How a matrix lies in a file or in a program's memory. A block of it travels in the same order,
/// with no gaps.
struct Storage {
  Shape shape;
  bool by_rows = false;

  /// Tiles of at most that many bytes, in the longest runs that the order allows.
  [[nodiscard]] Tiling chunks(Block area, std::size_t bytes) const {
    const std::int64_t entries = bytes / size_of(shape.precision);
    const std::int64_t run =
        std::clamp<std::int64_t>(by_rows ? area.columns : area.rows, 1, entries);
    return by_rows ? Tiling{area, entries / run, run} : Tiling{area, run, entries / run};
  }

  /// Calls `take(first in the matrix, first in the block, count)` for each run of its entries.
  template <class Take>
  void for_each_run(Block block, const Take& take) const {
    const std::int64_t length = by_rows ? shape.columns : shape.rows;
    const auto [start, first, count, runs] = by_rows ? block.transposed() : block;
    if (count == length) return take(first * length, 0, runs * length);
    for (std::int64_t i = 0; i < runs; ++i) take((first + i) * length + start, i * count, count);
  }

  void serialize(auto& archive) { archive(shape, by_rows); }
};

/// A matrix that is read block by block. Several threads may read blocks at once.
struct Source : Storage {
  std::function<void(Block, std::byte*)> read;
  const std::byte* values = nullptr;  ///< if they lie in this process's memory

  /// Where a block lies in memory, if it does so in one run.
  [[nodiscard]] const std::byte* run_of(Block block) const {
    const std::int64_t length = by_rows ? shape.columns : shape.rows;
    const auto [start, first, count, runs] = by_rows ? block.transposed() : block;
    if (values == nullptr || (runs > 1 && count < length)) return nullptr;
    return values + (first * length + start) * size_of(shape.precision);
  }

  [[nodiscard]] Source part(Block area) const {
    return {{shape.of(area), by_rows},
            [area, inner = read](Block block, std::byte* to) { inner(area.within(block), to); }};
  }

  [[nodiscard]] Source transposed() const {
    return {{{shape.columns, shape.rows, shape.precision}, !by_rows},
            [inner = read](Block block, std::byte* to) { inner(block.transposed(), to); },
            values};
  }
};

inline Precision widest_precision(std::span<const Source> sources) {
  const auto has_doubles = [](const Source& one) {
    return one.shape.precision == Precision::float64;
  };
  return std::ranges::any_of(sources, has_doubles) ? Precision::float64 : Precision::float32;
}

inline Source in_doubles(const Source& floats) {
  return {{{floats.shape.rows, floats.shape.columns}, floats.by_rows},
          [floats](Block block, std::byte* to) {
            std::vector<float> values(block.rows * block.columns);
            floats.read(block, reinterpret_cast<std::byte*>(values.data()));
            std::ranges::copy(values, reinterpret_cast<double*>(to));
          }};
}

/// A matrix that is written block by block. Several threads may write blocks at once.
struct Sink : Storage {
  std::function<void(Block, const std::byte*)> write;

  /// Of a sink that takes nothing, the same.
  [[nodiscard]] Sink part(Block area) const {
    if (!write) return {};
    return {{shape.of(area), by_rows}, [area, inner = write](Block block, const std::byte* from) {
              inner(area.within(block), from);
            }};
  }

  [[nodiscard]] Sink transposed() const {
    return {
        {{shape.columns, shape.rows, shape.precision}, !by_rows},
        [inner = write](Block block, const std::byte* from) { inner(block.transposed(), from); }};
  }
};

/// The values must outlive it.
inline Source source_at(const void* values, Storage storage) {
  return {storage,
          [=, size = size_of(storage.shape.precision)](Block block, std::byte* to) {
            storage.for_each_run(block, [&](std::int64_t at, std::int64_t in_block, auto count) {
              std::memcpy(to + in_block * size, static_cast<const std::byte*>(values) + at * size,
                          count * size);
            });
          },
          static_cast<const std::byte*>(values)};
}

inline Sink sink_at(void* values, Storage storage) {
  return {storage,
          [=, size = size_of(storage.shape.precision)](Block block, const std::byte* from) {
            storage.for_each_run(block, [&](std::int64_t at, std::int64_t in_block, auto count) {
              std::memcpy(static_cast<std::byte*>(values) + at * size, from + in_block * size,
                          count * size);
            });
          }};
}

}  // namespace viaduct
