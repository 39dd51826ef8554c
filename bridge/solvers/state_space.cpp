// The state_space method: hands each bridge's crossings to the Fortran solver.
#include "bridge/solvers/state_space.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "algebra/functions.hpp"
#include "base/watch.hpp"
#include "bridge/decks/bands.hpp"
#include "bridge/decks/beam.hpp"
#include "bridge/solvers/direct_inputs.hpp"
#include "compute/host.hpp"
#include "fortran_bridge/state_space.h"

namespace viaduct::bridge {
namespace {

thread_local std::exception_ptr exponential_failure;  // which may not pass through Fortran

void exponentiate(int order, double* matrix) noexcept try {
  const auto host = host_backend.open(0);
  ServerGrid grid(*host);
  DeviceMatrix borrowed(Memory(Memory(), matrix), {order, order});
  const Distributed value =
      function_of({grid, std::move(borrowed)}, Function::exp, Expansion::taylor).matrix;
  get(*grid.stream, value.share(), matrix);
} catch (...) {
  exponential_failure = std::current_exception();
}

}  // namespace

Peaks solve_state_space(const Study& study, const BridgeSample& sample,
                        std::span<const Train> trains, std::span<const double> speeds_kmh) {
  const ModalModel& model = *sample.model;
  const double time_step = sample.step_rule().time(study, sample.speed(study.speeds_kmh.front()));
  const std::vector<Route> routes = study.routes(model.symmetries);
  std::deque<DirectWay> rails;
  std::deque<DirectAxles> axles;
  std::vector<viaduct_way> ways;
  std::vector<viaduct_crossing> by_cell;  // route after route
  for (const Route route : routes) {
    const auto way = static_cast<int>(ways.size());
    ways.push_back(rails.emplace_back(study, model, route, Profile(), std::nullopt).view());
    for (const Train& train : trains) {
      const viaduct_axles loads = axles.emplace_back(study, sample, train, route).view();
      for (const double speed_kmh : speeds_kmh) {
        const double speed = sample.speed(speed_kmh);
        by_cell.push_back({loads, way, speed,
                           static_cast<int>(sample.crossing_seconds(train, speed) / time_step)});
      }
    }
  }
  std::vector<std::size_t> cells(by_cell.size());
  std::iota(cells.begin(), cells.end(), 0);
  std::ranges::stable_sort(cells, std::greater(), [&](auto cell) { return by_cell[cell].steps; });
  std::vector<viaduct_crossing> longest_first(cells.size());
  std::ranges::transform(cells, longest_first.begin(), [&](auto cell) { return by_cell[cell]; });

  const auto modes = static_cast<int>(model.modes());
  const Mesh mesh = mesh_beam(*sample.structure, modes, study.analysis.elements_per_span);
  const Bands bands(mesh, {sample.stiffness(), sample.mass});
  const viaduct_deck deck{bands.view(), view(model.full->points), static_cast<int>(ways.size()),
                          ways.data()};
  const viaduct_integration integration{time_step, sample.damping_ratio, modes, exponentiate};
  std::vector<double> displacements(cells.size());
  std::vector<double> accelerations(cells.size());
  if (!viaduct_solve_state_space(&deck, &integration, static_cast<int>(cells.size()),
                                 longest_first.data(), displacements.data(),
                                 accelerations.data())) {
    throw OffloadFailure();
  }
  heed_watch();
  if (exponential_failure) std::rethrow_exception(std::exchange(exponential_failure, {}));
  const auto raise = [](double found, float& peak) {
    if (surpasses(static_cast<float>(found), peak)) peak = static_cast<float>(found);
  };
  Peaks peaks;
  peaks.resize(trains.size() * speeds_kmh.size(), 1);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    raise(displacements[i], peaks.displacements[cells[i] % peaks.cells]);
    raise(accelerations[i], peaks.accelerations[cells[i] % peaks.cells]);
  }
  return peaks;
}

// Each unknown has a rate too.
int state_space_order(const BridgeSample& bridge) {
  return 2 * static_cast<int>(bridge.model->unknowns);
}

}  // namespace viaduct::bridge
