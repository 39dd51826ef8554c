// Solves any crossings of a study's bridges, each by the method that it needs.
#include "bridge/solvers/crossing_solver.hpp"

#include <algorithm>
#include <iterator>

#include "bridge/solvers/state_space.hpp"

namespace viaduct::bridge {

Solvers::Solvers(const Study& study, const Kernels& kernels)
    : modal(study, study.analysis.double_precision ? double_sweep : kernels.sweep),
      rides(study, kernels.ride),
      elsewhere(kernels.in_full) {
  if (study.solver) routine.emplace(study);
}

CrossingSolver::CrossingSolver(const Study& study, Solvers& solvers, Method method, bool bounds,
                               Profiles* profiles)
    : study_(&study), solvers_(&solvers), method_(method), bounds_(bounds), profiles_(profiles) {}

void CrossingSolver::sweep(const Task& task, std::span<const BridgeSample> samples, Peaks& peaks) {
  const auto trains = std::span(study_->trains).subspan(task.first_train, task.trains);
  peaks.resize(trains.size() * study_->speeds_kmh.size(), samples.size());
  if (method_ == Method::state_space) {
    sweep_state_space(task, samples, peaks);
  } else {
    solvers_->modal.solve(samples, trains, peaks);
  }
  if (study_->has_plain_peaks()) peaks.add_details();
  const std::vector<BridgeSample> whole = for_bounds(samples);
  for (int own = 0; own < task.trains && (study_->has_plain_peaks() || !whole.empty()); ++own) {
    const std::vector<Lane> lanes = grid_lanes(peaks, own);
    replace_plain(samples, task.first_train + own, lanes, peaks);
    add_bounds(whole, task.first_train + own, lanes, peaks);
  }
}

Peaks CrossingSolver::solve(std::span<const BridgeSample> samples, int train,
                            std::span<const Lane> lanes) {
  Peaks peaks;
  peaks.resize(1, lanes.size());
  const Train& stock = study_->trains[train];
  const bool is_plain = !stock.rides() && method_ != Method::direct && method_ != Method::user;
  is_plain ? solvers_->modal.solve(samples, stock, lanes, peaks) : peaks.add_details();
  replace_plain(samples, train, lanes, peaks);
  add_bounds(for_bounds(samples), train, lanes, peaks);
  return peaks;
}

Peaks CrossingSolver::solve(const BridgeSample& bridge, const FullCrossings& crossings) {
  const std::vector<double>& speeds_kmh = crossings.speeds_kmh;
  if (method_ == Method::state_space) {
    return solve_state_space(
        *study_, bridge, std::span(study_->trains).subspan(crossings.first_train, crossings.trains),
        speeds_kmh);
  }
  std::vector<Lane> lanes(speeds_kmh.size());
  for (std::uint32_t i = 0; i < lanes.size(); ++i) lanes[i] = {0, i, speeds_kmh[i]};
  Peaks peaks;
  peaks.resize(lanes.size(), 1);
  peaks.add_details();
  solve_in_full({&bridge, 1}, crossings.first_train, std::move(lanes), peaks);
  return peaks;
}

Peaks CrossingSolver::solve_elsewhere(const BridgeSample& bridge, int first_train, int trains,
                                      std::vector<double> speeds_kmh) {
  FullPeaks found = solvers_->elsewhere({*bridge.properties, bridge.sample, first_train, trains,
                                         std::move(speeds_kmh), profiles_ != nullptr});
  if (profiles_ != nullptr) widen(*profiles_, found.profiles);
  return std::move(found.peaks);
}

void CrossingSolver::sweep_state_space(const Task& task, std::span<const BridgeSample> samples,
                                       Peaks& peaks) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Peaks found =
        solvers_->elsewhere
            ? solve_elsewhere(samples[i], task.first_train, task.trains, study_->speeds_kmh)
            : solve_state_space(*study_, samples[i],
                                std::span(study_->trains).subspan(task.first_train, task.trains),
                                study_->speeds_kmh);
    for (std::size_t cell = 0; cell < peaks.cells; ++cell)
      peaks.take(peaks.index(cell, i), found, cell);
  }
}

