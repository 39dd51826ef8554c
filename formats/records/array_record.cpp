// A record in an array of numbers, such as a .npy file.
#include "formats/records/array_record.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "formats/npy.hpp"
#include "formats/records/channel_names.hpp"
#include "formats/records/readers.hpp"

namespace viaduct::logger {
namespace {

bool starts_with_times(const Source& array) {
  std::vector<double> first(std::min<std::int64_t>(array.shape.rows, 2000));
  array.read({0, 0, std::ssize(first), 1}, reinterpret_cast<std::byte*>(first.data()));
  return array.shape.columns > 1 &&
         std::ranges::adjacent_find(first, std::not_fn(std::less())) == first.end();
}

/// Calls `take(column, value)` for each entry, in the order of the rows within each column.
template <class Take>
void for_each_entry(const Source& array, const Take& take) {
  const Tiling tiles = array.chunks(array.shape.whole(), 1 << 18);
  std::vector<double> entries(tiles.rows * tiles.columns);
  for (std::int64_t tile = 0; tile < tiles.count(); ++tile) {
    const Block block = tiles[tile];
    array.read(block, reinterpret_cast<std::byte*>(entries.data()));
    const std::int64_t down = array.by_rows ? block.columns : 1;
    const std::int64_t across = array.by_rows ? 1 : block.rows;
    for (std::int64_t column = 0; column < block.columns; ++column) {
      for (std::int64_t row = 0; row < block.rows; ++row)
        take(block.column + column, entries[row * down + column * across]);
    }
  }
}

}  // namespace

void add_array(Source array, std::span<const std::string> headings, LoggedFile& file) {
  if (array.shape.columns > array.shape.rows) array = array.transposed();
  if (array.shape.precision == Precision::float32) array = in_doubles(array);
  const std::size_t rows = array.shape.rows;
  const std::size_t width = array.shape.columns;
  check_size(file.name, rows, file.channels.size() + width);
  if (!headings.empty() && headings.size() != width) {
    throw InputError("{}: the array has {} columns, and there are {} headings; give one for each",
                     file.name, width, headings.size());
  }
  std::vector<Channel> columns = channels_headed(headings);
  columns.resize(width);
  std::size_t time = std::ranges::find_if(columns, names_time) - columns.begin();
  if (headings.empty() && file.stamps.values.empty() && starts_with_times(array)) time = 0;
  for (std::size_t column = 0; column < width; ++column) {
    if (column != time) columns[column].values.reserve(rows);
  }
  if (time < width) {
    file.stamps = elapsed_stamps(columns[time]);
    file.stamps.values.reserve(rows);
  }
  for_each_entry(array, [&](std::size_t column, double value) {
    if (column == time) return file.stamps.values.push_back(value);
    columns[column].values.push_back(as_reading(value));
  });
  for (std::size_t column = 0; column < width; ++column) {
    if (column != time && !names_counter(columns[column]))
      file.channels.push_back(std::move(columns[column]));
  }
}

LoggedFile read_npy_record(const TableFile& file) {
  const MatrixFile array = read_npy(file.path);
  LoggedFile logged{file.path.string(), file.path.string()};
  if (array.sides.size() > 2) {
    throw InputError("{}: the array has {} dimensions; save one with a column for each sensor",
                     logged.name, array.sides.size());
  }
  add_array(array, file.headings, logged);
  return logged;
}

}  // namespace viaduct::logger
