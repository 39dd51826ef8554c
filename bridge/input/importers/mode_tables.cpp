// Tables shaped like modes.csv and shapes.csv.
#include "bridge/input/importers/mode_tables.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/names.hpp"
#include "bridge/input/columns.hpp"
#include "bridge/model/parameter.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_listed_modes = 10'000, max_track_rows = 50'000;
constexpr TableLimits track_limits{.mebibytes = 512};
constexpr auto as_written = Column::Holds::number;

double positive(TableReader& table, std::size_t column, std::string_view remedy) {
  const double value = table.number(column);
  if (value > 0) return value;
  throw InputError("{}: {} is {:g}, but must be positive; {}", table.place(), table.heading(column),
                   value, remedy);
}

TableSchema mode_schema() {
  return {{{"mode",
            {"mode no", "mode nr", "mode number", "mode num", "mode id", "no", "nr"},
            as_written},
           {"frequency_hz",
            {"natural frequency", "eigenfrequency", "freq", "f"},
            Column::Holds::quantity,
            true},
           {"modal_mass_kg", {"generalised mass", "generalized mass"}},
           column_of_key("damping_percent"),
           {"next_frequency_hz"}}};
}

/// Finds a column that may number the modes under a name that is not known, and otherwise than
/// from 1 in steps of 1. To ignore that would give the modes each other's shapes.
class NumberingWatch {
 public:
  explicit NumberingWatch(const TableReader& table) {
    if (table.column("mode")) return;
    for (const std::size_t column : table.ignored()) suspects_[column] = false;
  }

  void see(const TableReader& table, std::size_t row) {
    std::erase_if(suspects_, [&](const auto& suspect) {
      const std::string_view cell = table.text(suspect.first);
      return cell.empty() || cell.size() > 4 || cell.find_first_not_of("0123456789") != cell.npos;
    });
    for (auto& [column, differs] : suspects_) {
      const bool is_index =
          table.heading(column).empty() && table.text(column) == std::to_string(row - 1);
      differs = differs || (table.text(column) != std::to_string(row) && !is_index);
    }
  }

  void conclude(const TableReader& table) const {
    for (const auto& [column, differs] : suspects_) {
      if (!differs) continue;
      throw InputError(
          "{}: the column {} may hold the modes' numbers; name it mode, or add a column of that "
          "name",
          table.layout().place(table.layout().header_line), quote(table.heading(column)));
    }
  }

 private:
  std::map<std::size_t, bool> suspects_;  // and whether each has differed from the row's number
};

Column x_column() { return {"x_m", {"position", "distance", "station"}}; }

/// One row of a table along a track: its x, its place in the file, and its values.
struct TrackRow {
  double x = 0;
  std::string place;
  std::vector<double> values;
};

/// A point that two elements share may come twice. With other values it is a jump, unless the next
/// point is so too: the rows then lie on two lines.
void order_rows(std::vector<TrackRow>& rows) {
  if (!rows.empty() && rows.front().x > rows.back().x) std::ranges::reverse(rows);
  const bool were_in_order = std::ranges::is_sorted(rows, {}, &TrackRow::x);
  std::ranges::stable_sort(rows, {}, &TrackRow::x);
  const auto are_equal = [](const TrackRow& a, const TrackRow& b) {
    return a.x == b.x && a.values == b.values;
  };
  rows.erase(std::ranges::unique(rows, are_equal).begin(), rows.end());
  const auto repeats = [&](std::size_t i) { return i < rows.size() && rows[i].x == rows[i - 1].x; };
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (!repeats(i) || (were_in_order && !repeats(i + 1) && !repeats(i + 2))) continue;
    throw InputError(
        "{}: x_m = {:g} has other values at {}; give one line of points along the track, in their "
        "order",
        rows[i].place, rows[i].x, rows[i - 1].place);
  }
}

/// `columns` are those of each line in turn.
TrackTable read_track_rows(TableReader& table, std::span<const std::size_t> columns,
                           std::size_t lines) {
  const std::size_t x = table.required_column("x_m", "it is the distance from the deck's start");
  std::vector<TrackRow> rows;
  while (table.next()) {
    if (rows.size() == max_track_rows)
      throw InputError("{}: a track has at most {} rows", table.place(), max_track_rows);
    TrackRow& row = rows.emplace_back(TrackRow{table.number(x), table.place(), {}});
    row.values.reserve(columns.size());
    for (const std::size_t column : columns) row.values.push_back(table.number(column));
  }
  order_rows(rows);
  if (rows.size() < 3) throw InputError("{}: a track needs at least three rows", table.place());
  TrackTable track{table.layout().page.name, {}, {}, std::vector<std::vector<double>>(lines), {}};
  const std::size_t width = columns.size() / lines;
  for (TrackRow& row : rows) {
    track.x.push_back(row.x);
    track.places.push_back(std::move(row.place));
    for (std::size_t i = 0; i < columns.size(); ++i)
      track.lines[i / width].push_back(row.values[i]);
  }
  return track;
}

