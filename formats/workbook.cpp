// The sheets of an Excel workbook, as ECMA-376, part 1, section 18 lays them out.
#include "formats/workbook.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include <boost/algorithm/string/erase.hpp>
#include "base/error.hpp"
#include "formats/number.hpp"

namespace viaduct {
namespace {

// A far cell or a shared string takes a few bytes in the file, and many once it is read.
constexpr std::size_t max_held_mebibytes = 512;
constexpr std::size_t max_sheets = 1000;

int whole_number(std::string_view text) {
  int value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

/// A cell's column and line, from its A1 reference: "C5" is column 2 of line 5.
struct CellAddress {
  explicit CellAddress(std::string_view text) {
    for (int letters = 0; letters < 3 && !text.empty() && text[0] >= 'A'; ++letters) {
      column = 26 * (column + 1) + (text[0] - 'A');
      text.remove_prefix(1);
    }
    line = whole_number(text);
  }

  std::size_t column = -1;
  long line = 0;
};

/// A link from one part of a workbook's package to another: its type and its target.
struct Relationship {
  std::string type, part;
};

/// Those of a part, by their ids. The part "" is the whole package.
std::map<std::string, Relationship, std::less<>> relationships_of(
    WorkbookPackage& package, const std::filesystem::path& part) {
  const std::filesystem::path folder = part.parent_path();
  std::map<std::string, Relationship, std::less<>> all;
  package.parse(folder / "_rels" / (part.filename().string() + ".rels"),
                {[&](const XmlElement& element) {
                  all[std::string(element["Id"])] = {
                      std::filesystem::path(element["Type"]).filename(),
                      (folder / element["Target"]).lexically_normal().relative_path()};
                }});
  return all;
}

void drop_empty_margin(std::vector<Row>& rows) {
  std::ptrdiff_t margin = std::numeric_limits<std::ptrdiff_t>::max();
  for (const Row& row : rows) {
    const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
    margin = std::min(margin, first - row.cells.begin());
  }
  for (Row& row : rows) {
    row.cells.erase(row.cells.begin(), row.cells.begin() + margin);
    row.is_stored.erase(row.is_stored.begin(), row.is_stored.begin() + margin);
  }
}

}  // namespace

/// A parser that joins a string's runs of text, less the reading aids that go with Japanese.
class Workbook::StringParser {
 public:
  void open(std::string_view name) { is_phonetic_ = is_phonetic_ || name == "rPh"; }

  void close(std::string_view name, std::string_view text) {
    if (name == "t" && !is_phonetic_) text_ += text;
    if (name == "rPh") is_phonetic_ = false;
  }

  std::string take() {
    boost::erase_all(text_, "_x000D_");
    std::ranges::replace(text_, '\n', ' ');
    return boost::trim_copy(std::exchange(text_, {}));
  }

 private:
  std::string text_;
  bool is_phonetic_ = false;
};

/// A parser that turns one sheet's XML elements into rows.
class Workbook::SheetParser {
 public:
  explicit SheetParser(Workbook& book) : book_(&book) {}

  void open(const XmlElement& element) {
    inline_.open(element.name);
    const std::string_view address = element["r"];
    if (element.name == "row") {
      const long line = address.empty() ? line_ + 1 : whole_number(address);
      if (line <= std::exchange(line_, line)) book_->package_.reject("its rows are out of order");
      column_ = -1;
    } else if (element.name == "c") {
      column_ = address.empty() ? column_ + 1 : CellAddress(address).column;
      type_ = element["t"];
      style_ = whole_number(element["s"]);
      value_.reset();
      formula_.reset();
    } else if (element.name == "mergeCell") {
      const std::string_view range = element["ref"];
      merge(CellAddress(range), CellAddress(range.substr(range.find(':') + 1)));
    }
  }

  void close(std::string_view name, std::string_view text) {
    inline_.close(name, text);
    if (name == "v" && (!text.empty() || type_ == "str")) value_ = text;
    if (name == "is") value_ = inline_.take();
    if (name == "f") formula_ = text;
    if (name == "c") end_cell();
  }

  std::vector<Row> rows;

 private:
  // A program that cannot calculate stores 0 for each formula, and asks the next one to.
  void end_cell() {
    if (formula_ && book_->awaits_calculation_ && value_ == "0") value_.reset();
    std::string text = value_ ? boost::trim_copy(*value_) : formula_ ? "=" + *formula_ : "";
    if (text.empty()) return;
    const auto number = type_.empty() || type_ == "n" ? parse_number(text, '.') : std::nullopt;
    if (number) {
      const std::vector<CellFormat>& formats = book_->formats_;
      text = formatted(*number, style_ < formats.size() ? formats[style_] : CellFormat(),
                       book_->dates_from_1904_);
    } else if (value_ && type_ == "s") {
      const std::size_t index = whole_number(text);
      if (index >= book_->strings_.size()) book_->package_.reject("a cell's text is missing");
      text = book_->strings_[index];
    } else if (value_ && type_ == "b") {
      text = text == "0" ? "FALSE" : "TRUE";
    }
    if (text.empty()) return;
    if (rows.empty() || rows.back().line != line_) rows.push_back({line_, {}});
    put(rows.back(), column_, std::move(text), number.has_value());
  }

