// The rows of a model's tables, and their units.
#include "formats/fe/table_rows.hpp"

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>

#include "base/names.hpp"
#include "formats/number.hpp"

namespace viaduct::fe {
namespace {
namespace table_rows {

using Powers = std::array<int, 4>;
constexpr Powers of_length{0, 1}, of_mass{1}, of_inertia{1, 2};
constexpr std::size_t max_tables = 200;

bool has_length_or_mass(const Unit& unit) { return unit.powers[0] != 0 || unit.powers[1] != 0; }

/// With the spellings of analysis programs that other tables have no use for.
std::optional<Unit> program_unit(std::string text) {
  struct Spelling {
    const char *theirs, *ours;
    double factor = 1;
  };
  constexpr auto spellings = std::to_array<Spelling>({{"radians", "rad"},
                                                      {"mrad", "rad", 1e-3},
                                                      {"cycle/", "cyc/"},
                                                      {"lbf", "kip", 1e-3},
                                                      {"ksi", "kip/in2"},
                                                      {"psi", "kip/in2", 1e-3}});
  boost::to_lower(text);
  for (const auto& [theirs, ours, factor] : spellings) {
    if (!text.starts_with(theirs)) continue;
    auto unit = parse_unit(boost::replace_first_copy(text, theirs, ours));
    if (unit) unit->size *= factor;
    return unit;
  }
  return parse_unit(text);
}

}  // namespace table_rows
}  // namespace

std::optional<Id> whole_number(std::string_view cell) {
  if (cell.find_first_of("Ee") != std::string_view::npos) {
    const double real = parse_number(cell, '.').value_or(0.5);
    return std::abs(real) < 1e15 && real == std::round(real) ? std::optional<Id>(real)
                                                             : std::nullopt;
  }
  Id value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  const std::string_view rest = cell.substr(end - cell.data());
  // Three zeros could be a thousand.
  const bool has_zero_decimals = rest.size() != 4 && rest.find_first_of(".,") == 0 &&
                                 rest.find_first_not_of('0', 1) == std::string_view::npos;
  return error == std::errc() && (rest.empty() || has_zero_decimals) ? std::optional(value)
                                                                     : std::nullopt;
}

ModelTable::ModelTable(const FoundTable& found)
    : TableReader(found.file, {columns_of(found.kind), model_table_limits}),
      kind(found.kind),
      label(found.label) {}

void ModelTable::with_place(const std::function<void()>& work) const {
  try {
    work();
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(layout().page.name + ":")) throw;
    throw InputError("{}: {}", place(), error.what());
  }
}

// A row of units is left among the others if it has only dashes, or SAP2000's "Text".
void ModelTable::for_each_row(const std::function<void()>& read) {
  if (!next()) return;
  bool has_data = false;
  for (std::size_t i = 0; i < layout().known.size(); ++i)
    has_data = has_data || (layout().known[i] && !text(i).empty());
  if (has_data && text(0) != "Text") with_place(read);
  while (next()) with_place(read);
}

std::optional<std::size_t> ModelTable::any_column(
    std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (const auto found = column(key)) return found;
  }
  return std::nullopt;
}

double ModelTable::plain_number(std::size_t column) {
  const std::string_view cell = text(column);
  // Only a mark with three digits after it can be in doubt, and to settle that is slow.
  const bool may_be_in_doubt =
      cell.find(',') != std::string_view::npos || (cell.size() > 3 && cell[cell.size() - 4] == '.');
  if (const auto value = may_be_in_doubt ? std::nullopt : parse_number(cell, '.')) return *value;
  const double value = number(column);
  if (is_number(cell)) return value;
  throw InputError("{} is {}; write the number alone, and its unit in the heading",
                   quote(heading(column)), quote(cell));
}

Id ModelTable::node_number(std::size_t column) const {
  const std::string_view cell = text(column);
  const bool is_generated = cell.starts_with('~') && !cell.starts_with("~-");
  if (const auto number = whole_number(cell.substr(is_generated ? 1 : 0)))
    return is_generated ? -*number : *number;
  throw InputError("{} is {}, which is no node's number; give each node a whole number",
                   quote(heading(column)), quote(cell));
}