std::string shape_key(std::string_view line, const ListedMode& mode) {
  return fmt::format("{}_{}", line, mode.number);
}

TableSchema shape_schema(std::span<const ListedMode> modes) {
  TableSchema schema{{x_column()}, track_limits};
  for (const ListedMode& mode : modes) {
    schema.columns.push_back(
        {shape_key("mode", mode),
         {shape_key("shape", mode), shape_key("mode shape", mode), shape_key("phi", mode)},
         Column::Holds::quantity,
         true});
  }
  for (const ListedMode& mode : modes) {
    for (const char* end : {"left", "right"}) schema.columns.push_back({shape_key(end, mode)});
  }
  return schema;
}

}  // namespace

std::vector<ListedMode> read_mode_list(const TableFile& file, CaseSource& source) {
  constexpr std::string_view of_mass = "it is 1 for shapes that are normalised by their mass";
  TableReader table(file, mode_schema());
  const auto number = table.column("mode");
  const std::size_t frequency =
      table.required_column("frequency_hz", "each mode needs one, in hertz");
  const std::size_t mass = table.required_column("modal_mass_kg", of_mass);
  const auto damping = table.column("damping_percent");
  const auto next = table.column("next_frequency_hz");
  std::vector<ListedMode> modes;
  std::set<double> numbers;
  NumberingWatch numbering(table);
  while (table.next()) {
    const double own = number ? table.number(*number) : static_cast<double>(modes.size() + 1);
    if (own != std::floor(own) || own < 0 || own > max_listed_modes ||
        !numbers.insert(own).second) {
      throw InputError("{}: mode is {:g}; each needs a whole number of its own, up to {}",
                       table.place(), own, max_listed_modes);
    }
    modes.push_back({static_cast<int>(own),
                     positive(table, frequency, "leave out rigid-body modes"),
                     positive(table, mass, of_mass),
                     {}});
    numbering.see(table, modes.size());
    if (next) modes.back().next_frequency_hz = table.number(*next);
    if (!damping) continue;
    modes.back().damping_percent = table.number(*damping);
    if (const auto reason = impossibility(Property::damping, *modes.back().damping_percent))
      throw InputError("{}: {}", table.place(), *reason);
  }
  if (modes.empty()) throw InputError("{}: no modes follow the header", table.place());
  numbering.conclude(table);
  source.note(table);
  std::ranges::stable_sort(modes, {}, &ListedMode::frequency_hz);
  return modes;
}

TrackTable read_shape_table(const TableFile& file, std::span<const ListedMode> modes,
                            std::size_t most, CaseSource& source) {
  constexpr std::string_view need = "each listed mode needs its shape";
  TableReader table(file, shape_schema(modes));
  modes = modes.first(std::min(most, modes.size()));
  const auto has = [&](std::string_view line) {
    return [&table, line](const ListedMode& mode) {
      return table.column(shape_key(line, mode)).has_value();
    };
  };
  const auto given =
      std::span(modes.begin(), std::find_if_not(modes.begin() + 1, modes.end(), has("mode")));
  std::vector<std::size_t> columns;
  for (const ListedMode& mode : given)
    columns.push_back(table.required_column(shape_key("mode", mode), need));
  const bool has_ends =
      std::ranges::any_of(given, has("left")) || std::ranges::any_of(given, has("right"));
  for (std::size_t i = 0; has_ends && i < 2 * given.size(); ++i) {
    columns.push_back(table.required_column(
        shape_key(i < given.size() ? "left" : "right", given[i % given.size()]),
        "give both ends of the sleepers for each listed mode, or neither"));
  }
  const std::string header = table.place();
  TrackTable track = read_track_rows(table, columns, has_ends ? 3 : 1);
  if (given.size() < modes.size())
    track.lack = fmt::format("{}: the column {} is missing; {}", header,
                             shape_key("mode", modes[given.size()]), need);
  source.note(table);
  return track;
}

TrackTable read_dof_table(const TableFile& file, CaseSource& source) {
  TableReader table(
      file, {{x_column(), {"dof", {"dof no", "degree of freedom", "equation"}, as_written, true}},
             track_limits});
  const std::array columns{
      table.required_column("dof", "it is the matrices' row for each point's deflection")};
  TrackTable track = read_track_rows(table, columns, 1);
  source.note(table);
  return track;
}

}  // namespace viaduct::bridge
