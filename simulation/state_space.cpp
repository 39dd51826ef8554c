// The state_space method: hands each bridge's crossings to the Fortran solver.
#include "simulation/state_space.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "algebra/functions.hpp"
#include "compute/host.hpp"
#include "decks/bands.hpp"
#include "decks/beam.hpp"

namespace viaduct {
namespace {

/// As a viaduct_deck has them.
struct TrackTerms {
  TrackTerms(const Mesh& mesh, double offset) {
    for (std::size_t slice = 0; slice < mesh.slices(); ++slice) {
      const Strand strand = strand_of(mesh, slice, offset);
      for (auto cubic = strand.cubics.begin(); const Dof& dof : strand.element->dofs) {
        unknowns.push_back(dof.unknown + 1);
        for (const double term : *cubic++) cubics.push_back(dof.factor * term);
      }
    }
  }

  std::vector<int> unknowns;
  std::vector<double> cubics;
};

thread_local std::exception_ptr exponential_failure;  // which may not pass through Fortran

void exponentiate(int order, double* matrix) noexcept try {
  const auto host = host_backend.open(0);
  ServerGrid grid(*host);
  Slab borrowed(Memory(Memory(), matrix), {order, order});
  const Distributed value =
      function_of({grid, std::move(borrowed)}, Function::exp, Expansion::taylor).matrix;
  get(*grid.stream, value.share(), matrix);
} catch (...) {
  exponential_failure = std::current_exception();
}

void solve_sample(const Study& study, const Dynamics& sample, std::span<const Train> trains,
                  std::size_t column, Peaks& peaks) {
  const ModalModel& model = *sample.model;
  const double time_step = sample.step_rule().time(study, sample.speed(study.speeds_kmh.front()));
  std::vector<viaduct_crossing> by_cell;
  for (const Train& train : trains) {
    for (const double speed_kmh : study.speeds_kmh) {
      const double speed = sample.speed(speed_kmh);
      const double duration = sample.crossing_seconds(train, speed);
      by_cell.push_back({static_cast<int>(train.loads.size()), train.positions.data(),
                         train.loads.data(), speed, static_cast<int>(duration / time_step)});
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
  const TrackTerms track(mesh, sample.structure->tracks.front());
  const viaduct_deck deck{bands.view(),
                          static_cast<int>(mesh.slices()),
                          static_cast<int>(track.unknowns.size() / mesh.slices()),
                          mesh.nodes.data(),
                          track.unknowns.data(),
                          track.cubics.data()};
  std::vector<double> points;
  points.reserve(model.points.spots.size());
  for (const Spot& spot : model.points.spots) points.push_back(spot.x);
  const viaduct_integration integration{time_step,     sample.damping_ratio,
                                        modes,         static_cast<int>(points.size()),
                                        points.data(), exponentiate};
  std::vector<double> displacements(cells.size());
  std::vector<double> accelerations(cells.size());
  if (!viaduct_solve_state_space(&deck, &integration, static_cast<int>(cells.size()),
                                 longest_first.data(), displacements.data(),
                                 accelerations.data())) {
    throw OffloadFailure();
  }
  if (exponential_failure) std::rethrow_exception(std::exchange(exponential_failure, {}));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t index = peaks.index(cells[i], column);
    peaks.displacements[index] = static_cast<float>(displacements[i] * sample.load_factor);
    peaks.accelerations[index] = static_cast<float>(accelerations[i] * sample.load_factor);
  }
}

}  // namespace

void solve_state_space(const Study& study, std::span<const Dynamics> samples,
                       std::span<const Train> trains, Peaks& peaks) {
  for (std::size_t i = 0; i < samples.size(); ++i)
    solve_sample(study, samples[i], trains, i, peaks);
}

// Each unknown has a rate too.
int state_space_order(const Dynamics& bridge) {
  return 2 * static_cast<int>(bridge.model->unknowns);
}

}  // namespace viaduct
