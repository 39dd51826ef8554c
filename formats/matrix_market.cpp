// Sparse symmetric matrices, and dense ones of any kind, from Matrix Market files.
#include "formats/matrix_market.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "formats/market_entries.hpp"
#include "formats/matrix_file.hpp"

namespace viaduct {
namespace {

constexpr double largest_order = 2e6;

/// A place in the lower triangle, with the values that were given there and in its mirror image.
struct Entry {
  int row, column;
  double below, above;
};

void add_up_repeats(std::vector<Entry>& entries) {
  const auto place = [](const Entry& entry) { return std::pair(entry.column, entry.row); };
  std::ranges::stable_sort(entries, {}, place);
  std::size_t kept = 0;
  for (const Entry entry : entries) {
    if (kept > 0 && place(entries[kept - 1]) == place(entry)) {
      entries[kept - 1].below += entry.below;
      entries[kept - 1].above += entry.above;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
}

/// A difference is measured against the diagonal, and may be what printing six digits leaves.
void check_symmetry(const std::filesystem::path& file, const std::vector<Entry>& entries, int order,
                    bool one_triangle) {
  std::vector<double> diagonal(order);
  for (const Entry& entry : entries) {
    if (entry.row == entry.column) diagonal[entry.row] = entry.below;
  }
  for (const auto [row, column, below, above] : entries) {
    const double size =
        std::max(std::abs(below), std::sqrt(std::abs(diagonal[row] * diagonal[column])));
    if (row == column || std::abs(below - above) <= 1e-5 * size) continue;
    throw InputError(
        "{}: the matrix is not symmetric: entry ({}, {}) is {:g}, and its mirror image is {:g}; {}",
        file.string(), row + 1, column + 1, below, above,
        one_triangle ? "if the file holds one triangle, end its first line with symmetric"
                     : "export it with no gyroscopic or follower terms");
  }
}

/// Some programs hold an unknown by emptying its row alone. Its column then has no effect either.
void empty_held_columns(MarketEntries& given) {
  std::vector<bool> is_coupled(given.rows);
  bool is_below = false;
  bool is_above = false;
  for (const auto [row, column, value] : given.entries) {
    if (row != column) is_coupled[row] = true;
    is_below = is_below || row > column;
    is_above = is_above || row < column;
  }
  if (!is_below || !is_above) return;
  std::erase_if(given.entries, [&](const auto& entry) {
    return entry.row != entry.column && !is_coupled[entry.column];
  });
}

int shortest_digits(double value) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  return static_cast<int>(std::count_if(text.begin(), std::find(text.begin(), end, 'e'), isdigit));
}

/// Rounding leaves most values with all their digits, while exact ones such as 1.2e11 have few.
/// Single precision shows in values that are long, and yet floats.
void find_digits(const MarketEntries& given, PrintedMatrix& printed) {
  constexpr std::size_t max_sampled = 20'000;
  constexpr int of_a_float = 8, of_a_double = 15;
  std::set<double> sizes;
  for (std::size_t i = 0; i < given.entries.size(); i += 1 + given.entries.size() / max_sampled)
    sizes.insert(std::abs(given.entries[i].value));
  sizes.erase(1);  // of the supports
  if (sizes.empty()) return;
  std::vector<int> digits(sizes.size());
  std::ranges::transform(sizes, digits.begin(), shortest_digits);
  std::ranges::sort(digits);
  const int usual = digits[digits.size() / 2];
  const auto is_float = [](double size) { return size < 1e38 && size == static_cast<float>(size); };
  if (usual > of_a_float + 1 && std::ranges::all_of(sizes, is_float)) {
    printed.digits = of_a_float;
  } else if (given.digits > (given.keeps_zeros ? 2 : 3) &&
             usual >= given.digits - (given.keeps_zeros ? 1 : 0)) {
    printed.digits = std::min(given.digits, printed.digits);
  } else if (usual > 2 && usual < of_a_double) {
    printed.digits = usual;
    printed.is_padded = true;
  }
}

}  // namespace

PrintedMatrix read_symmetric_matrix(const std::filesystem::path& file) {
  MarketEntries given = read_market_entries(file, largest_order * largest_order);
  if (given.rows != given.columns)
    throw InputError("{}:{}: the matrix is {} by {}, but must be square", file.string(),
                     given.size_line, given.rows, given.columns);
  if (given.is_pattern || given.symmetry == MarketEntries::Symmetry::skew)
    throw InputError("{}:1: the matrix must be real or integer, and symmetric or general",
                     file.string());
  if (given.symmetry == MarketEntries::Symmetry::general) empty_held_columns(given);
  SparseMatrix matrix;
  matrix.order = given.rows;
  std::vector<Entry> entries;
  entries.reserve(given.entries.size());
  for (const auto [row, column, value] : given.entries)
    entries.push_back(row >= column ? Entry{row, column, value, 0} : Entry{column, row, 0, value});
  add_up_repeats(entries);

  const auto in_triangle = [&](double Entry::*side) {
    return std::ranges::any_of(entries,
                               [=](const Entry& e) { return e.row != e.column && e.*side != 0; });
  };
  const bool one_triangle = !in_triangle(&Entry::below) || !in_triangle(&Entry::above);
  const bool mirrored = given.symmetry == MarketEntries::Symmetry::symmetric && one_triangle;
  if (!mirrored) check_symmetry(file, entries, matrix.order, one_triangle);
  for (const auto [row, column, below, above] : entries) {
    matrix.add(row, column, mirrored || row == column ? below + above : (below + above) / 2);
  }
  PrintedMatrix printed{std::move(matrix)};
  find_digits(given, printed);
  return printed;
}

// Some programs write both triangles under a symmetric banner. They must then agree.
WholeMatrix read_matrix_market(const std::filesystem::path& file) {
  const MarketEntries given = read_market_entries(file, max_text_entries);
  const std::int64_t rows = given.rows;
  WholeMatrix matrix{{{rows, given.columns}}, std::vector<double>(rows * given.columns)};
  const auto at = [&](int row, int column) -> double& {
    return matrix.entries[row + column * rows];
  };
  for (const auto [row, column, value] : given.entries)
    at(row, column) = given.is_pattern ? 1 : at(row, column) + value;
  if (given.symmetry == MarketEntries::Symmetry::general) return matrix;
  const double sign = given.symmetry == MarketEntries::Symmetry::skew ? -1 : 1;
  for (const auto [row, column, value] : given.entries) {
    double& mirror = at(column, row);
    if (mirror != 0 && mirror != sign * at(row, column)) {
      throw InputError(
          "{}: entry ({}, {}) is {:g}, and its mirror image is {:g}; give one triangle, or end the "
          "first line with general",
          file.string(), row + 1, column + 1, at(row, column), mirror);
    }
    mirror = sign * at(row, column);
  }
  return matrix;
}

}  // namespace viaduct
