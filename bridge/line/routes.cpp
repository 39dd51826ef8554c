// The speed profile of each route of a line.
#include "bridge/line/routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/side_by_side.hpp"
#include "bridge/output/wording.hpp"
#include "compute/cores.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::int64_t max_listed =
    10;  // of those that bar a train, and of those that hold it back
constexpr std::size_t max_drawn_points = 1200;

double rounded_to(double per_unit, double value) { return std::round(per_unit * value) / per_unit; }

/// [km, km/h, km, km/h, ...]. Of too many points, each group keeps its slowest and its fastest.
std::string drawn_points(std::span<const ProfilePoint> points) {
  const std::size_t group =
      points.size() > max_drawn_points ? 2 * points.size() / max_drawn_points + 1 : 1;
  std::string text;
  for (std::size_t first = 0; first < points.size(); first += group) {
    const auto [low, high] = std::ranges::minmax_element(
        points.subspan(first, std::min(group, points.size() - first)), {}, &ProfilePoint::speed);
    for (const auto point : {std::min(low, high), std::max(low, high)}) {
      text += fmt::format("{}{:.3f},{:.0f}", text.empty() ? "" : ",", point->chainage / 1000,
                          point->speed / kmh);
      if (low == high) break;
    }
  }
  return "[" + text + "]";
}

/// The code takes HSLM-B for a short span and HSLM-A for any other, so one stands for the other.
bool stands_for(const TrainRecord& run, std::string_view wanted) {
  return run.name.starts_with("HSLM") && wanted.starts_with("HSLM") &&
         run.name.starts_with("HSLM-B") != wanted.starts_with("HSLM-B");
}

}  // namespace

struct RouteTable::Written {
  RouteProfile profile;
  std::string points{}, bottlenecks{};
};

RouteTable::RouteTable(const LineCase& input, std::span<const std::string> trains)
    : input_(&input),
      trains_(trains),
      lengths_(input.rows.size()),
      line_speeds_kmh_(lengths_),
      train_lengths_(trains.size() + 1),
      own_speeds_kmh_(trains.size() + 1, HUGE_VAL),
      permitted_kmh_(input.rows.size() * (trains.size() + 1)) {}

// A bridge bars a train that it did not run. If that train is the line's own, it bars them all.
void RouteTable::add(const BridgeRecord& record, std::span<const TrainRecord* const> own) {
  lengths_[record.row] = static_cast<float>(record.length);
  line_speeds_kmh_[record.row] = static_cast<float>(record.line_speed_kmh);
  const auto speeds =
      std::span(permitted_kmh_).subspan(record.row * (trains_.size() + 1), trains_.size() + 1);
  speeds.back() = static_cast<float>(line_speed_for(record.passing_kmh.value_or(0)));
  for (std::size_t i = 0; i < own.size(); ++i) {
    const TrainRecord* train = own[i];
    const auto covers = [&](const TrainRecord& run) { return stands_for(run, trains_[i]); };
    const bool is_covered = train != nullptr || std::ranges::any_of(record.trains, covers);
    if (!is_covered && std::ranges::count(input_->trains, trains_[i], &Train::name) > 0)
      speeds.back() = 0;
    const std::optional<double> passing_kmh = train != nullptr ? train->passing_kmh
                                              : is_covered     ? record.passing_kmh
                                                               : std::nullopt;
    speeds[i] = static_cast<float>(line_speed_for(passing_kmh.value_or(0)));
    if (train == nullptr) continue;
    own_speeds_kmh_[i] = train->own_speed_kmh;
    for (double* length : {&train_lengths_[i], &train_lengths_.back()})
      *length = std::max(*length, train->length);
  }
}

