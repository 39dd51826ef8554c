// Converting a table's columns to the units of a model.
#include "apps/network/column_units.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "base/names.hpp"
#include "formats/headings.hpp"

namespace viaduct::network {
namespace {

/// "m" of "Span [m]", "Span in m" or "span_m".
std::string unit_in_name(const std::string& name) {
  if (const std::string_view unit = split_brackets(name).second; !unit.empty())
    return std::string(unit);
  return Column{boost::replace_all_copy(boost::replace_all_copy(name, " ", "_"), "_in_", "_")}
      .unit();
}

std::optional<double> factor_between(std::string_view from, std::string_view to) {
  const auto given = parse_unit(from);
  const auto wanted = parse_unit(to);
  return given && wanted ? conversion(*given, *wanted) : std::nullopt;
}

/// As "Price [EUR]" does for "price_eur".
bool repeats_end_of(std::string_view name, std::string_view unit) {
  const std::string_view bracketed = split_brackets(name).second;
  const std::string_view end =
      bracketed.empty() ? name.substr(name.find_last_of(" _") + 1) : bracketed;
  return end == unit || (!folded(unit).empty() && folded(end) == folded(unit));
}

}  // namespace

std::string unit_for_training(const TextTable& table, std::size_t column) {
  const std::string named = unit_in_name(table.headings()[column]);
  const std::string& stated = table.unit(column);
  if (std::abs(factor_between(stated, named).value_or(1) - 1) > 1e-9) table.refuse_unit(column);
  return stated.empty() ? named : stated;
}

double factor_to_model(const TextTable& table, std::size_t column, const ColumnCoding& coding) {
  const std::string& stated = table.unit(column);
  const std::string trained = coding.unit.empty() ? unit_in_name(coding.name) : coding.unit;
  if (stated.empty() || stated == trained) return 1;
  if (const auto factor = factor_between(stated, trained)) return *factor;
  if (!parse_unit(stated) && repeats_end_of(coding.name, stated)) return 1;
  throw InputError(
      "{}: {} has the unit {}, {}; give its numbers as in the training's table, and remove the "
      "unit",
      table.place_of_unit(column), quote(table.headings()[column]), quote(stated),
      trained.empty() ? "but the training's table stated none"
                      : fmt::format("which cannot be converted to the model's {}", quote(trained)));
}

}  // namespace viaduct::network
