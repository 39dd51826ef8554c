// The damage of one passage.
#include "bridge/fatigue/passage_damage.hpp"

#include <algorithm>

#include "bridge/fatigue/rainflow.hpp"
#include "bridge/solvers/motion.hpp"

namespace viaduct::bridge {
namespace {

/// A thousand cycles of this share of the largest range add under 1 % to its damage.
constexpr float negligible_share = 0.02F;
/// A deck that rings for longer has next to no damping, which the plausibility checks report.
constexpr double max_free_periods = 2000;

/// EN 1991-2, annex D: 1 + (φ′ + φ″/2)/2. The dynamic solution has its own φ′.
double fatigue_factor(double length, double speed, StressSource stresses) {
  const double of_defects = 0.56 * std::exp(-length * length / 100);
  const double k = speed / (length <= 20 ? 160 : 47.16 * std::pow(length, 0.408));
  const double of_speed = k < 0.76 ? k / (1 - k + std::pow(k, 4)) : 1.325;
  return 1 + ((stresses == StressSource::code ? of_speed : 0) + of_defects / 2) / 2;
}

/// A stress has its peak as an axle passes, so a step is short beside any influence line too.
double step_of(const BridgeSample& bridge, double speed) {
  constexpr double per_half_wave = 80, longest = 0.1;
  const double for_peaks = std::min(longest, bridge.model->resolution.half_wave / per_half_wave);
  return std::min(for_peaks, level_distance(StepLevels(bridge.sweep_rule()).step_level(speed)));
}

/// Under this, a range does no damage.
float harmless_range(const FatigueDetail& detail) {
  return static_cast<float>(0.99 * detail.curve.cut_off() / detail.partial_factor);
}

/// The row in which a lane has this value.
std::ptrdiff_t row_of(const LaneHistory& history, std::size_t lane, float value) {
  return std::ranges::find(history.rows, value, [=](const SpeedLanes& row) { return row[lane]; }) -
         history.rows.begin();
}

/// Adds two histories, each lane so that their highs or their lows come at one moment.
void superpose(const LaneHistory& one, const LaneHistory& other, SpeedLanes LaneHistory::*extremes,
               std::size_t lanes, LaneHistory& sum) {
  sum.rows.assign(one.rows.size() + other.rows.size(), {});
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::ptrdiff_t lead =
        row_of(one, lane, (one.*extremes)[lane]) - row_of(other, lane, (other.*extremes)[lane]);
    for (const auto& [part, delay] : {std::pair(&one, -lead), std::pair(&other, lead)}) {
      for (auto to = sum.rows.begin() + std::max<std::ptrdiff_t>(0, delay);
           const SpeedLanes& row : part->rows)
        (*to++)[lane] += row[lane];
    }
    sum.lows[lane] = one.lows[lane] + other.lows[lane];
    sum.highs[lane] = one.highs[lane] + other.highs[lane];
  }
}

}  // namespace

/// One train on one route, at some speeds.
struct CycleCounter::Way {
  Route route;
  Passage passage;
  Grid grid;
  ForceTable forces;
  LaneRecurrence steps{};
};

CycleCounter::CycleCounter(const Study& study, const BridgeSample& bridge,
                           std::span<const FatigueDetail> details)
    : study_(&study), bridge_(&bridge), details_(details) {
  gauges_.reserve(details.size());
  for (const FatigueDetail& detail : details) gauges_.emplace_back(study, bridge, detail);
}

std::optional<double> CycleCounter::determinant_length(std::size_t detail) const {
  if (details_[detail].determinant_length || details_[detail].output_from_end)
    return details_[detail].determinant_length;
  return code_factors(*study_, *bridge_, gauges_[detail].x()).shortest_length;
}

// A deck's symmetry spares a direction only if the details are their own images.
std::vector<CycleCounter::Way> CycleCounter::ways_of(const Train& train,
                                                     std::span<const double> speeds) const {
  const ModalModel& model = *bridge_->model;
  const auto is_central = [&](const FatigueDetail& detail) {
    return !detail.output_from_end &&
           std::abs(2 * detail.x - study_->layout.ends_and_supports.back()) < position_tolerance;
  };
  std::vector<Mirror> symmetries = model.symmetries;
  std::erase_if(symmetries, [&](Mirror mirror) {
    return mirror.of_sides || !std::ranges::all_of(details_, is_central);
  });
  const double step = step_of(*bridge_, std::ranges::min(speeds));
  std::vector<Way> ways;
  for (const Route route : study_->routes(symmetries)) {
    const Passage passage(model.tracks[route.track], route.backwards);
    Way& way =
        ways.emplace_back(Way{route, passage, {step}, tabulate_forces(passage, train, step)});
    way.steps = recurrence_at(*bridge_, way.forces, step, speeds);
  }
  return ways;
}

