// A file that holds tables.
#include "formats/table_file.hpp"

#include <array>

#include "base/names.hpp"
#include "formats/text_file.hpp"
#include "formats/workbook.hpp"

namespace viaduct {
namespace {

TablePage text_page(const std::filesystem::path& file, TableLimits limits) {
  const auto text = std::make_shared<const Text>(read_text(file, limits.mebibytes));
  return {file.string(), {}, text->encoding, [=](char separator) -> RowStream {
            auto reader =
                std::make_shared<RowReader>(file, text->utf8, separator, limits.row_bytes);
            return [text, reader] { return reader->next(); };
          }};
}

TablePage sheet_page(const std::filesystem::path& file, const std::shared_ptr<Workbook>& book,
                     const Workbook::Sheet& sheet) {
  const std::string name = printable(sheet.name);
  return {fmt::format("{}[{}]", file.string(), name), name, {}, [=](char) -> RowStream {
            return [book, left = std::span(book->rows(sheet))]() mutable -> std::optional<Row> {
              if (left.empty()) return std::nullopt;
              return std::exchange(left, left.subspan(1)).front();
            };
          }};
}

}  // namespace

bool is_workbook(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 5> endings{"xlsx", "xlsm", "xls", "xlsb", "ods"};
  return find_name(file.extension().string(), endings).has_value();
}

std::vector<TablePage> pages_of(const TableFile& file, TableLimits limits) {
  if (file.held)
    return {{file.path.stem(), "", {}, [rows = file.held->rows](char) { return rows(); }}};
  if (!is_workbook(file.path)) {
    if (file.sheet) throw InputError("{} is no workbook; remove sheet", file.path.string());
    return {text_page(file.path, limits)};
  }
  const auto book = std::make_shared<Workbook>(file.path);
  std::vector<TablePage> pages;
  std::vector<std::string_view> names;
  for (const Workbook::Sheet& sheet : book->sheets()) {
    if (sheet.name == file.sheet) return {sheet_page(file.path, book, sheet)};
    names.emplace_back(sheet.name);
    if (file.sheet ? folded(sheet.name) == folded(*file.sheet) : !sheet.is_hidden)
      pages.push_back(sheet_page(file.path, book, sheet));
  }
  if (!pages.empty()) return pages;
  throw InputError("{}: it shows no sheet {}; {}", file.path.string(),
                   file.sheet ? quote(*file.sheet) : "at all",
                   printable(suggestion(file.sheet.value_or(""), names)));
}

void refuse_sheets(const TableFile& file, const TablePage& one, const TablePage& other) {
  throw InputError(
      "{0}: the sheets {1} and {2} could each be meant; name one, as in {{ file = {3}, sheet = {1} "
      "}}",
      file.path.string(), quote(*one.sheet), quote(*other.sheet),
      quote(file.path.filename().string()));
}

}  // namespace viaduct
