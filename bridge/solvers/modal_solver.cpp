// The modal method: sorts crossings into sweeps, has them run, and scales their peaks.
#include "bridge/solvers/modal_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/watch.hpp"
#include "bridge/solvers/force_table.hpp"
#include "compute/one_peak.hpp"

namespace viaduct::bridge {
namespace {

// In floats: 32 MB of tables in a sweep, and 64 MB kept for later tasks.
constexpr std::size_t sweep_budget = std::size_t{8} << 20U;
constexpr std::size_t store_budget = std::size_t{16} << 20U;
constexpr std::size_t search_budget = std::size_t{1} << 17U;  // 0.5 MB
constexpr std::size_t max_runs = 1024;

/// Lanes grouped by their step level.
std::map<int, std::vector<Lane>> sort_into_levels(std::span<const BridgeSample> samples,
                                                  std::span<const std::uint32_t> members,
                                                  std::span<const double> speeds_kmh,
                                                  const Peaks& peaks) {
  std::vector<StepLevels> ladders;
  for (const auto member : members) ladders.emplace_back(samples[member].sweep_rule());
  std::map<int, std::vector<Lane>> step_levels;
  for (std::size_t speed = 0; speed < speeds_kmh.size(); ++speed) {
    const double speed_height = level_height(speeds_kmh[speed] * kmh);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const auto index = static_cast<std::uint32_t>(peaks.index(speed, members[i]));
      const BridgeSample& sample = samples[members[i]];
      const int step_level = sample.speed_factor == 1
                                 ? ladders[i].level_at_height(speed_height)
                                 : ladders[i].step_level(sample.speed(speeds_kmh[speed]));
      step_levels[step_level].push_back({members[i], index, speeds_kmh[speed]});
    }
  }
  return step_levels;
}

/// By the wavelength of their first mode. Neighbours then move alike, and so let the kernel skip
/// the same steps.
std::vector<Lane> in_tune(std::span<const BridgeSample> samples, std::span<const Lane> lanes) {
  std::vector<std::pair<float, std::uint32_t>> order;
  order.reserve(lanes.size());
  for (const Lane& lane : lanes) {
    const BridgeSample& sample = samples[lane.sample];
    order.emplace_back(sample.speed(lane.speed_kmh) / sample.scale, order.size());
  }
  std::ranges::sort(order, {}, [](const auto& entry) { return entry.first; });
  std::vector<Lane> sorted;
  sorted.reserve(lanes.size());
  for (const auto& [wavelength, place] : order) sorted.push_back(lanes[place]);
  return sorted;
}

}  // namespace

/// What all sweeps of one modal model have in common.
struct ModalSolver::Prepared {
  // Each mode's amplitude moves from its shape to its force, which leaves no shape above 1.
  Prepared(SharedModel shared, std::span<const Route> routes) : model(std::move(shared)) {
    const std::size_t modes = model->modes();
    std::vector<double> amplitudes(modes);
    const std::vector<double>& shapes = model->points.modal;
    for (std::size_t i = 0; i < shapes.size(); ++i)
      amplitudes[i % modes] = std::max(amplitudes[i % modes], std::abs(shapes[i]));
    for (const auto [track, backwards] : routes)
      passages.emplace_back(model->tracks[track], backwards).shapes.scale(amplitudes);
    oscillators = oscillators_of(*model, kernel_width(static_cast<int>(modes)), amplitudes);
  }

  SharedModel model;
  std::vector<Passage> passages;  // of each route
  Sweep oscillators;
};

/// The sweep that is being gathered for the bridges of one modal model.
struct ModalSolver::Group {
  /// Where a lane's peaks go, and the factors from the kernel's units to SI.
  struct Destination {
    std::uint32_t index;
    float displacement, acceleration;
  };
  /// Where a run's peaks go, and whether those of another route are there already.
  struct Target {
    std::size_t offset;
    bool occupied;
  };

  void add_lane(const BridgeSample& sample, double time_step, std::uint32_t index) {
    const double per_mass = sample.load_factor / sample.mass;
    sweep.phase_steps.push_back(static_cast<float>(sample.frequency(0) * time_step));
    sweep.damping_ratios.push_back(static_cast<float>(sample.damping_ratio));
    destinations.push_back({index, static_cast<float>(per_mass * time_step * time_step),
                            static_cast<float>(per_mass)});
    if (!selection || selection->displacement_floor + selection->acceleration_floor == 0) return;
    sweep.displacement_floors.push_back(selection->displacement_floor /
                                        destinations.back().displacement);
    sweep.acceleration_floors.push_back(selection->acceleration_floor /
                                        destinations.back().acceleration);
  }

  std::shared_ptr<const Prepared> prepared;
  std::optional<Selection> selection;
  Sweep sweep = prepared->oscillators;
  std::vector<Destination> destinations{};  // of each lane, under the first train
  std::vector<Target> targets{};            // of each run
};

