// The usual names of the keys that tables give.
#include "cases/columns.hpp"

#include <algorithm>
#include <map>

#include "base/names.hpp"

namespace viaduct {
namespace {

/// What gives away a column that decides a verdict: a word in its heading, or its unit.
struct Clue {
  std::string_view key, word, unit;
  std::string_view rival{};  ///< a key that says the same
};

constexpr auto clues = std::to_array<Clue>({{"mass_kg_per_m", "mass", "kg/m"},
                                            {"EI_Nm2", "stiffness", "Nm2", "first_frequency_hz"},
                                            {"first_frequency_hz", "freq", "Hz", "EI_Nm2"},
                                            {"damping_percent", "damp", ""},
                                            {"line_speed_kmh", "speed", "km/h"}});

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
      {"skew_deg", {"skew angle"}},
      {"overhangs_m", {"overhang"}},
      {"track_offsets_m", {"track offset"}},
      {"type", {"deck type", "bridge type"}}};
  const auto found = usual_names.find(key);
  return {std::string(key),
          found == usual_names.end() ? std::vector<std::string>() : found->second};
}

std::optional<std::string> likely_key(const TableReader& table, std::size_t column) {
  if (const Column* near = table.nearest_key(column); near != nullptr && !table.column(near->key))
    return near->key;
  const std::string& heading = table.heading(column);
  const auto unit = parse_unit(split_brackets(heading).second);
  for (const auto& [key, word, own_unit, rival] : clues) {
    const auto own = parse_unit(own_unit);
    const bool fits =
        folded(heading).find(word) != std::string::npos || (unit && own && conversion(*unit, *own));
    if (fits && !table.column(key) && !table.column(rival)) return std::string(key);
  }
  return std::nullopt;
}

}  // namespace viaduct
