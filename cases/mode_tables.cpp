// Tables shaped like modes.csv and shapes.csv.
#include "cases/mode_tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/error.hpp"
#include "formats/table_reader.hpp"
#include "railway/property.hpp"

namespace viaduct {
namespace {

constexpr std::size_t most_listed_modes = 10'000;
constexpr std::size_t most_track_rows = 50'000;

double positive(TableReader& table, std::size_t column, std::string_view remedy) {
  const double value = table.number(column);
  if (value > 0) return value;
  throw InputError("{}: {} is {:g}, but must be positive; {}", table.place(),
                   table.header()[column], value, remedy);
}

}  // namespace

std::vector<ListedMode> read_mode_list(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 5> names{"mode", "frequency_hz", "modal_mass_kg",
                                                  "damping_percent", "next_frequency_hz"};
  constexpr std::string_view of_mass = "it is 1 for shapes that are normalised by their mass";
  TableReader table(file, names);
  const auto number = table.column(names[0]);
  const std::size_t frequency = table.required_column(names[1], "each mode needs one, in hertz");
  const std::size_t mass = table.required_column(names[2], of_mass);
  const auto damping = table.column(names[3]);
  const auto next = table.column(names[4]);
  std::vector<ListedMode> modes;
  std::set<double> numbers;
  while (table.next()) {
    const double own = number ? table.number(*number) : static_cast<double>(modes.size() + 1);
    if (own != std::floor(own) || own < 0 || own > most_listed_modes ||
        !numbers.insert(own).second) {
      throw InputError("{}: mode is {:g}; each needs a whole number of its own, up to {}",
                       table.place(), own, most_listed_modes);
    }
    modes.push_back({static_cast<int>(own),
                     positive(table, frequency, "leave out rigid-body modes"),
                     positive(table, mass, of_mass),
                     {}});
    if (next) modes.back().next_frequency_hz = table.number(*next);
    if (!damping) continue;
    modes.back().damping_percent = table.number(*damping);
    if (const auto reason = impossibility(Property::damping, *modes.back().damping_percent)) {
      throw InputError("{}: {}", table.place(), *reason);
    }
  }
  if (modes.empty()) throw InputError("{}: no modes follow the header", table.place());
  std::ranges::stable_sort(modes, {}, &ListedMode::frequency_hz);
  return modes;
}

TrackTable read_track_table(const std::filesystem::path& file,
                            std::span<const std::string> columns) {
  std::vector<std::string_view> known{"x_m", "mode_1", "dof"};
  known.insert(known.end(), columns.begin(), columns.end());
  TableReader table(file, known);
  const std::size_t x = table.required_column("x_m", "it is the distance from the deck's start");
  std::vector<std::size_t> wanted;
  for (const std::string& name : columns) {
    wanted.push_back(table.required_column(
        name, name == "dof" ? "it is the matrices' row for each point's deflection"
              : name.starts_with("mode_")
                  ? "each listed mode needs its shape"
                  : "give both ends of the sleepers for each listed mode, or neither"));
  }
  std::map<double, std::pair<std::vector<double>, std::string>> rows;
  while (table.next()) {
    if (rows.size() == most_track_rows) {
      throw InputError("{}: a track has at most {} rows", table.place(), most_track_rows);
    }
    std::vector<double> values(wanted.size());
    std::ranges::transform(wanted, values.begin(),
                           [&](std::size_t column) { return table.number(column); });
    // A point that two elements share may come twice.
    const auto row = rows.try_emplace(table.number(x), values, table.place()).first;
    if (row->second.first != values) {
      throw InputError(
          "{}: x_m = {:g} has other values at {}; give one line of points along the track",
          table.place(), row->first, row->second.second);
    }
  }
  if (rows.size() < 3) throw InputError("{}: a track needs at least three rows", table.place());
  TrackTable track;
  track.has_sleeper_ends = std::ranges::any_of(columns, [&](const std::string& name) {
    return name.starts_with("mode_") &&
           (table.column("left" + name.substr(4)) || table.column("right" + name.substr(4)));
  });
  for (auto& [at, row] : rows) {
    track.x.push_back(at);
    track.values.insert(track.values.end(), row.first.begin(), row.first.end());
    track.places.push_back(std::move(row.second));
  }
  return track;
}

}  // namespace viaduct
