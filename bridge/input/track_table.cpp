// The [track] table of a case.
#include "bridge/input/track_table.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/checks/scope.hpp"
#include "bridge/input/properties.hpp"
#include "bridge/model/track_layer.hpp"
#include "formats/table_reader.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_profile_rows = 1'000'000;
constexpr double longest_profile = 50'000;
constexpr double steepest_slope = 0.2;

/// A measured track profile: the rail's level at each x.
struct ProfileRows {
  std::vector<double> x, levels;
};

ProfileRows read_rows(const TableFile& file, CaseSource& source) {
  constexpr std::string_view need = "a profile needs x_m and level_mm";
  TableReader table(
      file, {{{"x_m", {"position", "distance"}},
              {"level_mm", {"longitudinal level", "height", "z"}, Column::Holds::quantity, true}},
             {.mebibytes = 256}});
  const std::size_t x_column = table.required_column("x_m", need);
  const std::size_t level_column = table.required_column("level_mm", need);
  ProfileRows rows;
  while (table.next()) {
    const double x = table.number(x_column);
    const double level = table.number(level_column) / 1000;
    if (rows.x.size() == max_profile_rows ||
        (!rows.x.empty() && x - rows.x.front() > longest_profile)) {
      throw InputError(
          "{}: a profile has at most {} rows over {:g} m; cut it to the bridge and its approaches, "
          "with x_m in metres",
          table.place(), max_profile_rows, longest_profile);
    }
    if (!rows.x.empty() && x <= rows.x.back()) {
      throw InputError(
          "{}: x_m is {:g}, which is not beyond the row above; list the points by rising x_m",
          table.place(), x);
    }
    if (!rows.x.empty() &&
        std::abs(level - rows.levels.back()) > steepest_slope * (x - rows.x.back())) {
      throw InputError(
          "{}: the level changes by {:g} mm in {:g} m, which is steeper than 1 in {:g}; check the "
          "units",
          table.place(), 1000 * (level - rows.levels.back()), x - rows.x.back(),
          1 / steepest_slope);
    }
    rows.x.push_back(x);
    rows.levels.push_back(level);
  }
  if (rows.x.size() < 2) throw InputError("{}: a profile needs two rows or more", table.place());
  source.note(table);
  return rows;
}

/// A wheel feels the steps of a rounding as short waves. Nothing tells them from real ones.
bool is_coarsely_rounded(std::span<const double> x, std::span<const double> levels) {
  constexpr double resolution = 1e-4, close_points = 0.5, least_range = 10 * resolution;
  const auto is_rounded = [](double level) {
    return std::abs(std::remainder(level / resolution, 1)) < 1e-6;
  };
  const auto [lowest, highest] = std::ranges::minmax(levels);
  return (x.back() - x.front()) / static_cast<double>(x.size() - 1) <= close_points &&
         highest - lowest > least_range && std::ranges::all_of(levels, is_rounded);
}

Irregularity read_irregularity(const CaseValue& name, const std::optional<CaseValue>& band) {
  Irregularity irregularity{name.choice<int>(spectrum_names)};
  if (!band) return irregularity;
  const std::vector<CaseValue> ends = band->items(2);
  irregularity.shortest = ends.front().number_within(0.375, 1000);
  irregularity.longest = ends.back().number_within(0.375, 1000);
  if (irregularity.longest <= irregularity.shortest)
    band->reject("needs the shortest and then the longest, as in [3, 150]");
  return irregularity;
}

// Both rails together: the track of Zhai, Wang and Lin (2004).
void read_layer(const CaseValue& value, Study& study) {
  using enum Property;
  static const std::vector<PartKey> keys{
      {rail_stiffness, {}, 1.32e7},     {rail_mass, {}, 121},          {sleeper_spacing, {}, 0.6},
      {sleeper_mass, {}, 251},          {pad_stiffness, {}, 1.3e8},    {pad_damping, {}, 1.5e5},
      {ballast_stiffness, {}, 2.755e8}, {ballast_damping, {}, 1.176e5}};
  study.way.layer = value.is_table() || value.boolean();
  if (value.is_table()) {
    read_part(value, keys, {}, 0, study);
    if (const double length = 1 / TrackLayer(study.mean).wave_number; length < 0.1 || length > 10) {
      value.reject(
          "has rails that bend over a length of {:.3g} m, where 0.8 m is usual; check the units of "
          "its stiffnesses",
          length);
    }
  } else if (study.way.layer) {
    for (const PartKey& key : keys) study.mean.set(key.property, *key.usual);
  }
}

}  // namespace

void read_track(const CaseTable& root, BridgeCase& result) {
  Study& study = result.study;
  const CaseTable table = open_table(root, "track", result);
  const auto spectrum = table.find("irregularity");
  const auto band = table.find("wavelengths_m");
  if (band && !spectrum) band->reject("needs irregularity, as in irregularity = \"german_low\"");
  if (spectrum) study.way.irregularity = read_irregularity(*spectrum, band);
  if (const auto profile = table.find("profile")) {
    if (spectrum) profile->reject("and irregularity are both given; remove one");
    const auto [x, levels] = read_rows(profile->table_file(result), result);
    result.profile_file = result.files.back();
    study.origins.profile = result.files.back().string();
    try {
      study.way.measured = profile_through(x, levels);
    } catch (const InputError& error) {
      throw InputError("{}: {}", study.origins.profile, error.what());
    }
    if (is_coarsely_rounded(x, levels))
      omit(study,
           {std::string(plausibility_name),
            "the profile's levels are rounded to 0.1 mm or more, and those steps act as roughness; "
            "save more decimals"},
           result.scope);
    study.way.measured_from = x.front();
    study.way.measured_to = x.back();
  }
  if (const auto layer = table.find("layer")) read_layer(*layer, study);
  if ((study.way.layer || !study.way.is_smooth()) && !study.has_vehicles()) {
    throw InputError(
        "{}: constant loads do not feel the track; give trains vehicles, such as "
        "\"ICE3-vehicles\", or remove [track]",
        table.place());
  }
}

}  // namespace viaduct::bridge
