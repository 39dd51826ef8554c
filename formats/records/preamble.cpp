// The rows above a logger's readings.
#include "formats/records/preamble.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <set>

#include "base/names.hpp"
#include "formats/headings.hpp"
#include "formats/number.hpp"
#include "formats/records/channel_names.hpp"
#include "formats/records/clock.hpp"

namespace viaduct::logger {
namespace {

using Cells = std::vector<std::string>;

/// Without a mark that hides the row from programs. Blanks also part a name from its unit.
Cells cells_of(const Row& row, char separator) {
  Cells cells;
  for (const std::string& cell : row.cells) {
    if (separator == ' ' && !cells.empty() && split_brackets(cell).first.empty() &&
        !split_brackets(cells.back()).first.empty()) {
      cells.back() += " " + cell;
    } else {
      cells.push_back(cell);
    }
  }
  std::string& first = cells.front();
  if (first.find_first_of("#%") != 0 || (first.size() == 1 && separator != ' ')) return cells;
  first.erase(0, first.find_first_not_of("#% "));
  if (first.empty() && separator == ' ') cells.erase(cells.begin());
  return cells;
}

std::string_view without_brackets(std::string_view cell) {
  const auto [before, inside] = split_brackets(cell);
  return before.empty() ? inside : cell;
}

bool is_row_of_units(const Cells& cells) {
  const auto is_unit = [](const std::string& cell) {
    return without_brackets(cell) == "-" || is_logged_unit(without_brackets(cell));
  };
  const auto is_of_acceleration = [](const std::string& cell) {
    return acceleration_unit(without_brackets(cell)).has_value();
  };
  return std::ranges::any_of(cells, is_of_acceleration) ||
         3 * std::ranges::count_if(cells, is_unit) >= 2 * std::ssize(cells);
}

/// 2 if it names the time, 1 if it could be a header, and otherwise 0.
int rank_as_header(const Cells& cells, std::size_t width) {
  const auto is_clock = [](const std::string& cell) { return parse_clock(cell).has_value(); };
  if (cells.empty() || cells.size() + 1 < width || is_row_of_units(cells) ||
      std::ranges::any_of(cells, is_clock) || cells[0].ends_with(':'))
    return 0;
  const bool has_number = std::ranges::any_of(cells, is_number);
  if (std::ranges::any_of(channels_headed(cells), names_time) && (!has_number || width > 2))
    return 2;
  const bool is_distinct = std::set(cells.begin(), cells.end()).size() == cells.size();
  return is_distinct && !has_number && cells.size() >= width ? 1 : 0;
}

void take_units(const Cells& units, std::vector<Channel>& columns) {
  for (std::size_t i = 0; i < std::min(units.size(), columns.size()); ++i) {
    const std::string_view unit = without_brackets(units[i]);
    if (unit.empty() || unit == "-" || folded(unit).starts_with("unit")) continue;
    // Two units that differ make one that is not known, so neither is believed.
    std::string& stated = columns[i].unit;
    const bool agrees = stated.empty() || (acceleration_unit(stated) == acceleration_unit(unit) &&
                                           time_unit(stated) == time_unit(unit));
    stated = agrees ? std::string(unit) : fmt::format("{} or {}", stated, unit);
  }
}

/// As in "Sample rate: 200 Hz", "fs = 1 kHz" or "Rate [Hz];200".
std::optional<double> rate_in(std::string_view line) {
  const std::size_t start = line.find_first_of("0123456789");
  if (start == std::string_view::npos || !names_rate(line.substr(0, start))) return std::nullopt;
  const std::size_t end = std::min(line.find_first_not_of("0123456789.,", start), line.size());
  const std::string_view number = line.substr(start, end - start);
  const std::string unit = folded(line.substr(end));
  const auto with_point = parse_number(number, '.');
  const auto with_comma = parse_number(number, ',');
  if (with_point && with_comma && *with_point != *with_comma) return std::nullopt;
  const auto rate = with_point ? with_point : with_comma;
  if (rate && unit == "khz") return 1000 * *rate;
  return unit.empty() || unit == "hz" || unit == "sps" || unit == "ss" ? rate : std::nullopt;
}

/// As in "Unit: g" or "Accelerations in mg".
std::string unit_in(std::string_view line) {
  const std::string_view last = without_brackets(line.substr(line.find_last_of(" :=") + 1));
  const std::string label = folded(line.substr(0, line.find_last_of(" :=") + 1));
  const bool is_label = label.ends_with("unit") || label.ends_with("units") ||
                        label.ends_with("einheit") || label.ends_with("in");
  return is_label && acceleration_unit(last) ? std::string(last) : "";
}

}  // namespace

// The header is the best row, and of equals the lowest.
Preamble read_preamble(std::span<const Row> rows, std::size_t width, char separator) {
  Preamble preamble;
  Cells units;
  int best = 1;
  for (const Row& row : rows) {
    const Cells cells = cells_of(row, separator);
    const std::string line = boost::trim_copy(boost::join(cells, " "));
    const auto rate = rate_in(line);
    const std::string unit = unit_in(line);
    if (rate) {
      preamble.rate_hz = rate;
    } else if (!unit.empty() && cells.size() < std::max<std::size_t>(width, 3)) {
      preamble.unit = unit;
    } else if (const int rank = rank_as_header(cells, width); rank >= best) {
      best = rank;
      preamble.header_line = row.line;
      preamble.columns = channels_headed(cells);
    } else if (!cells.empty() && is_row_of_units(cells) &&
               (preamble.header_line || cells.size() == width)) {
      units = cells;
    }
  }
  if (!units.empty() && preamble.columns.empty()) preamble.columns.resize(width);
  take_units(units, preamble.columns);
  return preamble;
}

}  // namespace viaduct::logger
