// Beams and portal frames as finite elements.
#include "bridge/decks/beam.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numerics.hpp"
#include "bridge/decks/bands.hpp"
#include "bridge/decks/fittings.hpp"
#include "bridge/decks/stretches.hpp"
#include "fortran_bridge/fortran_bridge.h"

namespace viaduct::bridge {
namespace {

// The highest frequency is then within 1e-5.
constexpr double elements_per_half_wave = 10;
// Moments are read at nodes, and so miss a peak by under 0.3 %.
constexpr double min_elements_per_span = 20;
constexpr int min_elements_per_leg = 4;
constexpr int max_elements_per_leg = 40;

/// At a frequency of 1.
double wave_number(double mass, double bending) { return std::sqrt(std::sqrt(mass / bending)); }

/// Of the shortest waves at this circular frequency, which shear or torsion may give.
double wave_number(const Section& section, double frequency) {
  const double inertia = section.mass * frequency * frequency;
  const double of_shear = inertia / section.shear / 2;
  const double of_bending =
      std::sqrt(of_shear + std::sqrt(of_shear * of_shear + inertia / section.bending));
  if (section.torsion == 0) return of_bending;
  return std::max(of_bending, frequency * std::sqrt(section.polar_mass / section.torsion));
}

std::shared_ptr<const ElementType> element_type(const viaduct_beam_section& section, double h) {
  auto type = std::make_shared<ElementType>(10);
  viaduct_beam_element(&section, h, type->stiffness.data(), type->mass.data(), type->shapes.data());
  return type;
}

/// The movements of a node, in the deck's directions.
struct Node {
  Dof down, turn, twist, along;
};

/// Builds the mesh of a beam or a portal frame.
/// Unknowns are numbered as they are met, which keeps the band narrow.
class Builder {
 public:
  Builder(const Structure& structure, double leg_phase, Mesh& mesh)
      : structure_(&structure), leg_phase_(leg_phase), mesh_(&mesh) {}

  void build(std::span<const int> slices) {
    std::vector<Element> deck;
    Node start = next_node().after;
    for (auto count = slices.begin(); const auto& [from, to, section] : structure_->stretches) {
      const auto type = element_type({section.bending, section.shear, section.torsion,
                                      structure_->axial, section.mass, section.polar_mass},
                                     (to - from) / *count);
      for (int i = *count++; i > 0; --i) {
        const Dof sag = unknown_if(section.shear != rigid);
        const Dof twist = unknown_if(structure_->twists());
        const auto [end, next_start] = next_node();
        deck.push_back({type,
                        {start.down, start.turn, start.twist, start.along, sag, twist, end.down,
                         end.turn, end.twist, end.along}});
        start = next_start;
      }
    }
    mesh_->elements.insert(mesh_->elements.begin(), deck.begin(), deck.end());
    add_point_masses(*structure_, *mesh_);
  }

 private:
  /// A node as the elements on its two sides have it. They differ at an articulation.
  struct Sides {
    Node before, after;
  };

  Dof unknown_if(bool free) { return free ? mesh_->new_unknown() : Dof{}; }

  Sides next_node() {
    const double x = mesh_->nodes[node_++];
    const Articulation* articulation = structure_->articulation_at(x);
    if (const Support* support = structure_->support_at(x))
      return on_support(*support, articulation);
    const Node before = free_node(structure_->twists(), structure_->axial > 0);
    if (articulation == nullptr) return {before, before};
    return {before, articulation->is_joint ? free_node(structure_->twists(), structure_->axial > 0)
                                           : hinged_to(before)};
  }

  // A hinge is parallel to the supports. Its line slopes by twist + skew turn, on both sides alike.
  Node hinged_to(const Node& before) {
    Node after{before.down, mesh_->new_unknown(), before.twist, before.along};
    const double skew = structure_->skew;
    if (skew == 0) return after;
    after.twist = mesh_->new_unknown();
    mesh_->add_spring(
        {before.twist, before.turn.times(skew), after.twist.times(-1), after.turn.times(-skew)},
        1e5 * structure_->stretches.front().section.torsion / structure_->shortest_span());
    return after;
  }

