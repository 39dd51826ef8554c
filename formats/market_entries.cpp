// The entries of a file in the Matrix Market exchange format.
#include "formats/market_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/packed_file.hpp"

namespace viaduct {
namespace {

using Symmetry = MarketEntries::Symmetry;

constexpr double max_rows = 2e8, max_listed = 4e8;

/// A stream buffer over a file that may be gzipped.
class Unpacking : public std::streambuf {
 public:
  explicit Unpacking(const std::filesystem::path& path) : file_(path) {}

 protected:
  int_type underflow() override {
    const std::size_t count = file_.read(std::as_writable_bytes(std::span(bytes_)));
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
  }

 private:
  PackedFile file_;
  std::vector<char> bytes_ = std::vector<char>(1 << 16);
};

/// The words of a text file, a line at a time.
class Lines {
 public:
  explicit Lines(const std::filesystem::path& path) : path_(path), bytes_(path), file_(&bytes_) {
    file_.exceptions(std::ios::badbit);
  }

  /// Skips empty lines, and comments too after the first line.
  bool next() {
    for (words_.clear(); words_.empty();) {
      ++number_;
      if (!file_.getline(buffer_.data(), std::ssize(buffer_))) {
        if (file_.eof()) return false;
        fail("a line is too long; save the matrix as plain text, with LF or CR LF line ends");
      }
      std::string_view rest(buffer_.data());
      if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
      for (std::size_t at = 0; (at = rest.find_first_not_of(blanks)) != std::string_view::npos;) {
        words_.push_back(rest.substr(at, rest.find_first_of(blanks, at) - at));
        rest.remove_prefix(at + words_.back().size());
      }
      if (started_ && !words_.empty() && words_.front().starts_with('%')) words_.clear();
    }
    started_ = true;
    return true;
  }

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }

  [[nodiscard]] long line() const { return number_; }

  void expect(std::size_t count, std::string_view what) const {
    if (words_.size() != count)
      fail(fmt::format("this line should hold {}, with blanks between", what));
  }

