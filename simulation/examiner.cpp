// Examines crossings one at a time.
#include "simulation/examiner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compute/host.hpp"

namespace viaduct {

namespace {

const ModalRows& rows_of(const Motion& motion, Effect effect) {
  return effect == Effect::acceleration ? motion.accelerations : motion.displacements;
}

double factor_of(const Dynamics& bridge, const Motion& motion, Effect effect) {
  const double per_step = effect == Effect::acceleration ? std::pow(motion.time_step, -2) : 1;
  return bridge.load_factor * to_si(bridge, effect) * per_step;
}

}  // namespace

double to_si(const Dynamics& bridge, Effect effect) {
  return is_force(effect) ? 1 : 1 / bridge.stiffness();
}

Check uplift_check(const Dynamics& bridge, const Extreme& pull) {
  const Gauges& bearings = *bridge.model->gauges_of(Effect::uplift);
  const auto bearing = std::ranges::find(bearings.spots, pull.spot) - bearings.spots.begin();
  return {Rule::uplift, pull.value, bridge.mass * bearings.permanent[bearing], pull.crossing,
          pull.spot};
}

void keep_worse(const Dynamics& bridge, const Extreme& other, Extreme& kept) {
  const auto size = [&](const Extreme& most) {
    return most.effect == Effect::uplift ? uplift_check(bridge, most).utilisation() : most.value;
  };
  if (size(other) > size(kept)) kept = other;
}

Examiner::Examiner(const Study& study, SharedModel model, const Train& train, double longest_step)
    : study_(&study), model_(std::move(model)), train_(&train), longest_step_(longest_step) {
  for (const Route route : study.routes(model_->symmetric))
    ways_.push_back({route, Passage(model_->tracks[route.track], route.backwards), {}, {}, {}});
}

std::vector<Effect> Examiner::effects() const {
  std::vector all{Effect::displacement, Effect::acceleration};
  for (const Gauges& gauges : model_->effects) all.push_back(gauges.effect);
  return all;
}

GaugeReader& Examiner::reader(Way& way, Effect effect) const {
  return way.readers
      .try_emplace(effect, *model_, *model_->gauges_of(effect), way.route.track, way.passage,
                   *train_, longest_step_)
      .first->second;
}

std::vector<Extreme> Examiner::examine(const Dynamics& bridge, const Crossing& crossing,
                                       Profiles* profiles) {
  return examine(bridge, crossing, effects(), profiles);
}

Extreme Examiner::examine(const Dynamics& bridge, const Crossing& crossing, Effect effect) {
  return examine(bridge, crossing, {&effect, 1}, nullptr).front();
}

std::vector<Extreme> Examiner::examine(const Dynamics& bridge, const Crossing& crossing,
                                       std::span<const Effect> effects, Profiles* profiles) {
  const int rung = Ladder(bridge.sweep_rule()).rung(bridge.speed(crossing.speed_kmh));
  std::vector<Extreme> extremes;
  for (std::size_t route = 0; route < ways_.size(); ++route) {
    move(bridge, crossing, ways_[route], rung);
    for (std::size_t i = 0; i < effects.size(); ++i) {
      const Extreme found = read(bridge, crossing, effects[i], route, motion_, profiles);
      route == 0 ? extremes.push_back(found) : keep_worse(bridge, found, extremes[i]);
    }
  }
  return extremes;
}

Extreme Examiner::read(const Dynamics& bridge, const Crossing& crossing, Effect effect,
                       std::size_t route, const Motion& motion, Profiles* profiles) {
  const std::vector<Spot>& spots = model_->gauges_of(effect)->spots;
  const double factor = factor_of(bridge, motion, effect);
  std::vector<Range> pulls;
  std::span<Range> ranges;
  if (effect == Effect::uplift) {
    pulls.assign(spots.size(), {0, std::numeric_limits<float>::infinity()});
    ranges = pulls;
  } else if (profiles != nullptr) {
    (*profiles)[effect].resize(spots.size());
    ranges = (*profiles)[effect];
  }
  const Reading most =
      reader(ways_[route], effect).largest(rows_of(motion, effect), motion.grid, ranges, factor);
  if (pulls.empty()) return {effect, most.size * factor, spots[most.gauge], crossing};
  Extreme worst{effect, 0, spots.front(), crossing};
  for (std::size_t i = 0; i < spots.size(); ++i)
    keep_worse(bridge, {effect, -pulls[i].low, spots[i], crossing}, worst);
  return worst;
}

Signal Examiner::signal(const Dynamics& bridge, Effect effect, std::size_t route,
                        const Motion& motion, std::optional<double> x) {
  const std::vector<Spot>& spots = model_->gauges_of(effect)->spots;
  const ModalRows& rows = rows_of(motion, effect);
  GaugeReader& own = reader(ways_[route], effect);
  std::size_t gauge = own.largest(rows, motion.grid).gauge;
  if (x) gauge = nearest_on_line(spots, gauge, *x);
  std::vector<float> values = own.history(rows, motion.grid, gauge, motion.displacements.rows);
  values.erase(values.begin());
  const double factor = factor_of(bridge, motion, effect);
  for (float& value : values) value = static_cast<float>(value * factor);
  return {effect, spots[gauge], std::move(values)};
}

std::vector<Range> Examiner::static_ranges(Effect effect) {
  const int rung = static_cast<int>(
      std::ceil(rung_height(model_->resolution.half_wave / StepRule::per_half_wave)));
  std::vector<Range> ranges(model_->gauges_of(effect)->spots.size());
  for (Way& way : ways_) {
    const Motion slow =
        crawl(*model_, forces(way, rung), rung_distance(rung), study_->attachments.size());
    reader(way, effect).largest(slow.displacements, slow.grid, ranges);
  }
  return ranges;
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
    return reader(way, Effect::acceleration).largest(motion_.accelerations, motion_.grid).size;
  };
  std::vector<float> peaks(ways_.size());
  std::ranges::transform(ways_, peaks.begin(), acceleration);
  const std::size_t route = std::ranges::max_element(peaks) - peaks.begin();
  if (route + 1 < ways_.size()) move(bridge, crossing, ways_[route], rung);

  History history{crossing, motion_.time_step, {}, series_};
  for (const Effect effect : effects()) {
    if (is_tabulated(effect)) history.signals.push_back(signal(bridge, effect, route, motion_, x));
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
  const std::vector factors(model_->modes(),
                            static_cast<float>(bridge.stiffness() / bridge.load_factor));
  replay(record, width, 0, factors, motion_.displacements);
  replay(record, width, width / 2 - 1, factors, motion_.accelerations);
  series_ = {{vehicle_acceleration_column, {}}, {wheel_unloading_column, {}}};
  for (std::size_t end = width; end <= record.size(); end += width) {
    series_[0].values.push_back(record[end - 2]);
    series_[1].values.push_back(record[end - 1]);
  }
}

}  // namespace viaduct
