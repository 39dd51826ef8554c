// A dense matrix from any kind of file that we read.
#include "formats/matrix_file.hpp"

#include <memory>

#include "base/names.hpp"

namespace viaduct {

MatrixFile read_array(const std::filesystem::path& file, std::vector<std::string>& warnings) {
  const std::string ending = folded(file.extension().string());
  if (ending == "npy" || ending == "npz") return read_npy(file);
  const auto whole = std::make_shared<const WholeMatrix>(ending == "mtx" || ending == "mm"
                                                             ? read_matrix_market(file)
                                                             : read_matrix_table(file, warnings));
  const auto read = [whole](Block block, std::byte* to) {
    source_at(whole->entries.data(), *whole).read(block, to);
  };
  return {{*whole, read}, {whole->shape.rows, whole->shape.columns}};
}

MatrixFile read_matrix(const std::filesystem::path& file, std::vector<std::string>& warnings) {
  MatrixFile array = read_array(file, warnings);
  if (array.sides.size() > 2)
    throw InputError("{}: it has {} dimensions, and a matrix has two", file.string(),
                     array.sides.size());
  return array;
}

}  // namespace viaduct
