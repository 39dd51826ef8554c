// Which column a heading names.
#include "formats/headings.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "base/names.hpp"

namespace viaduct {
namespace {

constexpr std::size_t longest_heading = 200;

/// Where a key's unit starts and ends, with the underscore before it. An item's number may follow.
std::pair<std::size_t, std::size_t> unit_in(std::string_view key) {
  const std::size_t last = key.find_last_not_of("0123456789");
  const std::size_t end = last < key.size() && key[last] == '_' ? last : key.size();
  for (std::size_t at = key.find('_'); at < end; at = key.find('_', at + 1)) {
    if (parse_unit(key.substr(at, end - at))) return {at, end};
  }
  return {end, end};
}

}  // namespace

std::string Column::stem() const {
  const auto [start, end] = unit_in(key);
  return key.substr(0, start) + key.substr(end);
}

std::string Column::unit() const {
  const auto [start, end] = unit_in(key);
  return start == end ? "" : key.substr(start + 1, end - start - 1);
}

std::pair<std::string_view, std::string_view> split_brackets(std::string_view heading) {
  const std::size_t kind =
      heading.empty() ? std::string_view::npos : std::string_view(")]}").find(heading.back());
  const std::size_t start = kind == std::string_view::npos ? kind : heading.rfind("([{"[kind]);
  if (start == std::string_view::npos) return {heading, {}};
  return {heading.substr(0, start), heading.substr(start + 1, heading.size() - start - 2)};
}

HeadingIndex::HeadingIndex(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (std::size_t i = 0; const Column& column : columns_)
    by_name_.try_emplace(folded(column.key), Heading{i++, 0, column.unit()});
  for (std::size_t i = 0; const Column& column : columns_) {
    if (column.holds == Column::Holds::quantity)
      by_name_.try_emplace(folded(column.stem()), Heading{i, 0, {}});
    for (std::size_t rank = 1; const std::string& name : column.names)
      by_name_.try_emplace(folded(name), Heading{i, rank++, {}});
    ++i;
  }
}

// A name may have its symbol after it, as in "Span L".
std::optional<Heading> HeadingIndex::find_name(std::string_view name) const {
  if (const auto found = by_name_.find(folded(name)); found != by_name_.end()) return found->second;
  const std::size_t blank = name.rfind(' ', name.find_last_not_of(' '));
  if (blank == std::string_view::npos) return std::nullopt;
  const auto words = by_name_.find(folded(name.substr(0, blank)));
  const auto symbol = by_name_.find(folded(name.substr(blank)));
  if (words == by_name_.end() || symbol == by_name_.end() ||
      words->second.column != symbol->second.column)
    return std::nullopt;
  return words->second;
}

std::optional<Heading> HeadingIndex::find(std::string_view heading) const {
  if (heading.size() > longest_heading) return std::nullopt;
  const auto whole = by_name_.find(folded(heading));
  if (whole != by_name_.end() && !whole->second.unit.empty()) return whole->second;
  if (const auto [name, unit] = split_brackets(heading); !unit.empty()) {
    if (auto found = find_name(name)) return Heading{found->column, found->rank, std::string(unit)};
  }
  // With no brackets, only a unit that fits tells "Load kN" from "Load class".
  for (std::size_t at = 0; (at = heading.find_first_of(" _,/%", at + 1)) != std::string::npos;) {
    std::string_view rest =
        heading.substr(std::min(heading.find_first_not_of(" _,/", at), heading.size()));
    if (boost::istarts_with(rest, "in ")) rest.remove_prefix(3);
    const auto found = find_name(heading.substr(0, at));
    const auto unit = found ? parse_unit(rest) : std::nullopt;
    if (unit && conversion(*unit, parse_unit(columns_[found->column].unit()).value_or(Unit())))
      return Heading{found->column, found->rank, std::string(rest)};
  }
  return find_name(heading);
}

const Column* HeadingIndex::nearest(std::string_view heading) const {
  constexpr std::size_t shortest = 6;  // a short word is one letter away from too many others
  const Column* best = nullptr;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string_view part : {heading, split_brackets(heading).first}) {
    const std::string typed = folded(part.substr(0, longest_heading));
    for (const auto& [name, known] : by_name_) {
      const Column* column = &columns_[known.column];
      if (column->holds != Column::Holds::quantity ||
          std::max(typed.size(), name.size()) < shortest)
        continue;
      const std::size_t distance = edit_distance(typed, name);
      if (distance > std::max<std::size_t>(1, typed.size() / 5)) continue;
      if (distance < least || (distance == least && column < best))
        std::tie(best, least) = std::pair(column, distance);
    }
  }
  return best;
}

}  // namespace viaduct