std::vector<Lane> CrossingSolver::grid_lanes(const Peaks& peaks, int own_train) const {
  std::vector<Lane> lanes;
  for (std::uint32_t sample = 0; sample < peaks.samples; ++sample) {
    for (std::size_t cell = own_train * study_->speeds_kmh.size();
         const double speed_kmh : study_->speeds_kmh)
      lanes.push_back({sample, static_cast<std::uint32_t>(peaks.index(cell++, sample)), speed_kmh});
  }
  return lanes;
}

void CrossingSolver::replace_plain(std::span<const BridgeSample> samples, int train,
                                   std::span<const Lane> lanes, Peaks& peaks) {
  std::vector<Lane> in_full;
  if (method_ == Method::direct || method_ == Method::user) {
    in_full.assign(lanes.begin(), lanes.end());
  } else if (study_->trains[train].rides()) {
    solvers_->rides.solve(samples, study_->trains[train], {lanes.begin(), lanes.end()}, peaks);
    std::ranges::copy_if(lanes, std::back_inserter(in_full), [&](const Lane& lane) {
      return peaks.details[lane.index].lifts_a_wheel();
    });
  }
  solve_in_full(samples, train, std::move(in_full), peaks);
}

void CrossingSolver::solve_in_full(std::span<const BridgeSample> samples, int train,
                                   std::vector<Lane> lanes, Peaks& peaks) {
  std::ranges::stable_sort(lanes, {}, &Lane::sample);
  for (auto first = lanes.begin(); first != lanes.end();) {
    const BridgeSample& bridge = samples[first->sample];
    const auto own = std::ranges::equal_range(first, lanes.end(), first->sample, {}, &Lane::sample);
    first = own.end();
    if (method_ == Method::user) {
      solvers_->routine->solve(bridge, train, own, peaks);
      continue;
    }
    if (solvers_->elsewhere) {
      std::vector<double> speeds_kmh(own.size());
      std::ranges::transform(own, speeds_kmh.begin(), &Lane::speed_kmh);
      const Peaks found = solve_elsewhere(bridge, train, 1, std::move(speeds_kmh));
      for (std::size_t i = 0; const Lane& lane : own) peaks.take(lane.index, found, i++);
      continue;
    }
    if (!direct_ || direct_->bridge().properties != bridge.properties)
      direct_.emplace(*study_, bridge);
    direct_->solve(train, own, peaks, profiles_);
  }
}

std::vector<BridgeSample> CrossingSolver::for_bounds(std::span<const BridgeSample> samples) const {
  const auto is_narrow = [](const BridgeSample& bridge) {
    return bridge.model->whole_deck != nullptr;
  };
  if (!bounds_ || method_ == Method::direct ||
      (method_ != Method::user && std::ranges::none_of(samples, is_narrow))) {
    return {};
  }
  std::vector<BridgeSample> whole(samples.begin(), samples.end());
  for (BridgeSample& bridge : whole) {
    if (is_narrow(bridge)) bridge.model = bridge.model->whole_deck;
  }
  return whole;
}

void CrossingSolver::add_bounds(std::span<const BridgeSample> whole, int train,
                                std::span<const Lane> lanes, Peaks& peaks) {
  if (whole.empty()) return;
  std::vector<Lane> own(lanes.begin(), lanes.end());
  for (std::uint32_t index = 0; Lane & lane : own) lane.index = index++;
  Peaks found;
  found.resize(1, own.size());
  const Train& stock = study_->trains[train];
  if (stock.rides()) {
    found.add_details();
    solvers_->rides.solve(whole, stock, own, found);
  } else {
    solvers_->modal.solve(whole, stock, own, found);
  }
  peaks.bounding_accelerations.resize(peaks.accelerations.size());
  for (std::size_t i = 0; i < lanes.size(); ++i)
    peaks.bounding_accelerations[lanes[i].index] = found.accelerations[i];
}

}  // namespace viaduct::bridge
