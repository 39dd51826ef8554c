// A deck that is a beam or a portal frame.
#include <fmt/core.h>

#include "bridge/decks/bands.hpp"
#include "bridge/decks/beam.hpp"
#include "bridge/decks/deck_kind.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/decks/reduction.hpp"
#include "bridge/decks/size_limits.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

void check_section(const GivenKeys& given) {
  const auto shape = given.study.layout.section;
  if (shape) {
    given.need({modulus, width, height}, "a section");
  } else {
    given.refuse({modulus, width, height, density},
                 "applies only to a section; remove it, or set shape in [bridge.section]");
  }
  if (shape && shape != SectionShape::rectangle) {
    given.need({flange, web}, "a box or I section");
  } else {
    given.refuse({flange, web},
                 "applies only to a box or I section; remove it, or set shape in [bridge.section]");
  }
}

void check_beam(const GivenKeys& given) {
  given.one_of({mass, density}, "mass_kg_per_m, or density_kg_per_m3 with a section");
  given.one_of({stiffness, first_frequency, modulus},
               "EI_Nm2, first_frequency_hz, or E_Pa with a section");
  check_section(given);
  if (given.matters(ballast_depth)) given.need({ballast_width}, "ballast on a beam");
  if (given.matters(track_offset)) given.need({torsion_stiffness}, "a track off the centre line");
  if (given.origin(bearing_spacing)) given.need({torsion_stiffness}, "a pair of bearings");
  if (given.matters(skew)) given.need({torsion_stiffness}, "a skew beam");
  if (given.origin(torsion_stiffness) || given.origin(polar_inertia)) {
    given.need({torsion_stiffness, polar_inertia}, "a beam that twists");
  }
  if (given.study.layout.portal) {
    given.need({leg_height, leg_stiffness, leg_mass}, "a portal frame");
    if (given.matters(skew)) given.refuse({skew}, "does not apply to a portal frame; remove it");
  } else {
    given.refuse({leg_height, leg_stiffness, leg_mass, leg_axial_stiffness, axial_stiffness},
                 "applies only to a portal frame; remove it, or add [bridge.portal]");
  }
}

/// What a section lacks of its outline, centred on the axis of bending.
Rectangle hollow(SectionShape shape, const LocalProperties& given) {
  if (shape == SectionShape::rectangle) return {};
  const int webs = shape == SectionShape::box ? 2 : 1;
  return {*given[width] - webs * *given[web], *given[height] - 2 * *given[flange]};
}

std::optional<InvalidGeometry> find_invalid_section(const Layout& layout,
                                                    const Properties& properties) {
  if (!layout.section) return std::nullopt;
  for (const auto& [start, end, given] : pieces_of(layout, properties)) {
    const Rectangle gap = hollow(*layout.section, given);
    if (gap.width < 0) return given.invalid(web, "too thick for", width);
    if (gap.height < 0) return given.invalid(flange, "too thick for", height);
  }
  return std::nullopt;
}

Section beam_section(const Layout& layout, const LocalProperties& given) {
  Section section{.bending = given[stiffness].value_or(0),
                  .shear = given[shear_stiffness].value_or(rigid),
                  .torsion = given[torsion_stiffness].value_or(0),
                  .mass = given[mass].value_or(0)};
  if (layout.section) {
    const Rectangle whole{*given[width], *given[height]};
    const Rectangle gap = hollow(*layout.section, given);
    section.bending = *given[modulus] * (whole.second_moment() - gap.second_moment());
    section.mass += given[density].value_or(0) * (whole.area() - gap.area());
  }
  const double breadth = given[ballast_width].value_or(0);
  const double ballast = given.ballast_mass(breadth);
  section.mass += given[added_mass].value_or(0) + ballast;
  if (section.torsion > 0) {
    section.polar_mass = *given[polar_inertia] + ballast * breadth * breadth / 12;
  }
  return section;
}

/// Meshes a beam anew for each number of modes, and solves its band matrices.
class BeamSolver : public ModeSolver {
 public:
  BeamSolver(const Study& study, const Structure& structure)
      : study_(&study), structure_(&structure) {}

  ModeList list(int count) override {
    const Mesh mesh = mesh_beam(*structure_, count, std::nullopt);
    return list_modes(*structure_, mesh,
                      checked_for_rounding(*study_, mesh, Bands(mesh).lowest(count)));
  }

  ModalModel model(int count, int meshed_for, const Readout& readout) override {
    const Mesh mesh = mesh_beam(*structure_, meshed_for, study_->analysis.elements_per_span);
    check_mesh(*study_, count, mesh.slices());
    check_full_order(*study_, mesh.unknowns);
    const double half_wave = shortest_half_wave(*structure_, meshed_for);
    check_half_wave(*study_, *structure_, meshed_for, half_wave);
    const Bands bands(mesh);
    return reduce(*structure_, mesh, checked_for_rounding(*study_, mesh, bands.lowest(count)),
                  deflector_of(mesh, [&](std::span<double> loads) { bands.deflect(loads); }),
                  half_wave, readout);
  }

 private:
  const Study* study_;
  const Structure* structure_;
};

std::string beam_assumption(const Study& study) {
  return fmt::format(
      "The deck is a linear elastic {}, {} shear deformation, and {}.",
      study.layout.portal ? "frame with no soil beside its legs" : "beam",
      study.mean.anywhere(shear_stiffness).value_or(rigid) != rigid ? "with" : "without",
      study.twists() ? "it twists between its bearings" : "it does not twist");
}

}  // namespace

const DeckKind beam_deck{.check_keys = check_beam,
                         .find_invalid = find_invalid_section,
                         .section = beam_section,
                         .solver = make_solver<BeamSolver>,
                         .assumption = beam_assumption};

}  // namespace viaduct::bridge