const Column& ModelTable::key_at(std::size_t column) const {
  return columns_of(kind)[layout().known[column].value_or(Heading()).column];
}

std::optional<Unit> ModelTable::unit_of(std::size_t column) const {
  const std::string written = layout().known[column].value_or(Heading()).unit;
  if (written.empty() || is_dash(written) || folded(written) == "unitless") return std::nullopt;
  if (const auto unit = table_rows::program_unit(written)) return unit;
  reject_column(column, fmt::format("has the unit {}, which is unknown; write it in {}",
                                    quote(written), key_at(column).unit()));
}

void ModelTable::reject_column(std::size_t column, std::string_view why) const {
  throw InputError("{}: {} {}", layout().place(layout().header_line), quote(heading(column)), why);
}

ModelTables::ModelTables(std::span<const std::filesystem::path> files, std::optional<Units> known) {
  const std::vector<FoundTable> found = find_tables(files);
  if (found.size() > table_rows::max_tables) {
    throw InputError("{}: the model has over {} tables; join those of one kind",
                     found.back().file.path.string(), table_rows::max_tables);
  }
  if (known) std::tie(metres_, newtons_) = std::pair(known->metres, known->newtons);
  for (const FoundTable& own : found) all.emplace_back(own);
  // The modes come last, since a modal mass has the least say in the unit of force.
  for (const bool of_modes : {false, true}) {
    for (const ModelTable& table : all) {
      if ((table.kind == TableKind::modes) != of_modes) continue;
      for (std::size_t column = 0; column < table.layout().known.size(); ++column) {
        if (!table.layout().known[column] || table.key_at(column).unit().empty()) continue;
        if (const auto unit = table.unit_of(column)) adopt(table, column, *unit);
      }
    }
  }
}

void ModelTables::adopt(const ModelTable& table, std::size_t column, const Unit& unit) {
  using namespace table_rows;
  if (!has_length_or_mass(unit)) return;
  const bool is_first = stating_.empty();
  if (is_first)
    stating_ = fmt::format("{} of {}", quote(table.heading(column)), table.layout().page.name);
  if (table.kind == TableKind::nodes && unit.powers == of_length && is_first) {
    if (std::abs(metres_.value_or(unit.size) / unit.size - 1) > 1e-6)
      table.reject_column(column, "is not in the model's unit of length; correct one of them");
    metres_ = unit.size;
  }
  // The unit of force in which this column needs no factor.
  if (!newtons_ && metres_ && unit.powers[0] == 1)
    newtons_ = unit.size / std::pow(*metres_, unit.powers[1] - 1);
}

std::optional<Units> ModelTables::units() const {
  return metres_ && newtons_ ? std::optional(Units{*metres_, *newtons_}) : std::nullopt;
}

double ModelTables::factor(const ModelTable& table, std::size_t column) const {
  using namespace table_rows;
  const Column& key = table.key_at(column);
  const Unit wanted = parse_unit(key.unit()).value_or(Unit());
  const std::optional<Unit> given = table.unit_of(column);
  if (!given && (stating_.empty() || !has_length_or_mass(wanted))) return 1;
  if (!given) {
    table.reject_column(
        column, fmt::format("has no unit, but {} has one; give each column its unit, as in \"{} "
                            "[{}]\", or give none",
                            stating_, key.stem(), key.unit()));
  }
  // Where a shape counts as a length, φᵀMφ is a mass times a length squared.
  if (given->powers != wanted.powers && (wanted.powers != of_mass || given->powers != of_inertia)) {
    table.reject_column(column, fmt::format("has a unit that measures something else; write it in "
                                            "{} or a multiple of that, or remove the column",
                                            key.unit()));
  }
  if (!has_length_or_mass(wanted)) return given->size / wanted.size;
  if (!metres_) {
    table.reject_column(
        column, "has a unit, but the nodes' coordinates have none; give each column its unit");
  }
  const int masses = given->powers[0];
  return given->size / std::pow(newtons_.value_or(1), masses) /
         std::pow(*metres_, given->powers[1] - masses);
}

}  // namespace viaduct::fe