void ModalSolver::solve(std::span<const BridgeSample> samples, std::span<const Train> trains,
                        Peaks& peaks) {
  std::map<const ModalModel*, std::vector<std::uint32_t>> groups;
  for (std::uint32_t i = 0; i < samples.size(); ++i) groups[samples[i].model.get()].push_back(i);
  for (const auto& [model, members] : groups) {
    solve_group(samples, sort_into_levels(samples, members, study_->speeds_kmh, peaks), trains, {},
                peaks);
  }
}

void ModalSolver::solve(std::span<const BridgeSample> samples, const Train& train,
                        std::span<const Lane> lanes, Peaks& peaks,
                        std::optional<Selection> selection) {
  std::map<const ModalModel*, StepLevelRange> groups;
  for (const Lane& lane : lanes) {
    const BridgeSample& sample = samples[lane.sample];
    groups[sample.model.get()]
          [StepLevels(sample.sweep_rule()).step_level(sample.speed(lane.speed_kmh))]
              .push_back(lane);
  }
  for (const auto& [model, step_levels] : groups)
    solve_group(samples, step_levels, {&train, 1}, selection, peaks);
}

std::shared_ptr<const ModalSolver::Prepared> ModalSolver::prepared(const SharedModel& model) {
  std::shared_ptr<const Prepared>& known = prepared_[model];
  if (!known) known = std::make_shared<const Prepared>(model, study_->routes(model->symmetries));
  return known;
}

void ModalSolver::solve_group(std::span<const BridgeSample> samples,
                              const StepLevelRange& step_levels, std::span<const Train> trains,
                              std::optional<Selection> selection, Peaks& peaks) {
  const BridgeSample& first = samples[step_levels.begin()->second.front().sample];
  if (std::exchange(structure_, first.structure) != first.structure) {
    tables_.clear();  // of another structure, which will not come again
    prepared_.clear();
    table_values_ = 0;
  }
  Group group{prepared(first.model), selection};
  const std::size_t first_route = selection ? selection->route : 0;
  const std::size_t end_route = selection ? first_route + 1 : group.prepared->passages.size();
  std::size_t gathered_values = 0;
  for (const auto& [step_level, lanes] : step_levels) {
    const auto first_lane = static_cast<int>(group.destinations.size());
    const double distance = level_distance(step_level);
    for (const auto [sample, index, speed_kmh] : in_tune(samples, lanes)) {
      group.add_lane(samples[sample], distance / samples[sample].speed(speed_kmh), index);
    }
    for (std::size_t train = 0; train < trains.size(); ++train) {
      for (std::size_t route = first_route; route < end_route; ++route) {
        if (gathered_values > sweep_budget || group.sweep.runs.size() == max_runs) {
          run(group, peaks);
          gathered_values = 0;
        }
        const auto forces = table(group, route, trains[train], step_level);
        gathered_values += forces->values.size();
        group.sweep.runs.push_back({forces, first_lane, static_cast<int>(lanes.size())});
        group.targets.push_back(
            {peaks.index(train * study_->speeds_kmh.size(), 0), route > first_route});
      }
    }
  }
  run(group, peaks);
}

void ModalSolver::run(Group& group, Peaks& peaks) {
  heed_watch();
  unit_peaks_.resize(2 * group.sweep.crossings());
  const bool is_of_one_peak =
      group.selection && suits_one_peak(group.sweep) &&
      std::isinf(group.selection->displacement_floor + group.selection->acceleration_floor);
  is_of_one_peak ? host_sweep_one_peak(group.sweep, unit_peaks_)
                 : sweeper_(group.sweep, unit_peaks_);
  const float* unit = unit_peaks_.data();
  for (auto target = group.targets.begin(); const Run& run : group.sweep.runs) {
    const auto put = [occupied = target->occupied](float value, float& place) {
      if (!occupied || surpasses(value, place)) place = value;
    };
    for (int lane = 0; lane < run.lanes; ++lane) {
      const Group::Destination& to = group.destinations[run.first_lane + lane];
      put(unit[lane] * to.displacement, peaks.displacements[target->offset + to.index]);
      put(unit[run.lanes + lane] * to.acceleration, peaks.accelerations[target->offset + to.index]);
    }
    unit += std::ptrdiff_t{2} * run.lanes;
    ++target;
  }
  group.sweep.runs.clear();
  group.targets.clear();
}

std::shared_ptr<ForceTable> ModalSolver::table(const Group& group, std::size_t route,
                                               const Train& train, int step_level) {
  const std::tuple key{group.prepared->model, route, &train, step_level};
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
  auto forces = std::make_shared<ForceTable>(
      tabulate_forces(group.prepared->passages[route], train, level_distance(step_level)));
  // One bridge's search is soon done with a table. The next then reuses its memory, while cached.
  if (group.selection && !study_->is_random() && table_values_ > search_budget) {
    tables_.clear();
    table_values_ = 0;
  }
  // Tasks go through their tables in a cycle, so keeping the first beats keeping the latest.
  if (table_values_ + forces->values.size() <= store_budget) {
    table_values_ += forces->values.size();
    tables_[key] = forces;
  }
  return forces;
}

}  // namespace viaduct::bridge
