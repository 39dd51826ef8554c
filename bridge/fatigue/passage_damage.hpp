// The damage that one passage of a train does to each detail.
#pragma once

#include <span>
#include <vector>

#include "bridge/fatigue/stress_gauge.hpp"
#include "compute/lane_history.hpp"

namespace viaduct::bridge {

/// Miner's sum of one passage, with the detail's partial factor, and its largest stress range.
struct PassageDamage {
  double damage = 0;
  double largest_range_mpa = 0;
};

/// Counts the stress cycles of passages over one bridge. Its arguments must outlive it.
class CycleCounter {
 public:
  /// The bridge has all its effects.
  CycleCounter(const Study& study, const BridgeSample& bridge,
               std::span<const FatigueDetail> details);

  /// By detail, and then by speed. Each is the mean over the service's tracks, in the worse
  /// direction and with its share of meetings. Sixteen speeds that are near each other take no
  /// longer than one.
  std::vector<std::vector<PassageDamage>> count(const Service& service,
                                                std::span<const double> speeds_kmh);

  [[nodiscard]] const StressGauge& gauge(std::size_t detail) const { return gauges_[detail]; }
  /// Of a detail's member. Absent for an output that gives none.
  [[nodiscard]] std::optional<double> determinant_length(std::size_t detail) const;

 private:
  struct Way;
  using LaneDamage = std::array<PassageDamage, speed_lanes>;

  [[nodiscard]] std::vector<Way> ways_of(const Train& train, std::span<const double> speeds) const;
  [[nodiscard]] SpeedLanes factors_of(std::size_t detail, std::span<const double> speeds) const;
  LaneDamage count(std::size_t detail, const Service& service, std::span<const Way> ways,
                   std::span<const double> speeds);
  LaneDamage damage_of(const LaneHistory& history, std::size_t detail, std::size_t lanes);
  LaneDamage damage_of_meeting(std::size_t detail, std::size_t lanes);

  const Study* study_;
  const BridgeSample* bridge_;
  std::span<const FatigueDetail> details_;
  std::vector<StressGauge> gauges_;
  std::array<LaneHistory, max_tracks> worst_;  // the direction that does more, on each track
  LaneHistory history_;
  TurningPoints points_;
};

}  // namespace viaduct::bridge
