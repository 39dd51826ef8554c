// A dense matrix from any kind of file that we read.
#include "formats/matrix_file.hpp"

#include <memory>

#include <map>

#include "base/names.hpp"
#include "formats/input_file.hpp"

namespace viaduct {

namespace {

/// Of a table, which is stored by rows. Columns that were only renamed keep their order.
void order_columns(const std::filesystem::path& file, std::span<const std::string> wanted,
                   WholeMatrix& table, std::vector<std::string>& warnings) {
  const std::size_t width = wanted.size();
  if (table.columns.size() != width ||
      std::ranges::equal(table.columns, wanted, {}, folded, folded))
    return;
  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; const std::string& name : table.columns)
    places.try_emplace(folded(name), place++);
  std::vector<std::size_t> order;
  std::optional<std::string> missing;
  bool are_moved = false;
  for (const std::string& name : wanted) {
    const auto found = places.extract(folded(name));
    if (!found && !missing) missing = name;
    are_moved = are_moved || (found && found.mapped() != order.size());
    order.push_back(found ? found.mapped() : 0);
  }
  if (!are_moved) {
    warnings.push_back(fmt::format(
        "{}: its columns have other names than the first file's, and are taken in their order",
        file.string()));
    return;
  }
  if (missing)
    throw InputError("{}: it has no column {}; give the same columns as in training", file.string(),
                     quote(*missing));
  std::vector<double> row(width);
  for (std::size_t first = 0; first < table.entries.size(); first += width) {
    std::ranges::transform(order, row.begin(),
                           [&](std::size_t place) { return table.entries[first + place]; });
    std::ranges::copy(row, &table.entries[first]);
  }
}

}  // namespace

MatrixFile read_array(const TableFile& file, std::vector<std::string>& warnings,
                      std::span<const std::string> columns) {
  const std::string ending = folded(unpacked_name(file.path).extension().string());
  if (ending == "npy" || ending == "npz") return read_npy(file.path);
  const auto whole = std::make_shared<WholeMatrix>(ending == "mtx" || ending == "mm"
                                                       ? read_matrix_market(file.path)
                                                       : read_matrix_table(file, warnings));
  order_columns(file.path, columns, *whole, warnings);
  const auto read = [whole](Block block, std::byte* to) {
    source_at(whole->entries.data(), *whole).read(block, to);
  };
  return {{*whole, read}, {whole->shape.rows, whole->shape.columns}, false, whole->columns};
}

MatrixFile read_matrix(const TableFile& file, std::vector<std::string>& warnings) {
  MatrixFile array = read_array(file, warnings);
  if (array.sides.size() > 2)
    throw InputError("{}: it has {} dimensions, and a matrix has two", file.path.string(),
                     array.sides.size());
  return array;
}

}  // namespace viaduct
