// The sheets of an Excel workbook (.xlsx), as rows of cells.
#pragma once

#include <map>

#include "formats/cell_format.hpp"
#include "formats/row_reader.hpp"
#include "formats/workbook_package.hpp"

namespace viaduct {

/// A workbook whose sheets are read as they are asked for. Any fault is an InputError.
class Workbook {
 public:
  struct Sheet {
    std::string name, part;
    bool is_hidden = false;
  };

  explicit Workbook(const std::filesystem::path& file);

  /// Those with cells, in their order.
  [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }
  /// The rows that hold anything, from the first column that does. A formula gives its stored
  /// value, or else its text. A cell that is merged downwards stands in each of its rows.
  const std::vector<Row>& rows(const Sheet& sheet);

 private:
  class SheetParser;
  class StringParser;

  void read_strings(const std::string& part);
  void read_formats(const std::string& part);

  WorkbookPackage package_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> strings_;
  std::vector<CellFormat> formats_;  // by style
  bool dates_from_1904_ = false, awaits_calculation_ = false;
  std::size_t held_bytes_ = 0;
  std::map<std::string, std::vector<Row>> rows_;  // by part
};

}  // namespace viaduct
