// A deck that is a plate.
#include <cmath>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "bridge/decks/deck_kind.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/decks/plate.hpp"
#include "bridge/decks/reduced_basis.hpp"
#include "bridge/decks/reduction.hpp"
#include "bridge/decks/sparse_system.hpp"
#include "bridge/decks/stretches.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

void check_plate(const GivenKeys& given) {
  given.need({plate_width, thickness, modulus, poisson, density}, "a plate");
}

/// The product of Poisson's two ratios.
double poisson_product(const LocalProperties& given) {
  return std::pow(*given[poisson], 2) * given[transverse_modulus].value_or(*given[modulus]) /
         *given[modulus];
}

// With no shear modulus given, Huber's: that of an isotropic plate with the mean properties.
Section plate_section(const Layout& /*layout*/, const LocalProperties& given) {
  const Rectangle slab{*given[plate_width], *given[thickness]};
  const double along = *given[modulus];
  const double across = given[transverse_modulus].value_or(along);
  const double product = poisson_product(given);
  const double hubers = std::sqrt(along * across) / (2 + 2 * std::sqrt(product));
  const double inertia = slab.second_moment() / (1 - product);
  Section section{.bending = along * inertia,
                  .torsion = 4 * given[shear_modulus].value_or(hubers) * slab.second_moment(),
                  .transverse = across * inertia,
                  .coupling = *given[poisson] * across * inertia,
                  .mass = *given[density] * slab.area() + given[added_mass].value_or(0)};
  constexpr double shear_coefficient = 5.0 / 6;
  section.shear = given[shear_stiffness].value_or(shear_coefficient * slab.area() * along /
                                                  (2 + 2 * *given[poisson]));
  section.transverse_shear = section.shear * across / along;
  if (section.shear != rigid) section.rotary_mass = *given[density] * slab.second_moment();
  const auto strip = given[ballast_width];
  (strip ? section.strip_mass : section.mass) += given.ballast_mass(strip.value_or(slab.width));
  return section;
}

std::optional<InvalidGeometry> find_invalid_plate(const Layout& layout,
                                                  const Properties& properties) {
  for (const auto& [start, end, given] : pieces_of(layout, properties)) {
    if (poisson_product(given) >= 1)
      return given.invalid(transverse_modulus, "too high for", modulus);
    if (given[ballast_width] > given[plate_width])
      return given.invalid(ballast_width, "more than", plate_width);
  }
  for (int track = 1; track <= layout.tracks; ++track) {
    const LocalProperties given{&properties, track};
    if (2 * std::abs(given[track_offset].value_or(0)) > *given[plate_width])
      return given.invalid(track_offset, "but counts from the centre line, and so is off",
                           plate_width);
  }
  return std::nullopt;
}

/// Solves one plate's sparse matrices, as far as its modes are asked for.
class PlateSolver : public ModeSolver {
 public:
  PlateSolver(const Study& study, const Structure& structure)
      : study_(&study), structure_(&structure), first_(study, structure, 0) {}

  ModeList list(int count) override;
  ModalModel model(int count, int meshed_for, const Readout& readout) override;
  void prepare_for(std::span<const Structure> variations, const Readout& readout,
                   int modes) override;
  std::unique_ptr<ModeSolver> solver_near(const Structure& structure) override;

 private:
  /// A mesh, and its factorised matrices.
  struct Meshed {
    Meshed(const Study& study, const Structure& structure, double highest_frequency);

    PlateDivision division;
    Mesh mesh;
    SparseSystem system;
  };

  const Eigenmodes& at_least(int count);

  const Study* study_;
  const Structure* structure_;
  Meshed first_;  // which bounds the frequencies from above
  std::map<int, Eigenmodes> rounds_;
  std::optional<ReducedBasis> basis_;
  int basis_modes_ = 0;
};

PlateDivision division_for(const Study& study, const Structure& structure, double frequency) {
  PlateDivision division = divide_plate(structure, frequency, study.analysis.elements_per_span,
                                        study.analysis.elements_across);
  check_plate_size(study, division.unknowns());
  return division;
}

PlateSolver::Meshed::Meshed(const Study& study, const Structure& structure,
                            double highest_frequency)
    : division(division_for(study, structure, highest_frequency)),
      mesh(mesh_plate(structure, division)),
      system(std::make_from_tuple<SparseSystem>(matrices_of(mesh))) {
  if (system.stands()) return;
  throw InputError("{}: the plate is free to move; check the units of its stiffnesses",
                   study.origins.elements);
}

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

