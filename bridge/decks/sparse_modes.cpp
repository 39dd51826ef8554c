// The modes of decks whose matrices are solved sparsely.
#include "bridge/decks/sparse_modes.hpp"

#include <tuple>

#include "base/error.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/decks/reduction.hpp"

namespace viaduct::bridge {
namespace {

PlateDivision division_for(const Study& study, const Structure& structure, double frequency) {
  PlateDivision division = divide_plate(structure, frequency, study.analysis.elements_per_span,
                                        study.analysis.elements_across);
  check_plate_size(study, division.unknowns());
  return division;
}

}  // namespace

PlateSolver::Meshed::Meshed(const Study& study, const Structure& structure,
                            double highest_frequency)
    : division(division_for(study, structure, highest_frequency)),
      mesh(mesh_plate(structure, division)),
      system(std::make_from_tuple<SparseSystem>(matrices_of(mesh))) {
  if (system.stands()) return;
  throw InputError("{}: the plate is free to move; check the units of its stiffnesses",
                   study.origins.elements);
}

PlateSolver::PlateSolver(const Study& study, const Structure& structure)
    : study_(&study), structure_(&structure), first_(study, structure, 0) {}

const Eigenmodes& PlateSolver::at_least(int count) {
  for (int round = next_mode_count(0);; round = next_mode_count(round)) {
    if (!rounds_.contains(round))
      rounds_[round] = checked_for_rounding(*study_, first_.mesh, first_.system.lowest(round));
    if (round >= count) return rounds_[round];
  }
}

ModeList PlateSolver::list(int count) {
  ModeList list = list_modes(*structure_, first_.mesh, at_least(count));
  if (std::ssize(list.frequencies) < count) list.next_frequency = HUGE_VAL;
  return list;
}

ModalModel PlateSolver::model(int count, const Readout& readout) {
  check_mesh(*study_, count, first_.mesh.slices() * first_.division.across);
  Eigenmodes modes = at_least(count);
  modes.keep(count);
  std::optional<Meshed> finer;
  if (division_for(*study_, *structure_, modes.frequencies.back()) != first_.division)
    modes = finer.emplace(*study_, *structure_, modes.frequencies.back()).system.lowest(count);
  Meshed& meshed = finer ? *finer : first_;
  return reduce(
      *structure_, meshed.mesh, std::move(modes),
      [&](std::span<double> loads) { meshed.system.deflect(loads); }, std::nullopt, readout);
}

}  // namespace viaduct::bridge
