// Beams and portal frames as finite elements.
#include "bridge/decks/beam.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numerics.hpp"
#include "bridge/decks/bands.hpp"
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
    Node start = next_node();
    for (auto count = slices.begin(); const auto& [from, to, section] : structure_->stretches) {
      const auto type = element_type({section.bending, section.shear, section.torsion,
                                      structure_->axial, section.mass, section.polar_mass},
                                     (to - from) / *count);
      for (int i = *count++; i > 0; --i) {
        const Dof sag = unknown_if(section.shear != rigid);
        const Dof twist = unknown_if(structure_->twists());
        const Node end = next_node();
        deck.push_back({type,
                        {start.down, start.turn, start.twist, start.along, sag, twist, end.down,
                         end.turn, end.twist, end.along}});
        start = end;
      }
    }
    mesh_->elements.insert(mesh_->elements.begin(), deck.begin(), deck.end());
  }

 private:
  Dof unknown_if(bool free) { return free ? mesh_->new_unknown() : Dof{}; }

  Node next_node() {
    const auto at = std::ranges::find(mesh_->supports, node_++);
    if (at == mesh_->supports.end()) return free_node(structure_->twists(), structure_->axial > 0);
    const Support& support = structure_->supports[at - mesh_->supports.begin()];
    Node node = support.leg.height > 0 ? top_of_leg(support) : resting_node(support);
    if (structure_->twists()) restrain_twist(support, node);
    return node;
  }

  // The line through the bearings slopes by twist + skew turn. Rigid ones keep it level.
  void restrain_twist(const Support& support, Node& node) {
    const double skew = structure_->skew;
    if (support.rocking() == rigid) {
      if (skew != 0) node.twist = {node.turn.unknown, -skew};
      return;
    }
    node.twist = mesh_->new_unknown();
    mesh_->add_spring({node.turn, node.twist}, support.rocking(), {skew * skew, skew, skew, 1});
  }

  Node free_node(bool twists, bool shifts) {
    return {mesh_->new_unknown(), mesh_->new_unknown(), unknown_if(twists), unknown_if(shifts)};
  }

  Node resting_node(const Support& support) {
    Node node{
        unknown_if(support.vertical != rigid), unknown_if(support.rotational != rigid), {}, {}};
    mesh_->add_spring({node.down}, support.vertical);
    mesh_->add_spring({node.turn}, support.rotational);
    return node;
  }

  // The last leg is numbered from its top and the others from their feet, so that a frame of one
  // span is a single chain.
  Node top_of_leg(const Support& support) {
    const Leg& leg = support.leg;
    const int count =
        std::clamp(pieces(leg.height * wave_number(leg.mass, leg.bending), leg_phase_),
                   min_elements_per_leg, max_elements_per_leg);
    const bool top_first = &support == &structure_->supports.back();
    std::vector<Node> nodes(count + 1);  // from the top
    for (int met = 0; met <= count; ++met) {
      const int i = top_first ? met : count - met;
      nodes[i] =
          i == count ? resting_node(support) : free_node(false, i > 0 || structure_->axial > 0);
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
