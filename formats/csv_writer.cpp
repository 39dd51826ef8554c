// Builds CSV text cell by cell.
#include "formats/csv_writer.hpp"

#include <csv.h>

namespace viaduct {

bool reads_as_formula(std::string_view cell) {
  const std::size_t sign = cell.find_first_of("=+-@\t\r");
  return sign != std::string::npos && sign <= cell.find_first_not_of(" \n");
}

CsvWriter& CsvWriter::text(std::string_view value) {
  std::string cell(value);
  if (reads_as_formula(cell)) cell.insert(0, "'");
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cells(cell);
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return cells(quoted);
}

}  // namespace viaduct
