// The usual names of the keys that tables give.
#include "bridge/input/columns.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>

#include "base/names.hpp"

namespace viaduct::bridge {
namespace {

/// What gives away a column that decides a verdict: its unit, or a word in its heading if no other
/// column gives that key.
struct Clue {
  std::string_view key, word, unit;
  std::string_view rival{};  ///< a key that says the same

  [[nodiscard]] bool is_in_unit(const TableReader& table, std::size_t column) const {
    return !unit.empty() && table.has_unit_like(column, unit);
  }
  [[nodiscard]] bool is_in_name(const TableReader& table, std::size_t column) const {
    return boost::contains(folded(table.heading(column)), word);
  }
};

constexpr auto clues = std::to_array<Clue>({{"mass_kg_per_m", "mass", "kg/m"},
                                            {"EI_Nm2", "stiffness", "Nm2", "first_frequency_hz"},
                                            {"first_frequency_hz", "freq", "Hz", "EI_Nm2"},
                                            {"damping_percent", "damp", "%"},
                                            {"E_Pa", "modul", "", "EI_Nm2"},
                                            {"skew_deg", "skew", "deg"},
                                            {"ballast_depth_m", "ballast", ""},
                                            {"line_speed_kmh", "speed", "km/h"}});

/// The same for a detail, whose case would otherwise put its own value in place of the row's. A
/// register may list volumes and strengths too, so these count only if no column gives the key.
constexpr auto detail_clues = std::to_array<Clue>({{"section_modulus_m3", "sectionmod", "m3"},
                                                   {"category_MPa", "categor", "MPa"},
                                                   {"stress_factor", "concentr", ""},
                                                   {"partial_factor", "gamma", ""}});

/// "Span 2", "L2", or a cell with no heading that follows the span.
bool is_further_span(const TableReader& table, std::size_t column) {
  const std::string name = folded(split_brackets(table.heading(column)).first);
  if (table.heading(column).empty()) return column > 0 && table.column("spans_m") == column - 1;
  const std::string_view word = std::string_view(name).substr(0, name.find_first_of("0123456789"));
  return word.size() < name.size() && (word == "span" || word == "l" || word == "spanlength");
}

}  // namespace

Column column_of_key(std::string_view key) {
  static const std::map<std::string_view, std::vector<std::string>> usual_names{
      {"spans_m", {"span", "span length", "span lengths", "L"}},
      {"mass_kg_per_m", {"mass per metre", "mass per length", "linear mass", "total mass", "m"}},
      {"EI_Nm2", {"bending stiffness", "flexural stiffness", "flexural rigidity"}},
      {"GJ_Nm2", {"torsional stiffness"}},
      {"E_Pa", {"Young's modulus", "modulus of elasticity", "elastic modulus"}},
      {"first_frequency_hz",
       {"natural frequency", "fundamental frequency", "frequency", "f1", "n0"}},
      {"damping_percent", {"damping ratio", "zeta", "ζ", "xi", "ξ"}},
      {"line_speed_kmh", {"maximum speed", "max speed", "vmax", "speed", "v"}},
      {"acceleration_ms2", {"acceleration limit"}},
      {"twist_mm", {"twist limit"}},
      {"skew_deg", {"skew angle"}},
      {"overhangs_m", {"overhang"}},
      {"track_offsets_m", {"track offset"}},
      {"category_MPa",
       {"detail category", "fatigue category", "fatigue class", "FAT", "FAT class"}},
      {"stress_factor", {"stress concentration factor", "SCF", "kf"}},
      {"partial_factor", {"gamma Mf", "γMf"}},
      {"built_year",
       {"year built", "built", "construction year", "year of construction", "commissioned"}},
      {"type", {"deck type", "bridge type"}}};
  const auto found = usual_names.find(key);
  return {std::string(key),
          found == usual_names.end() ? std::vector<std::string>() : found->second};
}

std::optional<std::string> likely_key(const TableReader& table, std::size_t column) {
  if (const Column* near = table.nearest_key(column); near != nullptr && !table.column(near->key))
    return near->key;
  if (is_further_span(table, column)) return "spans_m";
  for (const Clue& clue : clues) {
    const bool is_given = table.column(clue.key) || table.column(clue.rival);
    if (clue.is_in_unit(table, column) || (!is_given && clue.is_in_name(table, column)))
      return std::string(clue.key);
  }
  return std::nullopt;
}

std::optional<std::string> likely_key_of_detail(const TableReader& table, std::size_t column) {
  for (const Clue& clue : detail_clues) {
    if (!table.column(clue.key) &&
        (clue.is_in_unit(table, column) || clue.is_in_name(table, column)))
      return std::string(clue.key);
  }
  return std::nullopt;
}

void refuse_result_as_limit(const TableReader& table, std::size_t column, Property property) {
  const std::string& heading = table.heading(column);
  const PropertyKey& key = key_of(property);
  if (key.table != "limits" || boost::iequals(heading, key.name) ||
      boost::icontains(heading, "limit"))
    return;
  throw InputError(
      "{}: {} may be a result or a limit; remove the column, or name it {} if it is the limit",
      table.place(), quote(heading), key.name);
}

}  // namespace viaduct::bridge
