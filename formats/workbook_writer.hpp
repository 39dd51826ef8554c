// Writes tables as the sheets of an Excel workbook.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace viaduct {

/// A table with a header, as `CsvWriter` makes it.
struct Sheet {
  std::string name, csv;
  std::filesystem::path file{};  ///< that holds the table in place of that text
};

/// A cell that reads as a number becomes one, unless it is a code such as 007, or `holds_names`
/// says so of its column's heading. Any other cell is text, and never a formula.
void write_workbook(const std::filesystem::path& file, std::span<const Sheet> sheets,
                    bool (*holds_names)(std::string_view heading));

}  // namespace viaduct
