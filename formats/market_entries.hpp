// The entries of a file in the Matrix Market exchange format. Any fault is an InputError.
#pragma once

#include <filesystem>
#include <vector>

namespace viaduct {

/// The nonzero entries of a Matrix Market file, as it gives them. Rows and columns count from 0.
struct MarketEntries {
  enum class Symmetry { general, symmetric, skew };

  struct Entry {
    int row, column;
    double value;
  };

  int rows = 0, columns = 0;
  long size_line = 0;
  Symmetry symmetry{};
  bool is_pattern = false;  ///< each value is then 1
  std::vector<Entry> entries;
  int digits = 0;            ///< the most significant ones that any value is printed with
  bool keeps_zeros = false;  ///< some value is printed with zeros at the end of its fraction
};

/// A matrix with more places than `max_places` is refused before its entries are read. The file
/// may be gzipped.
MarketEntries read_market_entries(const std::filesystem::path& file, double max_places);

}  // namespace viaduct