ModalModel PlateSolver::model(int count, int /*meshed_for*/, const Readout& readout) {
  check_mesh(*study_, count, first_.mesh.slices() * first_.division.across);
  Eigenmodes modes = at_least(count);
  modes.keep(count);
  std::optional<Meshed> finer;
  if (division_for(*study_, *structure_, modes.frequencies.back()) != first_.division)
    modes = finer.emplace(*study_, *structure_, modes.frequencies.back()).system.lowest(count);
  Meshed& meshed = finer ? *finer : first_;
  return reduce(
      *structure_, meshed.mesh, std::move(modes),
      deflector_of(meshed.mesh, [&](std::span<double> loads) { meshed.system.deflect(loads); }),
      std::nullopt, readout);
}

/// Solves a plate in the basis of another, and in full if it needs more modes or a finer mesh.
class ReducedPlateSolver : public ModeSolver {
 public:
  /// The basis serves so many modes.
  ReducedPlateSolver(const Study& study, const Structure& structure, PlateDivision division,
                     ReducedBasis& basis, int modes)
      : study_(&study),
        structure_(&structure),
        division_(std::move(division)),
        basis_(&basis),
        mesh_(mesh_plate(structure, division_)),
        modes_(basis.lowest(structure, modes)) {}

  ModeList list(int count) override {
    return std::cmp_greater(count, modes_.count()) ? in_full().list(count)
                                                   : list_modes(*structure_, mesh_, modes_);
  }

  ModalModel model(int count, int meshed_for, const Readout& readout) override {
    if (std::cmp_greater(count, modes_.count()) ||
        division_for(*study_, *structure_, modes_.frequencies[count - 1]) != division_)
      return in_full().model(count, meshed_for, readout);
    Eigenmodes modes = modes_;
    modes.keep(count);
    return reduce(*structure_, mesh_, std::move(modes), basis_->deflector(*structure_),
                  std::nullopt, readout);
  }

 private:
  PlateSolver& in_full() { return full_ ? *full_ : full_.emplace(*study_, *structure_); }

  const Study* study_;
  const Structure* structure_;
  PlateDivision division_;
  ReducedBasis* basis_;
  Mesh mesh_;
  Eigenmodes modes_;
  std::optional<PlateSolver> full_;
};

// The basis has the modes, how they change with each variation, and the influence surfaces.
void PlateSolver::prepare_for(std::span<const Structure> variations, const Readout& readout,
                              int modes) {
  constexpr std::size_t max_shapes = 500;
  constexpr std::size_t max_values = 8'000'000;  // 64 MB, of which a few copies are made
  const Eigenmodes& lowest = at_least(modes);
  const std::size_t room = std::min(max_values, max_shapes * first_.mesh.unknowns);
  if (lowest.vectors.size() * (1 + variations.size()) > room ||
      for_meshing(*structure_) != *structure_ ||
      division_for(*study_, *structure_, lowest.frequencies[modes - 1]) != first_.division)
    return;
  std::vector<double> shapes = lowest.vectors;
  const auto deflect = [&](std::span<double> loads) {
    first_.system.deflect(loads);
    shapes.insert(shapes.end(), loads.begin(), loads.end());
  };
  const Mesher mesher = [division = first_.division](const Structure& structure) {
    return mesh_plate(structure, division);
  };
  for (const Structure& variation : variations) {
    if (!is_near(*structure_, variation)) return;
    std::vector<double> loads = unbalanced_loads(mesher(variation), lowest);
    deflect(loads);
  }
  Eigenmodes kept = lowest;
  kept.keep(modes);
  reduce(*structure_, first_.mesh, std::move(kept), deflector_of(first_.mesh, deflect),
         std::nullopt, readout);
  if (shapes.size() > room) return;
  basis_.emplace(*structure_, mesher, shapes);
  basis_modes_ = static_cast<int>(lowest.count());
}

std::unique_ptr<ModeSolver> PlateSolver::solver_near(const Structure& structure) {
  if (!basis_ || !is_near(*structure_, structure) || for_meshing(structure) != structure)
    return nullptr;
  return std::make_unique<ReducedPlateSolver>(*study_, structure, first_.division, *basis_,
                                              basis_modes_);
}

std::string plate_assumption(const Study& study) {
  return fmt::format(
      "The deck is a linear elastic plate with free long edges, {} shear deformation. An axle acts "
      "on two rails {} m apart. Moments, shears and reactions are those of the whole width.",
      study.mean.anywhere(shear_stiffness) == rigid ? "without" : "with", track_gauge);
}

}  // namespace

const DeckKind plate_deck{.check_keys = check_plate,
                          .find_invalid = find_invalid_plate,
                          .section = plate_section,
                          .solver = make_solver<PlateSolver>,
                          .assumption = plate_assumption};

}  // namespace viaduct::bridge
