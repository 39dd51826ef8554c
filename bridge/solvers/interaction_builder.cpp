// Lays out a train, a deck's modes and their crossings as an interaction batch.
#include "bridge/solvers/interaction_builder.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {
namespace {

std::array<double, VEHICLE_ROWS> numbers_of(const Suspension& own, double layer_mass) {
  std::array<double, VEHICLE_ROWS> rows{};
  rows[WHEELSET_MASS] = own.wheelset_mass;
  rows[PER_MOVING_MASS] = layer_mass > 0 ? 1 / (own.wheelset_mass + layer_mass) : 0;
  rows[PRIMARY_STIFFNESS] = own.primary.stiffness;
  rows[PRIMARY_DAMPING] = own.primary.damping;
  rows[SECONDARY_STIFFNESS] = own.secondary.stiffness;
  rows[SECONDARY_DAMPING] = own.secondary.damping;
  rows[BODY_NEAR] = -1 / own.body_mass;
  if (own.vehicle.coaches == 0) return rows;
  const double body = std::pow(own.vehicle.bogie_centres / 2, 2) / own.body_inertia;
  const double bogie = std::pow(own.vehicle.wheelbase / 2, 2) / own.bogie_inertia;
  rows[BODY_NEAR] = -1 / own.body_mass - body;
  rows[BODY_FAR] = -1 / own.body_mass + body;
  rows[BOGIE_NEAR] = -1 / own.bogie_mass - bogie;
  rows[BOGIE_FAR] = -1 / own.bogie_mass + bogie;
  return rows;
}

}  // namespace

int InteractionBuilder::append(const auto& values) {
  const auto offset = static_cast<int>(ride.shared.size());
  for (const auto value : values) ride.shared.push_back(static_cast<float>(value));
  return offset;
}

InteractionBuilder::InteractionBuilder(const Study& study, const ModalModel& model,
                                       const Train& train, Route route)
    : train_(&train), route_(route), mobility_(model.mobility), seed_(study.seed) {
  const Passage passage(model.tracks[route.track], route.backwards);

  RidePlan& plan = ride.plan;
  plan.modes = std::max(ride_widths.front(), static_cast<int>(model.modes()));
  add_modes(model);
  add_pieces(study.way.layer ? spread_out(passage.shapes, load_shares(study)) : passage.shapes);
  plan.axles = static_cast<int>(train.positions.size());
  plan.positions = append(train.positions);

  plan.vehicles = static_cast<int>(train.vehicles.size());
  std::vector<int> coaches(train.vehicles.size());
  std::ranges::transform(train.vehicles, coaches.begin(), &Vehicle::coaches);
  plan.coaches = append(coaches);
  plan.sample_rows = BRIDGE_ROWS + plan.axles * AXLE_ROWS + plan.vehicles * VEHICLE_ROWS;
  plan.state_rows = plan.axles * (UNDER + plan.modes);
  plan.has_layer = study.way.layer ? 1 : 0;
  if (!study.way.is_smooth()) add_profile(study.way, passage.entry);
}

void InteractionBuilder::add_profile(const PermanentWay& way, double entry) {
  RidePlan& plan = ride.plan;
  double spacing = way.measured.spacing;
  if (way.irregularity) {
    spacing = way.irregularity->spacing();
    drawer_.emplace(*way.irregularity);
    plan.cells = static_cast<int>(drawer_->cells());
    plan.harmonics = static_cast<int>(drawer_->amplitudes().size());
    plan.profile = append(drawer_->amplitudes());
    for (int i = 0; i < CIRCLE; ++i) append(std::array{std::sin(two_pi * i / 256)});
    for (int i = 0; i <= plan.cells / 4; ++i) append(std::array{std::cos(two_pi * i / plan.cells)});
  } else {
    plan.cells = static_cast<int>(way.measured.cells());
    plan.profile = append(way.measured.slopes);
  }
  const double per_metre = (route_.backwards ? -1 : 1) / spacing;
  plan.entry_cell = static_cast<float>((entry - way.measured.origin) / spacing);
  plan.cells_per_metre = static_cast<float>(per_metre);
  std::vector<double> behind = train_->positions;
  for (double& cells : behind) cells *= per_metre;
  plan.cells_behind = append(behind);
}