// A member of unknown length may be as short as any. Loads that have the factor for track defects
// already do not get a second.
SpeedLanes CycleCounter::factors_of(std::size_t detail, std::span<const double> speeds) const {
  const double of_loads = (*bridge_->properties)[Property::load_factor].value_or(1);
  const double length = determinant_length(detail).value_or(0);
  SpeedLanes factors{};
  std::ranges::transform(speeds, factors.begin(), [&](double speed) {
    return static_cast<float>(std::max(
        bridge_->load_factor, of_loads * fatigue_factor(length, speed, study_->fatigue.stresses)));
  });
  return factors;
}

CycleCounter::LaneDamage CycleCounter::damage_of(const LaneHistory& history, std::size_t detail,
                                                 std::size_t lanes) {
  const FatigueDetail& own = details_[detail];
  SpeedLanes gates{};
  for (std::size_t lane = 0; lane < speed_lanes; ++lane)
    gates[lane] = std::max(harmless_range(own),
                           negligible_share * (history.highs[lane] - history.lows[lane]));
  host_turning_points(history.rows, gates, points_);
  LaneDamage sums;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    sums[lane].largest_range_mpa = history.highs[lane] - history.lows[lane];
    for (const float range : rainflow_ranges(points_[lane]))
      sums[lane].damage += own.curve.damage(own.partial_factor * range);
  }
  return sums;
}

// As in the code's λ₄, two trains that meet have their peaks at one moment.
CycleCounter::LaneDamage CycleCounter::damage_of_meeting(std::size_t detail, std::size_t lanes) {
  LaneDamage worst;
  for (const auto extremes : {&LaneHistory::lows, &LaneHistory::highs}) {
    superpose(worst_[0], worst_[1], extremes, lanes, history_);
    std::ranges::transform(worst, damage_of(history_, detail, lanes), worst.begin(),
                           [](PassageDamage one, PassageDamage other) {
                             return one.damage > other.damage ? one : other;
                           });
  }
  return worst;
}

// What a meeting does beyond two single passages is shared by its two trains.
CycleCounter::LaneDamage CycleCounter::count(std::size_t detail, const Service& service,
                                             std::span<const Way> ways,
                                             std::span<const double> speeds) {
  const StressGauge& gauge = gauges_[detail];
  const SpeedLanes factors = factors_of(detail, speeds);
  const double period_rows =
      two_pi / bridge_->frequency(0) * std::ranges::max(speeds) / ways.front().grid.step;
  const RingOut ring_out{harmless_range(details_[detail]) / 2, negligible_share / 2,
                         static_cast<std::size_t>(max_free_periods * period_rows)};
  std::array<LaneDamage, max_tracks> alone{};
  std::array<double, max_tracks> most{-1, -1};
  for (const auto& [route, passage, grid, forces, steps] : ways) {
    const std::vector<float> corrections =
        gauge.corrections(passage, route.track, service.train, grid, forces.steps);
    host_lane_history(steps, {gauge.weights(), corrections, factors}, ring_out, history_);
    const LaneDamage found = damage_of(history_, detail, speeds.size());
    for (std::size_t lane = 0; lane < speeds.size(); ++lane) {
      PassageDamage& kept = alone.at(route.track)[lane];
      kept = {std::max(kept.damage, found[lane].damage),
              std::max(kept.largest_range_mpa, found[lane].largest_range_mpa)};
    }
    if (found[0].largest_range_mpa <= most.at(route.track)) continue;
    most.at(route.track) = found[0].largest_range_mpa;
    std::swap(history_, worst_.at(route.track));
  }
  if (study_->layout.tracks == 1) return alone[0];

  const double meeting_share = study_->fatigue.meeting_percent / 100;
  const LaneDamage together =
      meeting_share > 0 ? damage_of_meeting(detail, speeds.size()) : LaneDamage();
  const auto& [first, second] =
      std::pair(alone.at(service.track.value_or(0)), alone.at(service.track.value_or(1)));
  LaneDamage mean;
  for (std::size_t lane = 0; lane < speeds.size(); ++lane) {
    const double excess =
        std::max(0.0, together[lane].damage - alone[0][lane].damage - alone[1][lane].damage);
    mean[lane] = {(first[lane].damage + second[lane].damage + meeting_share * excess) / 2,
                  std::max(first[lane].largest_range_mpa, second[lane].largest_range_mpa)};
  }
  return mean;
}

std::vector<std::vector<PassageDamage>> CycleCounter::count(const Service& service,
                                                            std::span<const double> speeds_kmh) {
  std::vector<std::vector<PassageDamage>> all(details_.size());
  for (std::size_t first = 0; first < speeds_kmh.size(); first += speed_lanes) {
    std::vector<double> speeds(std::min(speed_lanes, speeds_kmh.size() - first));
    std::ranges::transform(speeds_kmh.subspan(first, speeds.size()), speeds.begin(),
                           [&](double speed_kmh) { return bridge_->speed(speed_kmh); });
    const std::vector<Way> ways = ways_of(service.train, speeds);
    for (std::size_t detail = 0; detail < details_.size(); ++detail)
      std::copy_n(count(detail, service, ways, speeds).begin(), speeds.size(),
                  std::back_inserter(all[detail]));
  }
  return all;
}

}  // namespace viaduct::bridge
