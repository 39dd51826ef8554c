// The words that start a row of totals or means.
#include "formats/summary_row.hpp"

#include <algorithm>
#include <array>

#include "base/names.hpp"

namespace viaduct {

bool is_summary_word(std::string_view cell) {
  constexpr std::array<std::string_view, 14> words{
      "total", "totals", "subtotal", "grandtotal",        "sum",     "summe",  "gesamt", "average",
      "mean",  "median", "stddev",   "standarddeviation", "minimum", "maximum"};
  return cell.find_first_of("0123456789") != 0 && std::ranges::count(words, folded(cell)) > 0;
}

void refuse_summary_row(std::string_view place, std::string_view word) {
  throw InputError("{}: the row {} seems to sum up the others; remove it, or give it another name",
                   place, quote(word));
}

}  // namespace viaduct