  // Two girders with a hinge between them share the support's vertical spring. At a joint each has
  // one of its own.
  Sides on_support(const Support& support, const Articulation* articulation) {
    const Node ground = ground_under(support);
    const bool is_hinge = articulation != nullptr && !articulation->is_joint;
    const auto side = [&](std::optional<Dof> down) {
      Node node = support.leg.height > 0
                      ? top_of_leg(support, ground)
                      : Node{down ? *down : bearing(support, ground), turn_on(support), {}, {}};
      if (structure_->twists()) restrain_twist(support, ground, is_hinge ? 0.5 : 1, node);
      return node;
    };
    const Node before = side({});
    if (articulation == nullptr) return {before, before};
    return {before, side(is_hinge ? std::optional(before.down) : std::nullopt)};
  }

  /// The movements of any footing. Only a leg makes it pitch or slide.
  Node ground_under(const Support& support) {
    Node ground;
    if (const auto& footing = support.footing) {
      ground.down = add_soil_spring(*footing, footing->vertical, *mesh_);
      if (structure_->twists()) ground.twist = add_soil_spring(*footing, footing->roll, *mesh_);
    }
    mesh_->settlements.push_back(ground.down);
    return ground;
  }

  Dof bearing(const Support& support, const Node& ground) {
    if (support.vertical == rigid) return ground.down;
    const Dof down = mesh_->new_unknown();
    mesh_->add_spring({down, ground.down.times(-1)}, support.vertical);
    return down;
  }

  Dof turn_on(const Support& support) {
    const Dof turn = unknown_if(support.rotational != rigid);
    mesh_->add_spring({turn}, support.rotational);
    return turn;
  }

  // The line through the bearings slopes by twist + skew turn. Rigid ones keep it level.
  void restrain_twist(const Support& support, const Node& ground, double share, Node& node) {
    const double skew = structure_->skew;
    const double rocking = support.footing ? stiffness_on(support.footing->roll, support.rocking())
                                           : support.rocking();
    if (rocking == rigid) {
      if (skew != 0) node.twist = node.turn.times(-skew);
      return;
    }
    node.twist = mesh_->new_unknown();
    mesh_->add_spring({node.turn.times(skew), node.twist, ground.twist.times(-1)}, share * rocking);
  }

  Node free_node(bool twists, bool shifts) {
    return {mesh_->new_unknown(), mesh_->new_unknown(), unknown_if(twists), unknown_if(shifts)};
  }

  Node foot_of_leg(const Support& support, const Node& ground) {
    const auto& footing = support.footing;
    if (!footing) return {bearing(support, ground), turn_on(support), {}, {}};
    return {ground.down,
            support.rotational == rigid ? add_soil_spring(*footing, footing->pitch, *mesh_)
                                        : turn_on(support),
            {},
            add_soil_spring(*footing, footing->along, *mesh_)};
  }

  // The last leg is numbered from its top and the others from their feet, so that a frame of one
  // span is a single chain.
  Node top_of_leg(const Support& support, const Node& ground) {
    const Leg& leg = support.leg;
    const int count =
        std::clamp(pieces(leg.height * wave_number(leg.mass, leg.bending), leg_phase_),
                   min_elements_per_leg, max_elements_per_leg);
    const bool top_first = &support == &structure_->supports.back();
    std::vector<Node> nodes(count + 1);  // from the top
    for (int met = 0; met <= count; ++met) {
      const int i = top_first ? met : count - met;
      nodes[i] = i == count ? foot_of_leg(support, ground)
                            : free_node(false, i > 0 || structure_->axial > 0);
    }
    // A leg is a beam turned a right angle: its axis points down, and its deflection back along x.
    const auto type =
        element_type({leg.bending, rigid, 0, leg.axial, leg.mass, 0}, leg.height / count);
    const auto back = [](const Node& node) { return Dof{node.along.unknown, -1}; };
    auto& drawn = mesh_->legs.emplace_back();
    for (int i = 0; i <= count; ++i) {
      drawn.push_back({leg.height * i / count, nodes[i].along});
      if (i == 0) continue;
      const Node& upper = nodes[i - 1];
      const Node& lower = nodes[i];
      mesh_->elements.push_back({type,
                                 {back(upper),
                                  upper.turn,
                                  {},
                                  upper.down,
                                  {},
                                  {},
                                  back(lower),
                                  lower.turn,
                                  {},
                                  lower.down}});
    }
    return nodes.front();
  }

