// From the cells of a table's rows to readings and time stamps.
#pragma once

#include <span>

#include "formats/records/record_layout.hpp"

namespace viaduct::logger {

/// A parser of some consecutive rows. Each thread has its own. The layout must outlive it.
class RowParser {
 public:
  explicit RowParser(const RecordLayout& layout)
      : layout_(&layout), channels_(layout.channels.size()) {}

  /// Skips a comment, a repeated header or a footer. A bad cell is an InputError.
  void add(std::span<const std::string_view> cells, long line);
  /// Appends the rows to the file's, and forgets them.
  void move_to(LoggedFile& file);

 private:
  [[nodiscard]] bool is_remark(std::span<const std::string_view> cells) const;
  [[nodiscard]] double stamp_in(std::span<const std::string_view> cells, long line) const;

  const RecordLayout* layout_;
  std::vector<std::vector<float>> channels_;
  std::vector<double> stamps_;
  std::vector<long> lines_;
};

}  // namespace viaduct::logger