  /// Fortran's exponent D is read too.
  [[nodiscard]] double number(std::size_t word) const {
    std::string text(words_[word]);
    std::ranges::replace_if(
        text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
    const bool with_comma = text.find(',') != std::string::npos;
    const auto value = parse_number(text, with_comma ? ',' : '.');
    if (!value) fail(fmt::format("{} is not a number", quote(words_[word])));
    return *value;
  }

  [[nodiscard]] double whole(std::size_t word, double least, double most,
                             std::string_view what) const {
    const double value = number(word);
    if (value != std::floor(value) || value < least || value > most) {
      fail(fmt::format("{} is {}, but must be from {} to {}", what, value, least, most));
    }
    return value;
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw InputError("{}:{}: {}", path_.string(), number_, why);
  }

 private:
  static constexpr const char* blanks = " \t\r";

  std::filesystem::path path_;
  Unpacking bytes_;
  std::istream file_;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::vector<std::string_view> words_;
  long number_ = 0;
  bool started_ = false;
};

/// Fills in the matrix's kind, and says whether its entries have coordinates.
bool read_banner(Lines& lines, MarketEntries& matrix) {
  std::vector<std::string> words;
  if (lines.next()) std::ranges::transform(lines.words(), std::back_inserter(words), folded);
  if (words.size() != 5 || words[0] != "matrixmarket" || words[1] != "matrix") {
    lines.fail(
        "a Matrix Market file starts as in: %%MatrixMarket matrix coordinate "
        "real symmetric, and is UTF-8 text");
  }
  const auto one_of = [&](std::size_t word, std::vector<std::string_view> known) {
    if (const auto index = find_name(words[word], known)) return *index;
    lines.fail(fmt::format("the matrix is {}, but must be {}", quote(lines.words()[word]),
                           fmt::join(known, " or ")));
  };
  const bool coordinate = one_of(2, {"coordinate", "array"}) == 0;
  matrix.is_pattern = words[3] != "double" && one_of(3, {"real", "integer", "pattern"}) == 2;
  matrix.symmetry = static_cast<Symmetry>(one_of(4, {"general", "symmetric", "skew-symmetric"}));
  return coordinate;
}

/// Fills in the matrix's shape, and gives the number of its entries in the file.
double read_sizes(Lines& lines, bool coordinate, double max_places, MarketEntries& matrix) {
  lines.next();
  lines.expect(coordinate ? 3 : 2, coordinate ? "the numbers of rows, columns and entries"
                                              : "the numbers of rows and columns");
  const double rows = lines.whole(0, 1, max_rows, "the number of rows");
  const double columns = lines.whole(1, 1, max_rows, "the number of columns");
  if (matrix.symmetry != Symmetry::general && rows != columns)
    lines.fail(fmt::format("the matrix is {} by {}, but must be square", rows, columns));
  if (rows * columns > max_places)
    lines.fail(fmt::format("the matrix is {} by {}, which is over the limit of {} entries", rows,
                           columns, max_places));
  matrix.size_line = lines.line();
  matrix.rows = static_cast<int>(rows);
  matrix.columns = static_cast<int>(columns);
  if (coordinate) return lines.whole(2, 0, max_listed, "the number of entries");
  if (matrix.symmetry == Symmetry::general) return rows * columns;
  return rows * (rows + (matrix.symmetry == Symmetry::skew ? -1 : 1)) / 2;
}

void count_digits(std::string_view number, MarketEntries& matrix) {
  number = number.substr(0, number.find_first_of("eEdD"));
  const bool has_fraction = number.find_first_of(".,") != std::string_view::npos;
  matrix.keeps_zeros = matrix.keeps_zeros || (has_fraction && number.ends_with('0'));
  const std::size_t first = number.find_first_of("123456789");
  const std::string_view digits = number.substr(
      first, (has_fraction ? number.size() : number.find_last_not_of('0') + 1) - first);
  matrix.digits = std::max(matrix.digits, static_cast<int>(std::ranges::count_if(digits, isdigit)));
}

void add_entry(MarketEntries::Entry entry, bool has_value, const Lines& lines,
               MarketEntries& matrix) {
  if (entry.row == entry.column && matrix.symmetry == Symmetry::skew)
    lines.fail("a skew-symmetric matrix has nothing on its diagonal");
  if (has_value) count_digits(lines.words().back(), matrix);
  matrix.entries.push_back(entry);
}

/// An array lists each column from here down.
int first_row(Symmetry symmetry, int column) {
  if (symmetry == Symmetry::general) return 0;
  return symmetry == Symmetry::skew ? column + 1 : column;
}

}  // namespace

MarketEntries read_market_entries(const std::filesystem::path& file, double max_places) {
  Lines lines(file);
  MarketEntries matrix;
  const bool coordinate = read_banner(lines, matrix);
  const double count = read_sizes(lines, coordinate, max_places, matrix);
  const bool has_values = !coordinate || !matrix.is_pattern;
  int column = 0;
  int row = first_row(matrix.symmetry, column);
  for (long read = 0; static_cast<double>(read) < count; ++read) {
    if (!lines.next())
      lines.fail(fmt::format("the file ends after {} of its {} entries", read, count));
    if (coordinate) {
      lines.expect(has_values ? 3 : 2,
                   has_values ? "a row, a column and a value" : "a row and a column");
      row = static_cast<int>(lines.whole(0, 1, matrix.rows, "the row")) - 1;
      column = static_cast<int>(lines.whole(1, 1, matrix.columns, "the column")) - 1;
    } else {
      lines.expect(1, "one value");
    }
    const double value = has_values ? lines.number(lines.words().size() - 1) : 1;
    if (value != 0) add_entry({row, column, value}, has_values, lines, matrix);
    if (!coordinate && ++row == matrix.rows) row = first_row(matrix.symmetry, ++column);
  }
  if (lines.next())
    lines.fail(fmt::format("the size line announces {} entries, and here is one more", count));
  return matrix;
}

}  // namespace viaduct