void InteractionBuilder::add_modes(const ModalModel& model) {
  const std::vector<double>& shapes = model.points.modal;
  for (const double shape : shapes) largest_shape = std::max(largest_shape, std::abs(shape));
  const Sweep deck =
      oscillators_of(model, ride_width(ride.plan.modes), std::vector(model.modes(), largest_shape));
  ride.plan.frequency_ratios = append(deck.frequency_ratios);
  ride.plan.extra_damping = append(deck.extra_damping);
  ride.plan.shapes = append(deck.shapes);
  ride.plan.points = deck.points;
}

void InteractionBuilder::add_pieces(const Curves& shapes) {
  RidePlan& plan = ride.plan;
  plan.pieces = static_cast<int>(shapes.pieces());
  plan.breaks = append(shapes.breaks());
  append(std::array{plan.pieces / (shapes.end() - shapes.start())});
  std::vector<double> cubics;
  for (std::size_t piece = 0; piece < shapes.pieces(); ++piece) {
    const double h = shapes.breaks()[piece + 1] - shapes.breaks()[piece];
    for (std::size_t mode = 0; mode < shapes.count(); ++mode) {
      const Curves::Cubic c = shapes.cubic(piece, mode);
      cubics.insert(cubics.end(), {c[0], c[1] / h, c[2] / (h * h), c[3] / (h * h * h)});
    }
    cubics.resize(4 * (piece + 1) * plan.modes);
  }
  plan.cubics = append(cubics);
}

void InteractionBuilder::add_sample(const BridgeSample& bridge, const InteractionSetup& riding,
                                    std::int64_t sample) {
  const Spring bed = riding.layer ? riding.layer->bed : Spring{};
  std::vector<double> rows{bridge.frequency(0), bridge.damping_ratio, 1 / bridge.mass,
                           bed.stiffness, bed.damping};
  rows.reserve(ride.plan.sample_rows);
  for (const Suspension& own : riding.suspensions) {
    const double relaxation = 1 / (1 + own.wheelset_mass * mobility_ / bridge.mass / 2);
    for (int axle = 0; axle < own.vehicle.axles(); ++axle) {
      rows.insert(rows.end(), {own.load_of(axle), -1 / own.load_of(axle), relaxation});
    }
  }
  for (const Suspension& own : riding.suspensions) {
    const auto numbers = numbers_of(own, riding.layer ? riding.layer->mass : 0);
    rows.insert(rows.end(), numbers.begin(), numbers.end());
  }
  ride.samples.resize(tiled_size(samples_ + 1, rows.size()));
  float* column = &ride.samples[column_start(samples_, rows.size())];
  for (std::size_t row = 0; row < rows.size(); ++row)
    column[row * TILE] = static_cast<float>(rows[row]);
  if (drawer_) {
    const std::vector<std::uint8_t> phases = drawer_->phases(seed_, sample);
    ride.phases.insert(ride.phases.end(), phases.begin(), phases.end());
  }
  ++samples_;
}

RideLane InteractionBuilder::lane(const BridgeSample& bridge, const InteractionSetup& riding,
                                  double speed) const {
  const auto step = static_cast<float>(level_distance(StepLevels(riding.rule).step_level(speed)));
  const double rows = bridge.crossing_seconds(*train_, speed) * speed / step;
  return {.sample = samples_ - 1,
          .stride = riding.stride(step, speed),
          .step = step,
          .per_step = 1 / step,
          .speed = static_cast<float>(speed),
          .time_step = static_cast<float>(step / speed),
          .first_row = static_cast<float>(-std::floor(riding.approach(route_, speed) / step)),
          .last_row = static_cast<float>(std::ceil(rows))};
}

void InteractionBuilder::clear() {
  ride.samples.clear();
  ride.phases.clear();
  ride.lanes.clear();
  samples_ = 0;
}

}  // namespace viaduct::bridge
