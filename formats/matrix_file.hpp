// A dense matrix from any kind of file that we read. Any fault is an InputError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/npy.hpp"
#include "formats/table_file.hpp"

namespace viaduct {

/// A text file's matrix is held whole, so it may have no more entries than this.
constexpr std::int64_t max_text_entries = 400'000'000;

constexpr int max_matrix_mebibytes = 4096;

/// By its name's ending: .npy, .mtx, or else a table. One that names its columns gives them in the
/// order of `columns`, unless that is empty.
MatrixFile read_array(const TableFile& file, std::vector<std::string>& warnings,
                      std::span<const std::string> columns = {});
/// An array of two dimensions at most.
MatrixFile read_matrix(const TableFile& file, std::vector<std::string>& warnings);

/// A dense matrix with all its entries in the host's memory.
struct WholeMatrix : Storage {
  std::vector<double> entries;
  std::vector<std::string> columns{};  ///< their names, if it has them
};

WholeMatrix read_matrix_market(const std::filesystem::path& file);
/// Rows of numbers, however a spreadsheet, a program or a person saved them.
WholeMatrix read_matrix_table(const TableFile& file, std::vector<std::string>& warnings);

}  // namespace viaduct
