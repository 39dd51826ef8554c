// Examines crossings one at a time.
#include "simulation/examiner.hpp"

#include <algorithm>
#include <cmath>

#include "compute/host.hpp"

namespace viaduct {

double to_si(const Dynamics& bridge, Effect effect) {
  return is_force(effect) ? 1 : 1 / bridge.stiffness();
}

Examiner::Examiner(const Study& study, SharedModel model, const Train& train)
    : study_(&study), model_(std::move(model)), train_(&train) {
  const int crawling = static_cast<int>(
      std::ceil(rung_height(model_->resolution.half_wave / StepRule::per_half_wave)));
  for (const Route route : study.routes()) {
    Way& way = ways_.emplace_back(
        Way{route, Passage(model_->tracks[route.track], route.backwards), {}, {}, {}});
    const auto add = [&](Effect effect, const Gauges& gauges) {
      way.channels.push_back({effect, &gauges, {*model_, gauges, route.track, way.passage, train}});
    };
    add(Effect::displacement, model_->points);
    add(Effect::acceleration, model_->points);
    for (const Gauges& gauges : model_->effects) {
      add(gauges.effect, gauges);
      if (gauges.effect != Effect::sag) continue;
      const Motion slow = crawl(*model_, forces(way, crawling), rung_distance(crawling));
      const Reading most = way.channels.back().reader.largest(slow.displacements, slow.grid);
      static_sag_ = std::max<double>(static_sag_, most.size);
    }
  }
}

std::vector<Extreme> Examiner::examine(const Dynamics& bridge, const Crossing& crossing,
                                       Profiles* profiles) {
  const double speed = bridge.speed(crossing.speed_kmh);
  std::vector<Extreme> extremes(ways_.front().channels.size());
  for (Way& way : ways_) {
    move(bridge, crossing, way, Ladder(bridge.sweep_rule()).rung(speed));
    for (auto kept = extremes.begin(); auto& [effect, gauges, reader] : way.channels) {
      const double to_bridge = factor(bridge, effect);
      std::span<Range> ranges;
      if (profiles != nullptr) {
        (*profiles)[effect].resize(gauges->spots.size());
        ranges = (*profiles)[effect];
      }
      const Reading most = reader.largest(rows_of(effect), motion_.grid, ranges, to_bridge);
      const double value = most.size * to_bridge;
      if (value >= kept->value) *kept = {effect, value, gauges->spots[most.gauge], crossing};
      ++kept;
    }
  }
  return extremes;
}

double Examiner::static_sag(const Dynamics& bridge) const {
  return static_sag_ * factor(bridge, Effect::sag);
}

// Equal steps miss the corners, so a history takes up to four to each of a sweep's.
History Examiner::history(const Dynamics& bridge, const Crossing& crossing,
                          std::optional<double> x) {
  constexpr double enough_rows = 12'000;
  const double speed = bridge.speed(crossing.speed_kmh);
  const double travel = speed * bridge.crossing_seconds(*train_, speed);
  int rung = Ladder(bridge.sweep_rule()).rung(speed);
  for (int i = 0; i < 2 * rungs_per_halving && travel / rung_distance(rung) < enough_rows; ++i)
    ++rung;

  const auto acceleration = [&](Way& way) {
    move(bridge, crossing, way, rung);
    auto& reader = std::ranges::find(way.channels, Effect::acceleration, &Channel::effect)->reader;
    return reader.largest(motion_.accelerations, motion_.grid).size;
  };
  std::vector<float> peaks(ways_.size());
  std::ranges::transform(ways_, peaks.begin(), acceleration);
  Way& way = ways_[std::ranges::max_element(peaks) - peaks.begin()];
  if (&way != &ways_.back()) move(bridge, crossing, way, rung);

  History history{crossing, motion_.time_step, {}, series_};
  for (auto& [effect, gauges, reader] : way.channels) {
    const std::vector<Spot>& spots = gauges->spots;
    std::size_t gauge = reader.largest(rows_of(effect), motion_.grid).gauge;
    if (x) gauge = nearest_on_line(spots, gauge, *x);
    auto values = reader.history(rows_of(effect), motion_.grid, gauge, motion_.displacements.rows);
    values.erase(values.begin());
    const double scale = factor(bridge, effect);
    for (float& value : values) value = static_cast<float>(value * scale);
    history.signals.push_back({effect, spots[gauge], std::move(values)});
  }
  return history;
}

const ForceTable& Examiner::forces(Way& way, int rung) const {
  if (std::exchange(way.rung, rung) != rung) {
    way.forces = tabulate_forces(way.passage, std::vector(model_->modes(), 1.0), *train_,
                                 rung_distance(rung));
  }
  return way.forces;
}

void Examiner::move(const Dynamics& bridge, const Crossing& crossing, Way& way, int rung) {
  if (train_->rides()) return ride(bridge, crossing, way.route);
  trace(bridge, forces(way, rung), rung_distance(rung), bridge.speed(crossing.speed_kmh), motion_);
}

void Examiner::ride(const Dynamics& bridge, const Crossing& crossing, Route route) {
  const Riding riding(*study_, bridge, *train_);
  RideBuilder builder(*study_, *model_, *train_, route);
  builder.add_sample(bridge, riding, crossing.sample);
  const RideLane& lane = builder.ride.lanes.emplace_back(
      builder.lane(bridge, riding, bridge.speed(crossing.speed_kmh)));
  const std::vector<float> record = record_ride(builder.ride);
  const std::size_t width = 2 * builder.ride.plan.modes + 2;
  motion_.grid = {lane.step};
  motion_.time_step = lane.time_step;
  replay(record, width, model_->modes(), bridge.stiffness() / bridge.load_factor, motion_);
  series_ = {{vehicle_acceleration_column, {}}, {wheel_unloading_column, {}}};
  for (std::size_t end = width; end <= record.size(); end += width) {
    series_[0].values.push_back(record[end - 2]);
    series_[1].values.push_back(record[end - 1]);
  }
}

const ModalRows& Examiner::rows_of(Effect effect) const {
  return effect == Effect::acceleration ? motion_.accelerations : motion_.displacements;
}

double Examiner::factor(const Dynamics& bridge, Effect effect) const {
  const double per_step = effect == Effect::acceleration ? std::pow(motion_.time_step, -2) : 1;
  return bridge.load_factor * to_si(bridge, effect) * per_step;
}

}  // namespace viaduct
