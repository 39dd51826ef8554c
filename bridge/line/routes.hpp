// The speed profile of each route of a line, under each train.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bridge/input/line_case.hpp"
#include "bridge/line/bridge_record.hpp"
#include "formats/output_folder.hpp"

namespace viaduct::bridge {

/// The name under which a route has the speeds that suit every train.
constexpr std::string_view all_trains_name = "all trains";

/// A bridge that holds a train back.
struct RouteBottleneck {
  std::size_t row = 0;
  double permitted_kmh = 0;  ///< 0: it permits no speed, or has no place on the route
  double minutes_won = 0, minutes_alone = 0;
};

/// One route under one train. Its minutes and its profile leave out the bridges that bar it.
struct RouteProfile {
  std::string route, train;
  double minutes_lost = 0;
  std::int64_t barring = 0, holding = 0;
  std::vector<RouteBottleneck>
      bottlenecks{};    ///< the first few: those that bar it, and then the dearest
  std::string drawn{};  ///< JSON for line.js
};

/// The permitted speeds of a line, as the routes need them.
class RouteTable {
 public:
  /// Its arguments must outlive it.
  RouteTable(const LineCase& input, std::span<const std::string> trains);

  /// `own` has the record of each train of the line, or null if the bridge did not run it.
  void add(const BridgeRecord& record, std::span<const TrainRecord* const> own);

  /// Writes speed_profile.csv and bottlenecks.csv, unless no bridge has a chainage.
  [[nodiscard]] std::vector<RouteProfile> write(const OutputFolder& folder) const;

 private:
  /// With their rows of the two tables.
  struct Written;
  [[nodiscard]] Written profile_of(std::span<const std::size_t> rows, std::size_t train) const;

  const LineCase* input_;
  std::span<const std::string> trains_;
  std::vector<float> lengths_, line_speeds_kmh_;        // of each bridge
  std::vector<double> train_lengths_, own_speeds_kmh_;  // of each train, and lastly of all
  std::vector<float> permitted_kmh_;                    // by bridge, and then as those
};

}  // namespace viaduct::bridge