RouteTable::Written RouteTable::profile_of(std::span<const std::size_t> rows,
                                           std::size_t train) const {
  const std::vector<RegisterRow>& all = input_->rows;
  Written written{{all[rows.front()].route,
                   std::string(train < trains_.size() ? trains_[train] : all_trains_name)}};
  RouteProfile& profile = written.profile;
  std::vector<Restriction> restrictions;
  std::vector<std::size_t> placed;
  for (const std::size_t row : rows) {
    const double line_kmh = std::min<double>(line_speeds_kmh_[row], own_speeds_kmh_[train]);
    const double permitted =
        std::min<double>(permitted_kmh_[row * (trains_.size() + 1) + train], line_kmh);
    if (permitted == 0 || (!all[row].chainage_km && permitted < line_kmh))
      profile.bottlenecks.push_back({row});
    if (!all[row].chainage_km || line_kmh == 0) continue;
    placed.push_back(row);
    restrictions.push_back({1000 * *all[row].chainage_km, lengths_[row] + train_lengths_[train],
                            line_kmh * kmh, (permitted == 0 ? line_kmh : permitted) * kmh});
  }
  profile.barring = std::ssize(profile.bottlenecks);
  const SpeedProfile found =
      placed.empty() ? SpeedProfile() : speed_profile(restrictions, input_->traction);
  profile.minutes_lost = found.seconds_lost / 60;
  profile.holding = std::ssize(found.bottlenecks);
  profile.drawn = drawn_points(found.points);
  for (const auto [bridge, won, alone] : found.bottlenecks)
    profile.bottlenecks.push_back({placed[bridge],
                                   std::round(restrictions[bridge].permitted_speed / kmh), won / 60,
                                   alone / 60});

  CsvWriter csv;
  const std::string names = csv.text(profile.route).text(profile.train).take_cells();
  for (const auto [chainage, speed] : found.points)
    csv.cells(names)
        .number(rounded_to(1e4, chainage / 1000))
        .number(rounded_to(100, speed / kmh))
        .end_row();
  written.points = csv.take_rows();
  for (const auto [row, permitted, won, alone] : profile.bottlenecks) {
    csv.cells(names).text(all[row].name);
    all[row].chainage_km ? csv.number(*all[row].chainage_km) : csv.text("");
    permitted > 0
        ? csv.number(permitted).number(rounded_to(1000, won)).number(rounded_to(1000, alone))
        : csv.cells(",,");
    csv.end_row();
  }
  written.bottlenecks = csv.take_rows();
  std::vector<RouteBottleneck>& listed = profile.bottlenecks;
  listed.resize(profile.barring + std::min(profile.holding, max_listed));
  listed.erase(listed.begin() + std::min(profile.barring, max_listed),
               listed.begin() + profile.barring);
  listed.shrink_to_fit();
  return written;
}

std::vector<RouteProfile> RouteTable::write(const OutputFolder& folder) const {
  const std::vector<RegisterRow>& all = input_->rows;
  if (std::ranges::none_of(all, [](const RegisterRow& row) { return row.chainage_km.has_value(); }))
    return {};
  std::map<std::string_view, std::vector<std::size_t>> routes;
  for (std::size_t row = 0; row < all.size(); ++row) routes[all[row].route].push_back(row);
  OutputFile points(folder.staged("speed_profile.csv"));
  OutputFile bottlenecks(folder.staged("bottlenecks.csv"));
  points.write("route,train,chainage_km,speed_kmh\n");
  bottlenecks.write(
      "route,train,name,chainage_km,permitted_line_speed_kmh,minutes_won,minutes_alone\n");
  std::vector<RouteProfile> profiles;
  for (auto& [name, rows] : routes) {
    constexpr std::size_t bridges_for_a_thread = 200;
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return all[row].chainage_km; });
    std::vector<Written> of_trains(trains_.size() + 1);
    side_by_side(of_trains.size(), rows.size() > bridges_for_a_thread ? available_cores() : 1,
                 [&, &own = rows](std::size_t job, int /*thread*/) {
                   of_trains[job] = profile_of(own, (job + trains_.size()) % of_trains.size());
                 });
    for (Written& own : of_trains) {
      points.write(own.points);
      bottlenecks.write(own.bottlenecks);
      profiles.push_back(std::move(own.profile));
    }
  }
  points.close();
  bottlenecks.close();
  return profiles;
}

}  // namespace viaduct::bridge
