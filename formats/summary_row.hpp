// Rows of totals or means, which would pass for one more axle, sample or bridge.
#pragma once

#include <string_view>

namespace viaduct {

/// Whether a row that starts with this cell may sum up the others, as with "Total" or "Mean".
bool is_summary_word(std::string_view cell);

/// An InputError at "file:line".
[[noreturn]] void refuse_summary_row(std::string_view place, std::string_view word);

}  // namespace viaduct
