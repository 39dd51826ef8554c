// The direct method for one bridge, whose bearings may yield.
#include "bridge/solvers/direct_solver.hpp"

#include <algorithm>

#include "bridge/decks/size_limits.hpp"

namespace viaduct::bridge {
namespace {

/// The nearest of some other locations. Of two at one place, it is that on the same side.
std::size_t counterpart(const std::vector<Location>& own, std::size_t i,
                        const std::vector<Location>& others) {
  const std::size_t first = nearest_to(others, own[i]);
  const bool is_after =
      (i > 0 && own[i - 1] == own[i]) || own[i].x > others[first].x + position_tolerance;
  return is_after && first + 1 < others.size() && others[first + 1] == others[first] ? first + 1
                                                                                     : first;
}

/// A yielded deck has other modes, and so other sections. None of either deck is left out.
void widen_from(const std::vector<Range>& ranges, const std::vector<Location>& from,
                const std::vector<Location>& to, std::vector<Range>& kept) {
  kept.resize(to.size());
  for (std::size_t i = 0; i < from.size(); ++i) kept[counterpart(from, i, to)].widen(ranges[i]);
  for (std::size_t i = 0; i < to.size(); ++i) kept[i].widen(ranges[counterpart(to, i, from)]);
}

}  // namespace

double usual_direct_step(const Study& study, const BridgeSample& bridge) {
  // The rule lengthens a period of n steps by 3.3 / n^2, which must be small beside the damping.
  constexpr double steps_per_first_period = 200;
  constexpr double steps_per_highest_period = 60;
  const double fastest = bridge.speed(study.speeds_kmh.back());
  double step = std::min({bridge.step_rule().time(study, fastest),
                          two_pi / (steps_per_first_period * bridge.first_frequency()),
                          two_pi / (steps_per_highest_period * bridge.highest_frequency())});
  for (const Train& train : study.trains) {
    if (train.rides())
      step = std::min(step, InteractionSetup(study, bridge, train).rule.time(study, fastest));
  }
  for (const BearingOrDamper& part : study.attachments) {
    if (part.kind != BearingOrDamper::Kind::tuned_mass) continue;
    const double hz = *(*bridge.properties)[{Property::tuned_frequency, part.part}];
    step = std::min(step, 1 / (steps_per_highest_period * hz));
  }
  return step;
}

// With the modal method, a step that the case gives is only the longest that vehicles may take.
double direct_time_step(const Study& study, const BridgeSample& bridge) {
  double step = usual_direct_step(study, bridge);
  if (study.analysis.method == Method::direct) step = study.analysis.time_step.value_or(step);
  const Train& longest = study.longest_train();
  check_step(study, longest,
             bridge.crossing_seconds(longest, bridge.speed(study.speeds_kmh.front())), step);
  return step;
}

DirectSolver::DirectSolver(const Study& study, BridgeSample bridge)
    : study_(&study),
      bridge_(std::move(bridge)),
      time_step_(direct_time_step(study, bridge_)),
      elastic_(study, bridge_, time_step_) {}

DirectIntegrator& DirectSolver::yielded() {
  if (yielded_) return *yielded_;
  yielded_bridge_ = *bridge_.yielded;
  yielded_bridge_.sample = bridge_.sample;
  return yielded_.emplace(*study_, yielded_bridge_, time_step_);
}

void DirectSolver::solve(int train, std::span<const Lane> lanes, Peaks& peaks, Profiles* profiles) {
  std::vector<double> speeds_kmh(lanes.size());
  std::ranges::transform(lanes, speeds_kmh.begin(), &Lane::speed_kmh);
  std::vector<DirectCrossing> crossings = elastic_.solve(train, speeds_kmh, profiles);

  std::vector<DirectCrossing*> yielding;
  speeds_kmh.clear();
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (!crossings[i].yielded) continue;
    yielding.push_back(&crossings[i]);
    speeds_kmh.push_back(lanes[i].speed_kmh);
  }
  if (!yielding.empty()) {
    const ModalModel& soft = *bridge_.yielded->model;
    const ModalModel& model = *bridge_.model;
    Profiles own;
    for (auto first = yielding.begin();
         DirectCrossing & again :
         yielded().solve(train, speeds_kmh, profiles == nullptr ? nullptr : &own)) {
      for (auto* point : {&again.peaks.displacement_point, &again.peaks.acceleration_point})
        *point =
            static_cast<int>(nearest_to(model.points.locations, soft.points.locations[*point]));
      (*first++)->raise(bridge_, again);
    }
    for (const auto& [effect, ranges] : own)
      widen_from(ranges, soft.channels_of(effect)->locations, model.channels_of(effect)->locations,
                 (*profiles)[effect]);
  }

  const auto single = [](double value) { return static_cast<float>(value); };
  for (auto lane = lanes.begin(); auto& [found, failed_at, has_yielded, effects] : crossings) {
    const std::size_t at = lane++->index;
    Details& details = peaks.details[at];
    peaks.clear(at);
    details.vehicle_acceleration = details.wheel_unloading = 0;
    details.failed_at = failed_at;
    details.effects = std::make_shared<const std::vector<Extreme>>(std::move(effects));
    peaks.raise(at, {single(found.displacement), single(found.acceleration),
                     single(found.body_acceleration), single(found.unloading),
                     static_cast<std::uint32_t>(found.displacement_point),
                     static_cast<std::uint32_t>(found.acceleration_point)});
  }
}

History DirectSolver::history(const Crossing& crossing, std::optional<double> x) {
  if (!bridge_.yielded) return elastic_.history(crossing, x);
  const auto solved_by = [&](DirectIntegrator& integrator) {
    return integrator.solve(crossing.train, {&crossing.speed_kmh, 1}, nullptr).front();
  };
  const DirectCrossing first = solved_by(elastic_);
  const bool is_worse =
      first.yielded && solved_by(yielded()).peaks.acceleration > first.peaks.acceleration;
  return (is_worse ? yielded() : elastic_).history(crossing, x);
}

}  // namespace viaduct::bridge
