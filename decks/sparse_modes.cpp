// The modal models of decks whose matrices are solved sparsely.
#include "decks/sparse_modes.hpp"

#include "base/error.hpp"
#include "decks/limits.hpp"
#include "decks/plate.hpp"
#include "decks/reduction.hpp"

namespace viaduct {

Eigenmodes choose_modes(const Study& study, ModeChoice choice, SparseSystem& system,
                        const std::function<Curves(std::span<const double>)>& along) {
  if (choice.count) return system.lowest(*choice.count);
  for (std::size_t count = 8;; count = std::min<std::size_t>(2 * count, most_modes + 1)) {
    Eigenmodes modes = system.lowest(count);
    if (modes.count() == 0) return modes;
    const auto wanted =
        modes_by_code(modes.frequencies, choice.scale,
                      fundamental_mode(modes.frequencies, along(modes.vectors).amplitudes()));
    if (wanted) modes.keep(*wanted);
    if (modes.count() > most_modes) refuse_mode_count(study, choice.scale * modes.frequencies[0]);
    if (wanted || modes.count() < count) return modes;
  }
}

// The mesh depends on the highest frequency, which a first mesh bounds from above.
ModalModel plate_model(const Study& study, const Structure& structure, ModeChoice choice,
                       const Readout& readout) {
  const auto divide = [&](double frequency) {
    return divide_plate(structure, frequency, study.analysis.elements_per_span,
                        study.analysis.elements_across);
  };
  PlateDivision division = divide(0);
  for (bool is_final = false;; is_final = true) {
    check_plate_size(study, division.unknowns());
    const Mesh mesh = mesh_plate(structure, division);
    check_mesh(study, choice.count.value_or(code_least_modes), mesh.slices() * division.across);
    auto system = std::make_from_tuple<SparseSystem>(matrices_of(mesh));
    if (!system.stands()) {
      throw InputError("{}: the plate is free to move; check the units of its stiffnesses",
                       study.origins.elements);
    }
    Eigenmodes modes = choose_modes(study, choice, system, [&](std::span<const double> vectors) {
      return along_track(mesh, structure.tracks.front(), vectors);
    });
    const PlateDivision needed = divide(modes.frequencies.back());
    if (is_final || needed == division) {
      return reduce(
          structure, mesh, std::move(modes),
          [&](std::span<double> loads) { system.deflect(loads); }, std::nullopt, readout);
    }
    division = needed;
  }
}

}  // namespace viaduct
