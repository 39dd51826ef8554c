// Which columns of a table of genes hold their places and their names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace viaduct::methylation {

/// The columns of a feature: BED's, or those that a header names.
struct FeatureColumns {
  std::size_t chromosome = 0, start = 1, end = 2;
  std::vector<std::size_t> names{3};  ///< the best first
  int origin = 0;                     ///< the position of a chromosome's first base
  std::size_t headings = 0;           ///< how many the header has

  /// Nothing unless the row names the chromosome, the start and the end.
  static std::optional<FeatureColumns> named_in(std::span<const std::string> header);

  /// For rows that start with one more cell.
  [[nodiscard]] FeatureColumns shifted() const;
  /// Empty if the row has none.
  [[nodiscard]] std::string name_in(std::span<const std::string> cells) const;
};

}  // namespace viaduct::methylation
