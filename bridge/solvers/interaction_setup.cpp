// What one train of vehicles asks of a crossing of one bridge.
#include "bridge/solvers/interaction_setup.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "bridge/decks/size_limits.hpp"

namespace viaduct::bridge {
namespace {

/// A step in which a mass on this spring turns by a 40th of a period, and loses under a tenth of
/// its speed. The mobility is 1 over the mass.
double step_for(Spring spring, double mobility) {
  return 1 / std::max(40 / two_pi * std::sqrt(spring.stiffness * mobility),
                      10 * spring.damping * mobility);
}

/// `under` is the mobility of what the wheels stand on.
double step_for(const Suspension& own, double under) {
  if (own.vehicle.coaches == 0) return step_for(own.primary, 1 / own.body_mass + under);
  const auto at_end = [](double mass, double inertia, double length) {
    return std::max(2 / mass, length * length / (2 * inertia));
  };
  const double bogie = at_end(own.bogie_mass, own.bogie_inertia, own.vehicle.wheelbase);
  const double body = at_end(own.body_mass, own.body_inertia, own.vehicle.bogie_centres);
  return std::min(step_for(own.primary, bogie + under),
                  step_for(own.secondary, body + 2 / own.bogie_mass));
}

/// Whether a shape that moves there bends far more within a few centimetres than beside them.
bool is_sharp(const Curves& shapes, std::span<const double> amplitudes, double x) {
  constexpr double reach = 0.05;
  if (x - 5 * reach < shapes.start() || x + 5 * reach > shapes.end()) return false;
  for (std::size_t mode = 0; mode < shapes.count(); ++mode) {
    const auto at = [&](double steps) { return shapes.value(mode, x + (steps + 0.25) * reach); };
    const auto bend = [&](double steps) {
      return std::abs(at(steps - 1) - 2 * at(steps) + at(steps + 1));
    };
    if (std::max(std::abs(at(-1)), std::abs(at(1))) > 0.1 * std::ranges::max(amplitudes) &&
        bend(0) > std::max(1e-4 * amplitudes[mode], 10 * std::max(bend(-3), bend(3))))
      return true;
  }
  return false;
}

/// A wheelset that had to follow a hinge would strike it the harder, the shorter the time step.
void refuse_sharp_joints(const Study& study, const ModalModel& model) {
  for (const Track& track : model.tracks) {
    std::vector<double> joints = track.joints;
    const std::vector<double>& breaks =
        track.shapes.breaks();  // an import may have rows within one
    for (std::size_t i = 1; i + 1 < breaks.size(); ++i) {
      if (10 * (breaks[i + 1] - breaks[i]) < breaks[i] - breaks[i - 1]) joints.push_back(breaks[i]);
    }
    if (joints.empty()) continue;
    const std::vector<double> amplitudes = track.shapes.amplitudes();
    for (const double x : joints) {
      if (!is_sharp(track.shapes, amplitudes, x)) continue;
      throw InputError(
          "{}: vehicles need rails to lead them over the joint at x = {:.4g} m; set layer = true "
          "in [track]",
          study.origins.trains, x);
    }
  }
}

}  // namespace

std::vector<LoadShare> load_shares(const Study& study) {
  return study.way.layer ? TrackLayer(study.mean).spread() : std::vector<LoadShare>(1);
}

Profile profile_of(const Study& study, std::int64_t sample) {
  return study.way.irregularity ? ProfileDrawer(*study.way.irregularity).draw(study.seed, sample)
                                : study.way.measured;
}

InteractionSetup::InteractionSetup(const Study& study, const BridgeSample& bridge,
                                   const Train& train)
    : suspensions(suspensions_of(train.vehicles, *bridge.properties, bridge.load_factor)),
      rule(bridge.step_rule()),
      study_(&study),
      bridge_(&bridge),
      train_(&train) {
  const PermanentWay& way = study.way;
  if (way.layer) {
    layer.emplace(*bridge.properties);
    reach_ = 6 / TrackLayer(study.mean).wave_number;
  }
  if (!layer &&
      std::ranges::any_of(suspensions, [](const Suspension& own) { return own.wheelset_mass > 0; }))
    refuse_sharp_joints(study, *bridge.model);
  const double deck = bridge.model->mobility / bridge.mass;
  double& time = rule.longest_time;
  for (const Suspension& own : suspensions) {
    const double wheel = layer ? 1 / (own.wheelset_mass + layer->mass) : deck;
    time = std::min(time, step_for(own, wheel));
    longest_stride_seconds_ = std::min(longest_stride_seconds_, 3 * step_for(own, 0));
    // A wheel on its bed is well damped, and so needs fewer steps in a period.
    if (layer) time = std::min(time, 1.5 * step_for(layer->bed, wheel + deck));
    if (!way.is_smooth()) settling_seconds_ = std::max(settling_seconds_, own.settling_seconds());
  }
  if (study.analysis.method == Method::modal)
    time = std::min(time, study.analysis.time_step.value_or(time));
  if (!way.is_smooth()) {
    cell_ = way.irregularity ? way.irregularity->spacing() : way.measured.spacing;
    rule.longest_distance = std::min(rule.longest_distance, cell_ / 2);
  }
  if (study.analysis.method == Method::modal) {
    const double slowest = bridge.speed(study.speeds_kmh.front());
    check_step(study, train, bridge.crossing_seconds(train, slowest) + settling_seconds_,
               rule.time(study, slowest));
  }
  if (!way.measured.slopes.empty()) check_profile();
}

double InteractionSetup::approach(Route route, double speed) const {
  double length = settling_seconds_ * speed;
  if (!study_->way.measured.slopes.empty()) {
    length = std::min(length, room(route, false) - train_->length());
  }
  return std::max(length, reach_);
}

// A step that is given is kept throughout, and a layer is too stiff for any longer one.
int InteractionSetup::stride(double step, double speed) const {
  if (layer || study_->analysis.time_step) return 1;
  const double longest = std::min(1.5 * cell_, longest_stride_seconds_ * speed);
  if (4 * step <= longest) return 4;
  return 2 * step <= longest ? 2 : 1;
}

double InteractionSetup::missing_approach() const {
  const double speed = bridge_->speed(study_->speeds_kmh.back());
  double missing = 0;
  for (const Route route : study_->routes(bridge_->model->symmetries)) {
    missing = std::max(missing, settling_seconds_ * speed - approach(route, speed));
  }
  return missing;
}

double InteractionSetup::room(Route route, bool beyond) const {
  const Curves& shapes = bridge_->model->tracks[route.track].shapes;
  return route.backwards == beyond ? shapes.start() - study_->way.measured_from
                                   : study_->way.measured_to - shapes.end();
}

void InteractionSetup::check_profile() const {
  const double before = train_->length() + reach_;
  const double after_exit = bridge_->speed(study_->speeds_kmh.back()) * bridge_->free_seconds();
  for (const Route route : study_->routes(bridge_->model->symmetries)) {
    const double beyond =
        train_->length() + std::max(after_exit - (route.backwards ? profile_run_out : 0), 0.0);
    if (room(route, false) > before - 1e-6 && room(route, true) > beyond - 1e-6) continue;
    const Curves& shapes = bridge_->model->tracks[route.track].shapes;
    throw InputError(
        "{}: the profile runs from x_m = {:g} to {:g}, but the axles of {} run from {:g} to {:g} "
        "in a crossing at {:g} km/h; lengthen it, with x_m from the deck's start",
        study_->origins.profile, study_->way.measured_from, study_->way.measured_to, train_->name,
        std::floor(shapes.start() - (route.backwards ? beyond : before)),
        std::ceil(shapes.end() + (route.backwards ? before : beyond)), study_->speeds_kmh.back());
  }
}

}  // namespace viaduct::bridge
