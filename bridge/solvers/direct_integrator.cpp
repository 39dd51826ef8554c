// The direct method on one linear deck: hands its crossings to the Fortran integrator.
#include "bridge/solvers/direct_integrator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/watch.hpp"
#include "bridge/solvers/direct_inputs.hpp"
#include "bridge/solvers/state_space.hpp"
#include "compute/subnormals.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_traced_values = std::size_t{16} << 20U;  // 64 MB

std::vector<double> times(double factor, std::vector<double> values) {
  for (double& value : values) value *= factor;
  return values;
}

std::string name_of(const BearingOrDamper& part) {
  return part.is_bearing() ? fmt::format("bearing_{}_support_{}", part.part, part.support)
                           : fmt::format("damper_{}", part.part);
}

std::vector<std::string> columns_of(const Study& study) {
  std::vector<std::string> columns{vehicle_acceleration_column, wheel_unloading_column, "work_J",
                                   "energy_J", "absorbed_J"};
  for (const BearingOrDamper& part : study.attachments) {
    columns.insert(columns.end(), {name_of(part) + "_stroke_m", name_of(part) + "_force_N"});
  }
  return columns;
}

}  // namespace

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

DirectIntegrator::DirectIntegrator(const Study& study, const BridgeSample& bridge, double time_step)
    : study_(&study),
      bridge_(&bridge),
      time_step_(time_step),
      routes_(study.routes(bridge.model->symmetries)),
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
  for (const BearingOrDamper& part : study.attachments) laws.push_back(law_of(part, bridge));

  const viaduct_full_deck deck{
      .unknowns = full.stiffness.order,
      .stiffness = {view(full.stiffness.rows), view(full.stiffness.columns), view(stiffness)},
      .mass = {view(full.mass.rows), view(full.mass.columns), view(mass)},
      .storage = storage_of(full),
      .solve =
          [](void* context, double factor, int columns, double* loads) {
            auto& self = *static_cast<DirectIntegrator*>(context);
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

void DirectIntegrator::solve_sparse(double factor, std::span<double> loads) {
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

int DirectIntegrator::last_step(const Train& train, double speed) const {
  return static_cast<int>(std::ceil(bridge_->crossing_seconds(train, speed) / time_step_));
}

std::size_t DirectIntegrator::trace_width() const {
  return bridge_->model->modes() + study_->attachments.size();
}

void DirectIntegrator::cross(const Train& train, Route route, std::span<const double> speeds_kmh,
                             const TraceTaker& take, const viaduct_record* record) {
  std::optional<InteractionSetup> riding;
  if (train.rides()) riding.emplace(*study_, *bridge_, train);
  const DirectWay way(*study_, *bridge_->model, route, profile_, riding);
  const DirectTrain stock(train, bridge_->load_factor, riding);
  const DirectAxles axles(*study_, *bridge_, train, route);
  const viaduct_train given = stock.view();
  const viaduct_axles at_rest = axles.view();
  // All lanes run as long as the slowest, so only dense products are worth many.
  const std::size_t lanes = storage_of(*bridge_->model->full) == viaduct_storage::dense ? 256 : 16;
  [[maybe_unused]] const NoSubnormals quick;
  for (std::size_t done = 0; done < speeds_kmh.size();) {
    std::vector<viaduct_journey> journeys;
    std::vector<std::vector<float>> traces;
    for (std::size_t values = 0; done + journeys.size() < speeds_kmh.size() &&
                                 journeys.size() < lanes && values < max_traced_values;
         values += traces.back().size()) {
      const double speed = bridge_->speed(speeds_kmh[done + journeys.size()]);
      viaduct_journey& journey = journeys.emplace_back();
      journey.speed = speed;
      journey.first_step =
          -static_cast<int>((riding ? riding->approach(route, speed) : 0) / (speed * time_step_));
      journey.last_step = last_step(train, speed);
      journey.trace = traces.emplace_back(trace_width() * (journey.last_step + 1)).data();
    }
    if (!viaduct_cross_direct(fortran_.get(), &way.view(), &given, &at_rest,
                              static_cast<int>(journeys.size()), journeys.data(), record)) {
      throw OffloadFailure();
    }
    heed_watch();
    for (std::size_t i = 0; i < journeys.size(); ++i) take(done++, journeys[i], traces[i]);
  }
}

// Response recovery reads the normalised structure under the trains as they are given.
Motion DirectIntegrator::motion_of(const viaduct_journey& journey,
                                   std::span<const float> trace) const {
  std::vector factors(trace_width(), static_cast<float>(1 / bridge_->load_factor));
  std::fill_n(factors.begin(), bridge_->model->modes(),
              bridge_->stiffness() / std::sqrt(bridge_->mass) / bridge_->load_factor);
  Motion motion;
  motion.grid = {journey.speed * time_step_};
  motion.time_step = time_step_;
  replay(trace, trace_width(), 0, factors, motion.displacements);
  return motion;
}

// While a bilinear bearing holds, the deck's matrix gives all of its force.
bool DirectIntegrator::shows_yielding(std::span<const float> trace) const {
  for (std::size_t column = bridge_->model->modes();
       const BearingOrDamper& part : study_->attachments) {
    for (std::size_t at = column++;
         part.kind == BearingOrDamper::Kind::bilinear && at < trace.size(); at += trace_width()) {
      if (trace[at] != 0) return true;
    }
  }
  return false;
}

ResponseRecovery& DirectIntegrator::recovery_for(const Train& train) {
  if (!recovery_ || &recovery_->train() != &train) {
    recovery_.emplace(*study_, bridge_->model, train,
                      bridge_->speed(study_->speeds_kmh.back()) * time_step_);
  }
  return *recovery_;
}

std::vector<DirectCrossing> DirectIntegrator::solve(int train, std::span<const double> speeds_kmh,
                                                    Profiles* profiles) {
  const Train& stock = study_->trains[train];
  const ModalModel& model = *bridge_->model;
  std::vector<DirectCrossing> crossings(speeds_kmh.size());
  for (std::size_t route = 0; route < routes_.size(); ++route) {
    const auto take = [&](std::size_t i, const viaduct_journey& journey,
                          std::span<const float> trace) {
      const Crossing crossing{bridge_->sample, train, speeds_kmh[i]};
      DirectCrossing found{journey, {}, shows_yielding(trace), {}};
      found.effects = {{Effect::displacement, journey.displacement,
                        model.points.locations[journey.displacement_point], crossing},
                       {Effect::acceleration, journey.acceleration,
                        model.points.locations[journey.acceleration_point], crossing}};
      if (journey.failed_step <= journey.last_step) {
        found.failed_at = journey.failed_step * time_step_;
      } else if (!model.effects.empty()) {
        Motion motion = motion_of(journey, trace);
        for (const OutputChannels& channels : model.effects) {
          found.effects.push_back(recovery_for(stock).read(*bridge_, crossing, channels.effect,
                                                           route, motion, profiles));
        }
      }
      crossings[i].raise(*bridge_, found);
    };
    cross(stock, routes_[route], speeds_kmh, take);
  }
  return crossings;
}

void DirectCrossing::raise(const BridgeSample& bridge, const DirectCrossing& other) {
  if (other.failed_at) failed_at = other.failed_at;
  yielded = yielded || other.yielded;
  const viaduct_journey& theirs = other.peaks;
  if (!(theirs.displacement <= peaks.displacement)) {
    peaks.displacement = theirs.displacement;
    peaks.displacement_point = theirs.displacement_point;
  }
  if (!(theirs.acceleration <= peaks.acceleration)) {
    peaks.acceleration = theirs.acceleration;
    peaks.acceleration_point = theirs.acceleration_point;
  }
  peaks.body_acceleration = std::max(peaks.body_acceleration, theirs.body_acceleration);
  peaks.unloading = std::max(peaks.unloading, theirs.unloading);
  for (std::size_t i = 0; i < other.effects.size(); ++i) {
    if (i == effects.size()) effects.push_back(other.effects[i]);
    keep_worse(bridge, other.effects[i], effects[i]);
  }
}

History DirectIntegrator::history(const Crossing& crossing, std::optional<double> x) {
  const Train& train = study_->trains[crossing.train];
  const std::vector<Location>& locations = bridge_->model->points.locations;
  std::size_t route = 0;
  viaduct_journey worst{};
  for (std::size_t each = 0; each < routes_.size(); ++each) {
    cross(train, routes_[each], {&crossing.speed_kmh, 1},
          [&](std::size_t /*i*/, const viaduct_journey& found, std::span<const float> /*trace*/) {
            if (found.acceleration >= worst.acceleration)
              std::tie(route, worst) = std::pair(each, found);
          });
  }
  const auto point = [&](int peak) {
    return x ? static_cast<int>(nearest_on_line(locations, peak, *x)) : peak;
  };
  const std::vector<std::string> columns = columns_of(*study_);
  const std::size_t width = 2 + columns.size();
  std::vector<double> rows(width * (worst.last_step + 1));
  const viaduct_record record{point(worst.displacement_point), point(worst.acceleration_point),
                              rows.data()};
  Motion motion;
  cross(
      train, routes_[route], {&crossing.speed_kmh, 1},
      [&](std::size_t /*i*/, const viaduct_journey& found, std::span<const float> trace) {
        motion = motion_of(found, trace);
      },
      &record);

  const std::size_t steps = std::max(worst.failed_step, 1);
  const auto column = [&](std::size_t number) {
    std::vector<float> values(steps);
    for (std::size_t row = 0; row < steps; ++row)
      values[row] = static_cast<float>(rows[row * width + number]);
    return values;
  };
  History history{crossing,
                  time_step_,
                  {{Effect::displacement, locations[record.displacement_point], column(0)},
                   {Effect::acceleration, locations[record.acceleration_point], column(1)}},
                  {}};
  for (const OutputChannels& channels : bridge_->model->effects) {
    if (!is_tabulated(channels.effect)) continue;
    history.signals.push_back(
        recovery_for(train).signal(*bridge_, channels.effect, route, motion, x));
    history.signals.back().values.resize(steps);
  }
  for (std::size_t i = train.rides() ? 0 : 2; i < columns.size(); ++i) {
    history.series.push_back({columns[i], column(2 + i)});
  }
  return history;
}

}  // namespace viaduct::bridge