  const Structure* structure_;
  double leg_phase_;  // of one element
  Mesh* mesh_;
  std::size_t node_ = 0;
};

/// With `slices_in(stretch)` equal slices in each, and legs whose elements each have this phase.
Mesh mesh_of(const Structure& structure, double leg_phase, const auto& slices_in) {
  std::vector<int> slices(structure.stretches.size());
  std::ranges::transform(structure.stretches, slices.begin(), slices_in);
  Mesh mesh;
  place_nodes(structure, slices, mesh);
  Builder(structure, leg_phase, mesh).build(slices);
  return mesh;
}

double phase_of(const Stretch& stretch) {
  return (stretch.end - stretch.start) * wave_number(stretch.section.mass, stretch.section.bending);
}

// By Rayleigh's theorem, each restraint raises a mode by at most one place in the order of the
// modes of one long simple span, whose half waves each take an equal share of the phase. That is
// far too short where some modes twist, or the spans are many. A coarse mesh then gives a closer
// bound, since its frequencies are all too high.
double phase_per_half_wave(const Structure& given, int modes) {
  constexpr double coarse_elements_per_half_wave = 2;
  const Structure structure = for_meshing(given);
  double phase = 0;
  for (const Stretch& stretch : structure.stretches) phase += phase_of(stretch);
  auto half_waves = static_cast<double>(modes + structure.spans() - 1);
  for (const Support& support : structure.supports) {
    if (support.rotational > 0 || support.leg.height > 0) ++half_waves;
  }
  const double coarse = phase / half_waves / coarse_elements_per_half_wave;
  const double frequency = Bands(mesh_of(structure, coarse, [=](const Stretch& stretch) {
                             return pieces(phase_of(stretch), coarse);
                           })).frequency(modes);
  double by_frequency = phase / static_cast<double>(structure.spans());
  for (const auto& [start, end, section] : structure.stretches) {
    by_frequency =
        std::min(by_frequency, std::numbers::pi * wave_number(section.mass, section.bending) /
                                   wave_number(section, frequency));
  }
  return std::max(phase / half_waves, by_frequency);
}

}  // namespace

// A stretch that is far shorter than its own half wave does not have room for one. The shortest
// length that gathers a half wave's phase starts or ends where a stretch does.
double shortest_half_wave(const Structure& structure, int modes) {
  constexpr double margin = 1.5;
  const double wanted = phase_per_half_wave(structure, modes);
  std::vector<double> x{0};
  std::vector<double> phases{0};
  double most = 0;
  for (const auto& [start, end, section] : structure.stretches) {
    const double own = wave_number(section.mass, section.bending);
    most = std::max(most, own);
    x.push_back(end);
    phases.push_back(phases.back() + own * (end - start));
  }
  double shortest = structure.length();
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (const double phase : {phases[i] - wanted, phases[i] + wanted}) {
      if (phase < 0 || phase > phases.back()) continue;
      const std::size_t j = interval_at(phases, phase);
      const double other =
          std::lerp(x[j], x[j + 1], (phase - phases[j]) / (phases[j + 1] - phases[j]));
      shortest = std::min(shortest, std::abs(other - x[i]));
    }
  }
  return std::max(wanted / most, shortest / margin);
}

Mesh mesh_beam(const Structure& given, int modes, std::optional<int> elements_per_span) {
  const Structure structure = for_meshing(given);
  const double phase = phase_per_half_wave(given, modes) / elements_per_half_wave;
  return mesh_of(structure, phase, [&](const Stretch& stretch) {
    const auto& [start, end, section] = stretch;
    const double span = structure.span_at(start);
    if (elements_per_span) return pieces(end - start, span / *elements_per_span);
    const double longest =
        std::min(phase / wave_number(section.mass, section.bending), span / min_elements_per_span);
    const int needed = pieces(end - start, longest);
    return needed + (needed > 1 ? needed % 2 : 0);  // so that midspan is a node
  });
}

}  // namespace viaduct::bridge
