// Writes tables as the sheets of an Excel workbook, with libxlsxwriter.
#include "formats/workbook_writer.hpp"

#include <csv.h>
#include <fmt/core.h>
#include <xlsxwriter.h>
#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "formats/csv_writer.hpp"

namespace viaduct {
namespace {

/// A number would lose its leading zero, or the last of so many digits.
bool is_code(std::string_view cell) {
  constexpr std::size_t max_digits = 15;
  return cell.find_first_not_of("0123456789") == std::string_view::npos &&
         (cell.size() > max_digits || (cell.size() > 1 && cell.front() == '0'));
}

/// Puts the cells of a CSV text into a sheet as they are parsed.
struct SheetFiller {
  lxw_worksheet* sheet;
  lxw_format* bold;
  bool (*holds_names)(std::string_view heading);
  std::vector<bool> is_text{};
  std::vector<std::size_t> widths{};
  lxw_row_t row = 0;
  lxw_col_t column = 0;

  void take(std::string_view cell) {
    constexpr std::size_t max_bytes = 32'000;  // of which Excel takes no more
    if (row == 0) {
      is_text.push_back(holds_names(cell));
      widths.push_back(0);
    }
    widths.at(column) = std::max(widths.at(column), cell.size());
    if (cell.starts_with('\'') && reads_as_formula(cell.substr(1))) cell.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (row > 0 && !is_text[column] && error == std::errc() && end == cell.data() + cell.size() &&
        std::isfinite(value) && !is_code(cell)) {
      worksheet_write_number(sheet, row, column, value, nullptr);
    } else if (!cell.empty()) {
      const std::string text =
          boost::locale::conv::utf_to_utf<char>(std::string(cell.substr(0, max_bytes)));
      worksheet_write_string(sheet, row, column, text.c_str(), row == 0 ? bold : nullptr);
    }
    ++column;
  }

  void parse(std::string_view csv, csv_parser& parser) {
    csv_parse(
        &parser, csv.data(), csv.size(),
        [](void* cell, std::size_t size, void* self) {
          static_cast<SheetFiller*>(self)->take({static_cast<const char*>(cell), size});
        },
        [](int /*end*/, void* self) {
          ++static_cast<SheetFiller*>(self)->row;
          static_cast<SheetFiller*>(self)->column = 0;
        },
        this);
  }

  void fill(const Sheet& table) {
    constexpr double narrowest = 9, widest = 100;
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_space_func(&parser, [](unsigned char /*any*/) { return 0; });
    parse(table.csv, parser);
    std::string part(1 << 16, 0);
    for (std::ifstream file(table.file, std::ios::binary);
         file.read(part.data(), std::ssize(part)) || file.gcount() > 0;)
      parse({part.data(), static_cast<std::size_t>(file.gcount())}, parser);
    csv_free(&parser);
    worksheet_freeze_panes(sheet, 1, 0);
    for (lxw_col_t i = 0; const std::size_t width : widths) {
      worksheet_set_column(sheet, i, i,
                           std::clamp(static_cast<double>(width) + 2, narrowest, widest), nullptr);
      ++i;
    }
  }
};

}  // namespace

void write_workbook(const std::filesystem::path& file, std::span<const Sheet> sheets,
                    bool (*holds_names)(std::string_view heading)) {
  std::string folder = file.parent_path();
  lxw_workbook_options options{};
  options.tmpdir = folder.data();
  // Some viewers do not show the text of a workbook that is written row by row.
  constexpr std::uintmax_t max_bytes_in_memory = 1'000'000;
  options.constant_memory =
      static_cast<std::uint8_t>(std::ranges::any_of(sheets, [](const Sheet& sheet) {
        return !sheet.file.empty() && file_size(sheet.file) > max_bytes_in_memory;
      }));
  lxw_workbook* workbook = workbook_new_opt(file.c_str(), &options);
  lxw_format* bold = workbook_add_format(workbook);
  format_set_bold(bold);
  for (const Sheet& sheet : sheets)
    SheetFiller{workbook_add_worksheet(workbook, sheet.name.c_str()), bold, holds_names}.fill(
        sheet);
  if (const lxw_error error = workbook_close(workbook); error != LXW_NO_ERROR)
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", file.string(), lxw_strerror(error)));
}

}  // namespace viaduct
