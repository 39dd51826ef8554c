// Examines crossings one at a time.
#include "bridge/solvers/response_recovery.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/watch.hpp"
#include "compute/host.hpp"
#include "compute/subnormals.hpp"

namespace viaduct::bridge {

namespace {

double factor_of(const BridgeSample& bridge, const Motion& motion, Effect effect) {
  const double per_step = effect == Effect::acceleration ? std::pow(motion.time_step, -2) : 1;
  return bridge.load_factor * to_si(bridge, effect) * per_step;
}

}  // namespace

double to_si(const BridgeSample& bridge, Effect effect) {
  return is_force(effect) ? 1 : 1 / bridge.stiffness();
}

double permanent_reaction(const BridgeSample& bridge, const Location& bearing) {
  const OutputChannels& bearings = *bridge.model->channels_of(Effect::uplift);
  return bridge.permanent(
      bearings, std::ranges::find(bearings.locations, bearing) - bearings.locations.begin());
}

double uplift_utilisation(double pull, double permanent_reaction) {
  if (pull >= lifted_utilisation * permanent_reaction) return lifted_utilisation;
  return pull == 0 ? 0 : pull / permanent_reaction;
}

double severity(const BridgeSample& bridge, const Extreme& most) {
  return most.effect == Effect::uplift
             ? uplift_utilisation(most.value, permanent_reaction(bridge, most.location))
             : most.value;
}

void keep_worse(const BridgeSample& bridge, const Extreme& other, Extreme& kept) {
  if (severity(bridge, other) > severity(bridge, kept)) kept = other;
}

ResponseRecovery::ResponseRecovery(const Study& study, SharedModel model, const Train& train,
                                   double longest_step)
    : study_(&study), model_(std::move(model)), train_(&train) {
  const double step = std::max(longest_step, crawl_step(*model_, train));
  for (const Route route : study.routes(model_->symmetries)) {
    const Passage passage(model_->tracks[route.track], route.backwards);
    Way& way = ways_.emplace_back(Way{route, passage, {train, passage.shapes.end()}});
    way.crawl = crawl(*model_, forces(way, step), step, study.attachments.size());
  }
}

ChannelReader& ResponseRecovery::reader(Way& way, Effect effect) {
  const OutputChannels& channels = *model_->channels_of(effect);
  if (!way.readers.contains(effect))
    tabulated_ += way.crawl.displacements.rows * (channels.locations.size() + model_->modes());
  const std::size_t track = way.route.track;
  return (effect == Effect::acceleration
              ? way.readers.try_emplace(effect, channels)
              : way.readers.try_emplace(effect, channels, model_->tracks[track], track, way.passage,
                                        *train_, way.gaps, way.crawl))
      .first->second;
}

const ModalRows& ResponseRecovery::rows_of(const Way& way, Motion& motion, Effect effect) {
  const bool is_acceleration = effect == Effect::acceleration;
  const ModalRows& rows = is_acceleration ? motion.accelerations : motion.displacements;
  if (rows.stage_starts.empty())
    is_acceleration ? enclose_accelerations(motion) : enclose_displacements(motion, way.crawl);
  return rows;
}

std::vector<Extreme> ResponseRecovery::examine(const BridgeSample& bridge, const Crossing& crossing,
                                               Profiles* profiles) {
  return examine(bridge, crossing, model_->all_effects(), profiles);
}

Extreme ResponseRecovery::examine(const BridgeSample& bridge, const Crossing& crossing,
                                  Effect effect) {
  return examine(bridge, crossing, {&effect, 1}, nullptr).front();
}

std::vector<Extreme> ResponseRecovery::examine(const BridgeSample& bridge, const Crossing& crossing,
                                               std::span<const Effect> effects,
                                               Profiles* profiles) {
  [[maybe_unused]] const NoSubnormals quick;
  const int step_level =
      StepLevels(bridge.sweep_rule()).step_level(bridge.speed(crossing.speed_kmh));
  std::vector<Extreme> extremes;
  for (std::size_t route = 0; route < ways_.size(); ++route) {
    move(bridge, crossing, ways_[route], step_level);
    for (std::size_t i = 0; i < effects.size(); ++i) {
      const Extreme found = read(bridge, crossing, effects[i], route, motion_, profiles);
      route == 0 ? extremes.push_back(found) : keep_worse(bridge, found, extremes[i]);
    }
  }
  return extremes;
}

Extreme ResponseRecovery::read(const BridgeSample& bridge, const Crossing& crossing, Effect effect,
                               std::size_t route, Motion& motion, Profiles* profiles) {
  const std::vector<Location>& locations = model_->channels_of(effect)->locations;
  const double factor = factor_of(bridge, motion, effect);
  std::vector<Range> pulls;
  std::span<Range> ranges;
  if (effect == Effect::uplift) {
    pulls.assign(locations.size(), {0, std::numeric_limits<float>::infinity()});
    ranges = pulls;
  } else if (profiles != nullptr && study_->profiles(effect)) {
    (*profiles)[effect].resize(locations.size());
    ranges = (*profiles)[effect];
  }
  const Reading most =
      reader(ways_[route], effect)
          .largest(rows_of(ways_[route], motion, effect), motion.grid, ranges, factor);
  if (pulls.empty()) return {effect, most.size * factor, locations[most.channel], crossing};
  Extreme worst{effect, 0, locations.front(), crossing};
  for (std::size_t i = 0; i < locations.size(); ++i)
    keep_worse(bridge, {effect, -pulls[i].low, locations[i], crossing}, worst);
  return worst;
}

Signal ResponseRecovery::signal(const BridgeSample& bridge, Effect effect, std::size_t route,
                                Motion& motion, std::optional<double> x) {
  const std::vector<Location>& locations = model_->channels_of(effect)->locations;
  std::size_t channel = reader(ways_[route], effect)
                            .largest(rows_of(ways_[route], motion, effect), motion.grid)
                            .channel;
  if (x) channel = nearest_on_line(locations, channel, *x);
  return {effect, locations[channel], values_of(bridge, effect, route, motion, channel)};
}

std::vector<float> ResponseRecovery::values_of(const BridgeSample& bridge, Effect effect,
                                               std::size_t route, Motion& motion,
                                               std::size_t channel, double unit) {
  std::vector<float> values = reader(ways_[route], effect)
                                  .history(rows_of(ways_[route], motion, effect), motion.grid,
                                           channel, motion.displacements.rows);
  values.erase(values.begin());
  const double factor = unit * factor_of(bridge, motion, effect);
  for (float& value : values) value = static_cast<float>(value * factor);
  return values;
}

std::size_t ResponseRecovery::move_on_worst_route(const BridgeSample& bridge,
                                                  const Crossing& crossing, int step_level) {
  const auto acceleration = [&](Way& way) {
    move(bridge, crossing, way, step_level);
    return reader(way, Effect::acceleration)
        .largest(rows_of(way, motion_, Effect::acceleration), motion_.grid)
        .size;
  };
  std::vector<float> peaks(ways_.size());
  std::ranges::transform(ways_, peaks.begin(), acceleration);
  const std::size_t route = std::ranges::max_element(peaks) - peaks.begin();
  if (route + 1 < ways_.size()) move(bridge, crossing, ways_[route], step_level);
  return route;
}

ModalHistory ResponseRecovery::modal_history(const BridgeSample& bridge, const Crossing& crossing) {
  [[maybe_unused]] const NoSubnormals quick;
  const int step_level =
      StepLevels(bridge.sweep_rule()).step_level(bridge.speed(crossing.speed_kmh));
  const Way& way = ways_[move_on_worst_route(bridge, crossing, step_level)];
  const auto in_si = [&](const ModalRows& rows, Effect effect) {
    const auto factor = static_cast<float>(factor_of(bridge, motion_, effect));
    std::vector<float> values;
    for (std::size_t row = 1; row < motion_.displacements.rows; ++row) {
      for (std::size_t m = 0; m < model_->modes(); ++m)
        values.push_back(factor * rows.values[row * rows.width + m]);
    }
    return values;
  };
  return {way.route, way.passage.entry, motion_.time_step,
          in_si(motion_.displacements, Effect::displacement),
          in_si(motion_.accelerations, Effect::acceleration)};
}

// Equal steps miss the corners, so a history takes up to four to each of a sweep's.
History ResponseRecovery::history(const BridgeSample& bridge, const Crossing& crossing,
                                  std::optional<double> x) {
  constexpr double enough_rows = 12'000;
  [[maybe_unused]] const NoSubnormals quick;
  const double speed = bridge.speed(crossing.speed_kmh);
  const double travel = speed * bridge.crossing_seconds(*train_, speed);
  int step_level = StepLevels(bridge.sweep_rule()).step_level(speed);
  for (int i = 0; i < 2 * levels_per_halving && travel / level_distance(step_level) < enough_rows;
       ++i)
    ++step_level;

  const std::size_t route = move_on_worst_route(bridge, crossing, step_level);
  History history{crossing, motion_.time_step, {}, series_};
  for (const Effect effect : model_->all_effects()) {
    if (is_tabulated(effect)) history.signals.push_back(signal(bridge, effect, route, motion_, x));
  }
  if (model_->channels_of(Effect::output) == nullptr) return history;
  for (std::size_t channel = 0; const auto& [column, unit] : model_->imported->spatial->outputs)
    history.series.push_back(
        {column, values_of(bridge, Effect::output, route, motion_, channel++, unit)});
  return history;
}

const ForceTable& ResponseRecovery::forces(Way& way, double step) {
  constexpr std::size_t budget = std::size_t{4} << 20U;  // 16 MB
  if (const auto known = way.forces.find(step); known != way.forces.end()) return known->second;
  std::size_t kept = 0;
  for (const auto& [other, table] : way.forces) kept += table.values.size();
  if (kept > budget) way.forces.clear();
  const ForceTable& table = way.forces[step] = tabulate_forces(way.passage, *train_, step);
  tabulated_ += 2 * table.values.size();  // with room for a motion
  return table;
}

void ResponseRecovery::move(const BridgeSample& bridge, const Crossing& crossing, Way& way,
                            int step_level) {
  heed_watch();
  if (train_->rides()) return ride(bridge, crossing, way.route);
  const double step = level_distance(step_level);
  trace(bridge, forces(way, step), step, bridge.speed(crossing.speed_kmh), motion_);
}

void ResponseRecovery::ride(const BridgeSample& bridge, const Crossing& crossing, Route route) {
  const InteractionSetup riding(*study_, bridge, *train_);
  InteractionBuilder builder(*study_, *model_, *train_, route);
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

}  // namespace viaduct::bridge
