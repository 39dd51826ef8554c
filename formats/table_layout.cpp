// Finding a table's header, its separator and its sheet.
#include "formats/table_layout.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <set>

#include <fmt/format.h>
#include "base/names.hpp"
#include "formats/number.hpp"

namespace viaduct {
namespace {

constexpr std::size_t max_rows_above_header = 100, max_names_shown = 16;

std::vector<Row> first_rows(const TablePage& page, char separator) {
  std::vector<Row> rows;
  const RowStream next = page.rows(separator);
  for (std::optional<Row> row; rows.size() < max_rows_above_header + 4 && (row = next());)
    rows.push_back(std::move(*row));
  return rows;
}

/// Blanks also part a name from its unit, and a header from the mark that hides it from a program.
std::vector<std::string> headings_in(const Row& row, char separator) {
  if (separator != ' ') return row.cells;
  std::vector<std::string> headings;
  for (const std::string& word : std::span(row.cells).subspan(has_comment_mark(row) ? 1 : 0)) {
    if (!headings.empty() && split_brackets(word).first.empty()) {
      headings.back() += " " + word;
    } else {
      headings.push_back(word);
    }
  }
  return headings;
}

std::size_t count_known(std::span<const std::string> headings, const HeadingIndex& index) {
  std::set<std::size_t> columns;
  for (const std::string& heading : headings) {
    const auto found = is_number(heading) ? std::nullopt : index.find(heading);
    if (found) columns.insert(found->column);
  }
  return columns.size();
}

// A title may mention the columns, so blanks count as separators only if nothing else does.
std::optional<TableLayout> with_own_header(const TablePage& page, const HeadingIndex& index) {
  std::optional<TableLayout> layout;
  std::size_t best = 0;
  for (const char separator : page.separators()) {
    if (separator == ' ' && layout && layout->header.size() > 1) break;
    for (const Row& row : first_rows(page, separator)) {
      std::vector<std::string> headings = headings_in(row, separator);
      const std::size_t score = count_known(headings, index);
      if (score <= best) continue;
      best = score;
      layout = {page, separator, row.line, row.line + 1, std::move(headings)};
    }
  }
  // A lone column has no separator, so its commas are its numbers' own.
  if (layout && layout->header.size() == 1) layout->separator = ';';
  return layout;
}

/// The data start at the first row with a number. The usual headings do not replace a row of words
/// that could be the file's own.
std::optional<TableLayout> with_headings(const TablePage& page,
                                         const std::vector<std::string>& headings, bool are_given) {
  std::optional<TableLayout> layout;
  std::ptrdiff_t best = 0;
  for (const char separator : headings.size() == 1 ? ";" : page.separators()) {
    std::vector<Row> rows = first_rows(page, separator);
    std::erase_if(rows, has_comment_mark);
    const auto fits = [&](const Row& row) { return row.cells.size() == headings.size(); };
    const auto is_data = [&](const Row& row) {
      return row.cells.size() <= headings.size() && std::ranges::any_of(row.cells, is_number);
    };
    const auto first = std::ranges::find_if(rows, is_data);
    const auto score =
        std::count_if(first, rows.end(), [&](const Row& row) { return fits(row) && is_data(row); });
    if (score <= best || (!are_given && std::any_of(rows.begin(), first, fits))) continue;
    best = score;
    layout = {page, separator, first->line, first->line, headings, {}, false};
  }
  return layout;
}

std::string_view unit_in_cell(std::string_view cell) {
  const auto [before, inside] = split_brackets(cell);
  return before.empty() ? inside : cell;
}

bool is_row_of_units(const Row& row, const TableLayout& layout, const HeadingIndex& index) {
  bool has_unit = false;
  for (std::size_t i = 0; i < std::min(row.cells.size(), layout.known.size()); ++i) {
    const std::string_view cell = row.cells[i];
    if (!layout.known[i] || index.columns()[layout.known[i]->column].holds == Column::Holds::text)
      continue;
    if (is_number(cell)) return false;
    const std::string_view unit = unit_in_cell(cell);
    has_unit = has_unit || unit != cell || (!is_dash(unit) && parse_unit(unit));
  }
  return has_unit;
}

/// A heading that is merged downwards stands in that row too.
void take_units(const Row& row, TableLayout& layout) {
  layout.first_line = row.line + 1;
  for (std::size_t i = 0; i < std::min(row.cells.size(), layout.known.size()); ++i) {
    const std::string_view unit = unit_in_cell(row.cells[i]);
    layout.row_of_units.emplace_back(unit);
    if (!layout.known[i] || unit.empty() || row.cells[i] == layout.header[i]) continue;
    std::string& stated = layout.known[i]->unit;
    const auto above = parse_unit(stated);
    if (above && is_dash(unit)) continue;
    const auto below = parse_unit(unit);
    if (above && (!below || std::abs(conversion(*above, *below).value_or(0) - 1) > 1e-9)) {
      throw InputError("{}: the unit {} is not that of its heading, {}; correct one of them",
                       layout.place(row.line), quote(unit), quote(layout.header[i]));
    }
    stated = unit;
  }
}

void refuse_earlier_table(std::span<const Row> above, const TableLayout& layout,
                          const HeadingIndex& index) {
  for (std::size_t i = 1; i < above.size(); ++i) {
    if (std::ranges::count_if(above[i].cells, is_number) < 2 || has_comment_mark(above[i - 1]) ||
        count_known(above[i - 1].cells, index) < 2)
      continue;
    throw InputError("{}: this is a second header, after that of line {}; join the two tables",
                     layout.place(layout.header_line), above[i - 1].line);
  }
}

/// As in "Loads in kips". Short words are too often something else, as "in" and "t" are.
std::vector<std::string> units_named_in(std::span<const Row> titles) {
  constexpr std::array<std::string_view, 9> units{"mm",  "cm",   "ft", "feet", "inch",
                                                  "kip", "kips", "lb", "lbs"};
  std::vector<std::string> named;
  for (const Row& row : titles) {
    std::vector<std::string> words;
    boost::split(words, boost::join(row.cells, " "), !boost::is_alnum());
    std::ranges::copy_if(words, std::back_inserter(named), [&](const std::string& word) {
      return find_name(word, units).has_value();
    });
  }
  return named;
}

void read_beside_header(TableLayout& layout, const HeadingIndex& index) {
  std::vector<Row> rows = first_rows(layout.page, layout.separator);
  std::erase_if(rows, is_ruled);
  const auto header = std::ranges::lower_bound(rows, layout.header_line, {}, &Row::line);
  refuse_earlier_table({rows.begin(), header}, layout, index);
  layout.title_units = units_named_in({rows.begin(), header});
  auto next = std::ranges::upper_bound(rows, layout.header_line, {}, &Row::line);
  if (next != rows.end() && is_row_of_units(*next, layout, index)) take_units(*next++, layout);
  // Between commas, the extra cell could come of a decimal comma.
  layout.is_numbered = next != rows.end() && layout.separator != ',' && !layout.page.sheet &&
                       next->cells.size() == layout.header.size() + 1 && next->cells[0] == "1" &&
                       is_number(next->cells.back());
}

/// Of two headings for one column, the key itself comes first, then one with a unit, and then the
/// better name of two that have none.
void settle_rivals(TableLayout& layout, const HeadingIndex& index) {
  std::unordered_map<std::size_t, std::size_t> chosen;  // in the file, for each known column
  const auto order = [&](std::size_t i) {
    const auto& [column, rank, unit] = *layout.known[i];
    return std::tuple(rank > 0 || folded(layout.header[i]) != folded(index.columns()[column].key),
                      unit.empty(), unit.empty() ? rank : 0);
  };
  for (std::size_t own = 0; own < layout.known.size(); ++own) {
    if (!layout.known[own]) continue;
    const auto [rival, is_first] = chosen.try_emplace(layout.known[own]->column, own);
    if (is_first) continue;
    if (order(own) == order(rival->second)) {
      throw InputError(
          "{}: the column {} appears twice, as {} and as {}; remove one, or give the right one "
          "that name",
          layout.place(layout.header_line), index.columns()[rival->first].key,
          quote(layout.header[rival->second]), quote(layout.header[own]));
    }
    layout.known[order(own) < order(rival->second) ? std::exchange(rival->second, own) : own]
        .reset();
  }
}

std::optional<TableLayout> layout_of(const TablePage& page, const TableFile& file,
                                     const TableSchema& schema, const HeadingIndex& index) {
  std::optional<TableLayout> layout = file.headings.empty()
                                          ? with_own_header(page, index)
                                          : with_headings(page, file.headings, true);
  if (!layout && file.headings.empty() && !schema.usual_headings.empty())
    layout = with_headings(page, schema.usual_headings, false);
  if (!layout) return layout;
  for (const std::string& heading : layout->header) layout->known.push_back(index.find(heading));
  return layout;
}

bool is_telling(const TableLayout& layout, const HeadingIndex& index) {
  return std::ranges::any_of(layout.known, [&](const std::optional<Heading>& heading) {
    return heading && index.columns()[heading->column].is_telling;
  });
}

/// The one with a telling column, or failing that with the most that are known.
TableLayout choose_sheet(std::vector<TableLayout> layouts, const TableFile& file,
                         const TableSchema& schema, const HeadingIndex& index) {
  const auto width = [&](const TableLayout& layout) { return count_known(layout.header, index); };
  const std::size_t most = width(*std::ranges::max_element(layouts, {}, width));
  const auto tells = [&](const TableLayout& layout) {
    return layout.has_own_header && is_telling(layout, index) &&
           width(layout) >= std::min<std::size_t>(most, schema.takes_first_sheet ? 4 : 2);
  };
  const bool any_tells = std::ranges::any_of(layouts, tells);
  std::erase_if(layouts, [&](const TableLayout& layout) {
    return any_tells ? !tells(layout) : width(layout) < most;
  });
  TableLayout& first = layouts.front();
  for (const TableLayout& other : std::span(layouts).subspan(1)) {
    if (!schema.takes_first_sheet) refuse_sheets(file, first.page, other.page);
    first.other_sheets.push_back(*other.page.sheet);
  }
  return std::move(first);
}

}  // namespace

std::string TableLayout::place(long line) const { return fmt::format("{}:{}", page.name, line); }

bool has_comment_mark(const Row& row) {
  const std::string_view word =
      std::string_view(row.cells.front()).substr(0, row.cells.front().find(' '));
  return word == "#" || word == "%";
}

bool is_ruled(const Row& row) {
  return std::ranges::all_of(row.cells, [](const std::string& cell) {
    return cell.empty() ||
           (cell.size() > 2 && cell.find_first_not_of("-=:+|`") == std::string::npos);
  });
}

TableLayout find_layout(const TableFile& file, const TableSchema& schema,
                        const HeadingIndex& index) {
  std::vector<TableLayout> layouts;
  for (const TablePage& page : pages_of(file, schema.limits)) {
    if (auto layout = layout_of(page, file, schema, index)) layouts.push_back(std::move(*layout));
  }
  if (layouts.empty() && !file.headings.empty()) {
    throw InputError(
        "{}:1: no row has numbers in the {} columns that the case gives; give one for each cell",
        file.path.string(), file.headings.size());
  }
  if (layouts.empty()) {
    std::vector<std::string_view> keys;
    for (const Column& column : index.columns()) {
      if (keys.size() < max_names_shown) keys.emplace_back(column.key);
    }
    throw InputError("{}:1: no header row found; add one, or give columns in the case, from: {}",
                     file.path.string(), fmt::join(keys, ", "));
  }
  TableLayout layout = choose_sheet(std::move(layouts), file, schema, index);
  if (layout.has_own_header) read_beside_header(layout, index);
  settle_rivals(layout, index);
  return layout;
}

}  // namespace viaduct