  void put(Row& row, std::size_t column, std::string text, bool is_stored) {
    constexpr std::size_t max_columns = 16'384;
    if (column >= max_columns) book_->package_.reject("a cell has no address");
    const std::size_t size = std::max(row.cells.size(), column + 1);
    book_->held_bytes_ += (size - row.cells.size()) * sizeof(std::string) + text.size();
    if (book_->held_bytes_ > max_held_mebibytes << 20U) {
      throw InputError("{}: a workbook's cells take at most {} MiB; save the sheet as CSV",
                       book_->package_.file(), max_held_mebibytes);
    }
    row.cells.resize(size);
    row.is_stored.resize(size);
    row.cells[column] = std::move(text);
    row.is_stored[column] = is_stored;
  }

  void merge(CellAddress first, CellAddress last) {
    const auto top = std::ranges::lower_bound(rows, first.line, {}, &Row::line);
    const std::size_t column = first.column;
    if (top == rows.end() || top->line != first.line || column >= top->cells.size()) return;
    if (last.column > column && !top->is_stored[column] &&
        std::ranges::count_if(top->cells, std::not_fn(&std::string::empty)) == 1) {
      top->is_title = true;
      return;
    }
    for (auto row = top + 1; row != rows.end() && row->line <= last.line; ++row) {
      if (top->cells[column].empty()) return;
      put(*row, column, top->cells[column], top->is_stored[column]);
    }
  }

  Workbook* book_;
  long line_ = 0;
  std::size_t column_ = -1, style_ = 0;
  std::string type_;
  std::optional<std::string> value_, formula_;
  StringParser inline_;
};

Workbook::Workbook(const std::filesystem::path& file) : package_(file) {
  std::string main_part;
  for (const auto& [id, own] : relationships_of(package_, "")) {
    if (own.type == "officeDocument") main_part = own.part;
  }
  const auto parts = relationships_of(package_, main_part);
  package_.parse(main_part, {[&](const XmlElement& element) {
                   const auto is_set = [&](const char* flag) {
                     return element[flag] == "1" || element[flag] == "true";
                   };
                   dates_from_1904_ = dates_from_1904_ || is_set("date1904");
                   awaits_calculation_ = awaits_calculation_ || is_set("fullCalcOnLoad");
                   const auto own =
                       element.name == "sheet" ? parts.find(element["id"]) : parts.end();
                   if (own == parts.end() || own->second.type != "worksheet") return;
                   sheets_.push_back({std::string(element["name"]), own->second.part,
                                      element["state"].ends_with("idden")});
                 }});
  if (sheets_.empty() || sheets_.size() > max_sheets)
    package_.reject(fmt::format("it must have from 1 to {} sheets of cells", max_sheets));
  for (const auto& [id, own] : parts) {
    if (own.type == "sharedStrings") read_strings(own.part);
    if (own.type == "styles") read_formats(own.part);
  }
}

void Workbook::read_strings(const std::string& part) {
  StringParser string;
  package_.parse(part, {[&](const XmlElement& element) { string.open(element.name); },
                        [&](std::string_view name, std::string_view text) {
                          string.close(name, text);
                          if (name == "si") strings_.push_back(string.take());
                        }});
}

void Workbook::read_formats(const std::string& part) {
  std::map<int, CellFormat> own;
  bool of_cells = false;
  const auto open = [&](const XmlElement& element) {
    const int number = whole_number(element["numFmtId"]);
    if (element.name == "numFmt") own[number] = format_of(element["formatCode"]);
    of_cells = of_cells || element.name == "cellXfs";
    if (of_cells && element.name == "xf")
      formats_.push_back(own.contains(number) ? own[number] : built_in_format(number));
  };
  package_.parse(part, {open, [&](std::string_view name, std::string_view /*text*/) {
                          of_cells = of_cells && name != "cellXfs";
                        }});
}

const std::vector<Row>& Workbook::rows(const Sheet& sheet) {
  if (const auto known = rows_.find(sheet.part); known != rows_.end()) return known->second;
  SheetParser parser(*this);
  package_.parse(sheet.part, {std::bind_front(&SheetParser::open, &parser),
                              std::bind_front(&SheetParser::close, &parser)});
  drop_empty_margin(parser.rows);
  return rows_[sheet.part] = std::move(parser.rows);
}

}  // namespace viaduct
