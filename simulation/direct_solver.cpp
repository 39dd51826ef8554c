// The direct method.
#include "simulation/direct_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "compute/subnormals.hpp"
#include "simulation/direct_inputs.hpp"
#include "simulation/effort.hpp"
#include "simulation/state_space.hpp"

namespace viaduct {
namespace {

// The rule lengthens a period of n steps by 3.3 / n^2, which must be small beside the damping.
constexpr double steps_per_first_period = 200;
constexpr double steps_per_highest_period = 60;

std::vector<double> times(double factor, std::vector<double> values) {
  for (double& value : values) value *= factor;
  return values;
}

std::string name_of(const Attachment& part) {
  return part.is_bearing() ? fmt::format("bearing_{}_support_{}", part.part, part.support)
                           : fmt::format("damper_{}", part.part);
}

std::vector<std::string> columns_of(const Study& study) {
  std::vector<std::string> columns{vehicle_acceleration_column, wheel_unloading_column, "work_J",
                                   "energy_J", "absorbed_J"};
  for (const Attachment& part : study.attachments) {
    columns.insert(columns.end(), {name_of(part) + "_stroke_m", name_of(part) + "_force_N"});
  }
  return columns;
}

}  // namespace

double direct_time_step(const Study& study, const Dynamics& bridge) {
  const double fastest = bridge.speed(study.speeds_kmh.back());
  double step = std::min({bridge.step_rule().time(study, fastest),
                          hertz / (steps_per_first_period * bridge.first_frequency()),
                          hertz / (steps_per_highest_period * bridge.highest_frequency())});
  for (const Train& train : study.trains) {
    if (train.rides())
      step = std::min(step, Riding(study, bridge, train).rule.time(study, fastest));
  }
  for (const Attachment& part : study.attachments) {
    if (part.kind != Attachment::Kind::tuned_mass) continue;
    const double hz = *(*bridge.properties)[{Property::tuned_frequency, part.part}];
    step = std::min(step, 1 / (steps_per_highest_period * hz));
  }
  step = study.analysis.time_step.value_or(step);
  const Train& longest = study.longest_train();
  check_step(study, longest,
             bridge.crossing_seconds(longest, bridge.speed(study.speeds_kmh.front())), step);
  return step;
}

viaduct_storage storage_of(const FullModel& model) {
  constexpr int widest_band = 32;
  int width = 0;
  std::size_t entries = 0;
  for (const SparseMatrix* matrix : {&model.stiffness, &model.mass}) {
    entries = std::max(entries, matrix->values.size());
    for (std::size_t i = 0; i < matrix->values.size(); ++i) {
      width = std::max(width, matrix->rows[i] - matrix->columns[i]);
    }
  }
  if (width <= widest_band) return viaduct_storage::band;
  const bool half_full = 4.0 * static_cast<double>(entries) > std::pow(model.stiffness.order, 2);
  return half_full ? viaduct_storage::dense : viaduct_storage::sparse;
}

DirectSolver::DirectSolver(const Study& study, const Dynamics& bridge)
    : study_(&study),
      bridge_(&bridge),
      time_step_(direct_time_step(study, bridge)),
      profile_(profile_of(study, bridge.sample)) {
  const ModalModel& model = *bridge.model;
  const FullModel& full = *model.full;
  const std::vector<double> stiffness = times(bridge.stiffness(), full.stiffness.values);
  const std::vector<double> mass = times(bridge.mass, full.mass.values);
  const std::vector<double> frequencies = times(bridge.scale, model.frequencies);
  const std::vector<double> shapes = times(1 / std::sqrt(bridge.mass), full.shapes);
  std::vector<double> ratios = model.extra_damping;
  for (double& ratio : ratios) ratio += bridge.damping_ratio;
  std::vector<viaduct_law> laws;
  laws.reserve(study.attachments.size());
  for (const Attachment& part : study.attachments) laws.push_back(law_of(part, *bridge.properties));

  const viaduct_full_deck deck{
      .unknowns = full.stiffness.order,
      .stiffness = {view(full.stiffness.rows), view(full.stiffness.columns), view(stiffness)},
      .mass = {view(full.mass.rows), view(full.mass.columns), view(mass)},
      .storage = storage_of(full),
      .solve =
          [](void* context, double factor, int columns, double* loads) {
            auto& self = *static_cast<DirectSolver*>(context);
            const std::size_t order = self.bridge_->model->full->mass.order;
            self.solve_sparse(factor, {loads, order * columns});
          },
      .context = this,
      .frequencies = view(frequencies),
      .damping_ratios = view(ratios),
      .shapes = view(shapes),
      .points = view(full.points),
      .strokes = view(full.strokes),
      .laws = laws.data(),
      .time_step = time_step_,
      .iterations = study.analysis.newton_iterations};
  fortran_.reset(viaduct_open_direct(&deck));
  if (!fortran_) {
    throw InputError("{}: the deck is free to move; check the units of its stiffnesses",
                     study.origins.elements);
  }
}

void DirectSolver::solve_sparse(double factor, std::span<double> loads) {
  if (!sparse_) {
    const FullModel& full = *bridge_->model->full;
    SparseMatrix sum = full.mass;
    sum.values = times(bridge_->mass, full.mass.values);
    for (std::size_t i = 0;
         const double value : times(factor * bridge_->stiffness(), full.stiffness.values)) {
      sum.add(full.stiffness.rows[i], full.stiffness.columns[i], value);
      ++i;
    }
    sparse_.emplace(std::move(sum), full.mass);
  }
  sparse_->deflect(loads);
}

int DirectSolver::last_step(const Train& train, double speed) const {
  return static_cast<int>(std::ceil(bridge_->crossing_seconds(train, speed) / time_step_));
}

std::vector<viaduct_journey> DirectSolver::cross(const Train& train, Route route,
                                                 std::span<const double> speeds_kmh,
                                                 const viaduct_record* record) {
  std::optional<Riding> riding;
  if (train.rides()) riding.emplace(*study_, *bridge_, train);
  const DirectWay way(*study_, *bridge_->model, route, profile_, riding);
  const DirectTrain stock(train, bridge_->load_factor, riding);
  const viaduct_train given = stock.view();
  std::vector<viaduct_journey> journeys(speeds_kmh.size());
  for (auto speed_kmh = speeds_kmh.begin(); viaduct_journey & journey : journeys) {
    journey.speed = bridge_->speed(*speed_kmh++);
    const double approach = riding ? riding->approach(route, journey.speed) : 0;
    journey.first_step = -static_cast<int>(approach / (journey.speed * time_step_));
    journey.last_step = last_step(train, journey.speed);
  }
  // All lanes run as long as the slowest, so only dense products are worth many.
  const int lanes = storage_of(*bridge_->model->full) == viaduct_storage::dense ? 256 : 16;
  [[maybe_unused]] const NoSubnormals quick;
  for (int first = 0, all = static_cast<int>(journeys.size()); first < all; first += lanes) {
    if (!viaduct_cross_direct(fortran_.get(), &way.view(), &given, std::min(lanes, all - first),
                              &journeys[first], record)) {
      throw OffloadFailure();
    }
  }
  return journeys;
}

void DirectSolver::solve(const Train& train, std::size_t first_cell, std::size_t column,
                         Peaks& peaks) {
  for (std::size_t i = 0; i < study_->speeds_kmh.size(); ++i)
    peaks.clear(peaks.index(first_cell + i, column));
  const auto single = [](double value) { return static_cast<float>(value); };
  for (const Route route : study_->routes()) {
    for (std::size_t cell = first_cell;
         const viaduct_journey& found : cross(train, route, study_->speeds_kmh)) {
      const std::size_t at = peaks.index(cell++, column);
      if (found.failed_step <= found.last_step)
        peaks.details[at].failed_at = found.failed_step * time_step_;
      peaks.raise(at, {single(found.displacement), single(found.acceleration),
                       single(found.body_acceleration), single(found.unloading),
                       static_cast<std::uint32_t>(found.displacement_point),
                       static_cast<std::uint32_t>(found.acceleration_point)});
    }
  }
}

History DirectSolver::history(const Crossing& crossing, std::optional<double> x) {
  const Train& train = study_->trains[crossing.train];
  const std::vector<Spot>& spots = bridge_->model->points.spots;
  Route route;
  viaduct_journey worst{};
  for (const Route each : study_->routes()) {
    const viaduct_journey found = cross(train, each, {&crossing.speed_kmh, 1}).front();
    if (found.acceleration >= worst.acceleration) std::tie(route, worst) = std::pair(each, found);
  }
  const auto point = [&](int peak) {
    return x ? static_cast<int>(nearest_on_line(spots, peak, *x)) : peak;
  };
  const std::vector<std::string> columns = columns_of(*study_);
  const std::size_t width = 2 + columns.size();
  std::vector<double> rows(width * (worst.last_step + 1));
  const viaduct_record record{point(worst.displacement_point), point(worst.acceleration_point),
                              rows.data()};
  const int steps = cross(train, route, {&crossing.speed_kmh, 1}, &record).front().failed_step;

  const auto column = [&](std::size_t number) {
    std::vector<float> values(std::max(steps, 1));
    for (std::size_t row = 0; row < values.size(); ++row)
      values[row] = static_cast<float>(rows[row * width + number]);
    return values;
  };
  History history{crossing,
                  time_step_,
                  {{Effect::displacement, spots[record.displacement_point], column(0)},
                   {Effect::acceleration, spots[record.acceleration_point], column(1)}},
                  {}};
  for (std::size_t i = train.rides() ? 0 : 2; i < columns.size(); ++i) {
    history.series.push_back({columns[i], column(2 + i)});
  }
  return history;
}

}  // namespace viaduct
