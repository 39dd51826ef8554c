// From the cells of a table's rows to readings and time stamps.
#include "formats/records/row_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/names.hpp"
#include "formats/number.hpp"
#include "formats/records/clock.hpp"

namespace viaduct::logger {
namespace {

std::string_view cell_in(std::span<const std::string_view> cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view();
}

/// Like `parse_number`, but as quick for a plus sign or a decimal comma as for a plain number.
std::optional<double> number_in(std::string_view cell, char mark) {
  std::string_view plain = cell.substr(cell.starts_with('+') ? 1 : 0);
  std::array<char, 32> copy;
  if (mark == ',' && plain.size() <= copy.size()) {
    const auto exchanged = [](char sign) { return sign == ',' ? '.' : sign == '.' ? ',' : sign; };
    plain = {copy.data(), std::ranges::transform(plain, copy.data(), exchanged).out};
  }
  double value = 0;
  const auto [stop, error] = std::from_chars(plain.begin(), plain.end(), value);
  if (error == std::errc() && stop == plain.end()) return value;
  return cell.empty() ? std::nullopt : parse_number(cell, mark);
}

}  // namespace

// Without stamps, a row of empty cells still takes its time.
bool RowParser::is_remark(std::span<const std::string_view> cells) const {
  const std::string_view first = cell_in(cells, 0);
  const std::size_t digit = first.starts_with('-') ? 1 : 0;
  if (first.size() > digit && first[digit] >= '0' && first[digit] <= '9') return false;
  if (std::ranges::all_of(cells, is_missing)) return layout_->stamps.has_value();
  if (first.find_first_of("#%") == 0 && !is_missing(first)) return true;
  return std::ranges::none_of(cells, is_number);
}

double RowParser::stamp_in(std::span<const std::string_view> cells, long line) const {
  const std::string_view cell = cell_in(cells, layout_->stamps->index);
  if (layout_->file.stamps.kind != Stamps::Kind::clock) {
    const auto value = number_in(cell, layout_->stamps->decimal_mark);
    if (value && std::abs(*value) < 1e20) return *value;
  } else if (auto time = parse_clock(cell)) {
    const auto date = layout_->date ? parse_clock(cell_in(cells, *layout_->date)) : std::nullopt;
    if (date) time->day = date->day;
    return time->total();
  }
  throw InputError("{}:{}: {} is {}, which is no time; correct it, or remove the row",
                   layout_->file.name, line, quote(layout_->file.stamps.heading), quote(cell));
}

void RowParser::add(std::span<const std::string_view> cells, long line) {
  if (is_remark(cells)) return;
  while (cells.size() > layout_->width && cells.back().empty())
    cells = cells.first(cells.size() - 1);
  if (cells.size() > layout_->width ||
      (layout_->separator == ' ' && cells.size() < layout_->width)) {
    throw InputError(
        "{}:{}: this row has {} cells, and the table has {} columns; correct or remove it",
        layout_->file.name, line, cells.size(), layout_->width);
  }
  if (layout_->stamps) stamps_.push_back(stamp_in(cells, line));
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    const auto [column, mark] = layout_->channels[i];
    const std::string_view cell = cell_in(cells, column);
    const auto value = number_in(cell, mark);
    if (!value && !is_missing(cell)) {
      throw InputError(
          "{}:{}: {} is {}, which is not a plain number; correct it, or leave the cell empty",
          layout_->file.name, line, quote(layout_->file.channels[i].heading), quote(cell));
    }
    channels_[i].push_back(as_reading(value.value_or(NAN)));
  }
  lines_.push_back(line);
}

void RowParser::move_to(LoggedFile& file) {
  check_size(file.name, file.rows() + lines_.size(), channels_.size());
  for (std::size_t row = file.rows(); const long line : lines_) {
    if (file.lines.empty() ||
        std::cmp_not_equal(line - file.lines.back().line, row - file.lines.back().row))
      file.lines.push_back({row, line});
    ++row;
  }
  const auto append = [](auto& from, auto& to) {
    to.insert(to.end(), from.begin(), from.end());
    from.clear();
  };
  for (std::size_t i = 0; i < channels_.size(); ++i) append(channels_[i], file.channels[i].values);
  append(stamps_, file.stamps.values);
  lines_.clear();
}

}  // namespace viaduct::logger
