// The deflections, forces, rotations and twists of a meshed deck.
//
// A movement is a weighted sum of the unknowns. A force is what a slice's end takes from its node:
// its stiffness times its movement, less its inertia and the load on it. That is exact in
// equilibrium, and on a plate it is the whole width's. By reciprocity, an effect's influence line
// is the deflection under its weights taken as loads.
#include <algorithm>
#include <cmath>
#include <set>

#include "bridge/decks/reduction.hpp"
#include "bridge/decks/stretches.hpp"
#include "bridge/model/code_rules.hpp"
#include "bridge/model/vehicle.hpp"

namespace viaduct::bridge {
namespace {

/// A distance that tells the two sides of an articulation apart, and changes no value.
constexpr double beside = 1e-8;

/// The start (0) or the end (1) of a slice, and the motion in which its forces do their work.
struct Cut {
  std::size_t slice;
  int end;
  SectionMotion motion;
};

/// The weights and section cuts that give an effect at one location from a mesh's unknowns.
struct Probe {
  explicit Probe(Location at) : location(at) {}

  Location location;
  Weights weights, inertia;
  std::vector<Cut> cuts;
  double passed_mass = 0;  ///< that its slice has, but which lies before its cut
};

void add_cut(const Mesh& mesh, Cut cut, Probe& probe) {
  probe.cuts.push_back(cut);
  for (std::size_t place = 0; const auto& [type, dofs] : mesh.slice(cut.slice)) {
    for (const auto& [row, size] : moved_dofs(mesh, place++, cut.end, cut.motion)) {
      for (std::size_t at = row * dofs.size(); const Dof& dof : dofs) {
        if (!dof.held()) {
          probe.weights.emplace_back(dof.unknown, size * dof.factor * type->stiffness[at]);
          probe.inertia.emplace_back(dof.unknown, size * dof.factor * type->mass[at]);
        }
        ++at;
      }
    }
  }
}

/// The nodes nearest to evenly spread stations, to the joints and to the point masses. Each costs a
/// static solution and a curve, so a large mesh gets fewer.
std::set<std::size_t> station_nodes(const Structure& structure, const Mesh& mesh, int per_span) {
  const auto affordable = std::min<std::size_t>(
      {1000, 1'000'000 / mesh.slices(), 20'000'000 / static_cast<std::size_t>(mesh.unknowns)});
  std::set<std::size_t> nodes;
  std::vector<double> places = stations(structure, per_span, static_cast<int>(affordable));
  std::ranges::copy(joints_of(structure), std::back_inserter(places));
  for (const PointMass& point : structure.masses) places.push_back(point.x);
  for (const double x : places) {
    const auto after = std::lower_bound(mesh.nodes.begin() + 1, mesh.nodes.end() - 1, x);
    nodes.insert(after - mesh.nodes.begin() - (x - after[-1] < *after - x ? 1 : 0));
  }
  return nodes;
}

/// Of the slice that starts at the node, and the opposite of the one that ends there. Away from a
/// support and a point mass the two agree, and one will do. A mass at a node is in the next slice.
std::vector<Probe> section_forces(const Structure& structure, const Mesh& mesh,
                                  const std::set<std::size_t>& nodes, SectionMotion motion) {
  std::vector<Probe> probes;
  for (const std::size_t node : nodes) {
    const Location location{mesh.nodes[node]};
    if (node > 0 && (structure.support_at(location.x) != nullptr ||
                     std::ranges::count(structure.masses, location.x, &PointMass::x) > 0))
      add_cut(mesh, {node - 1, 1, {-motion.lift, -motion.turn}}, probes.emplace_back(location));
    if (node == mesh.slices()) continue;
    Probe& probe = probes.emplace_back(location);
    add_cut(mesh, {node, 0, motion}, probe);
    for (const auto& [x, y, mass] : structure.masses) {
      if (x != location.x) continue;
      probe.passed_mass += motion.lift * mass;
      add_deflection(mesh, {y}, x, -motion.lift * mass, probe.inertia);
    }
  }
  return probes;
}

Probe support_force(const Mesh& mesh, std::size_t node, double y, SectionMotion motion) {
  Probe probe(Location{mesh.nodes[node], y});
  if (node > 0) add_cut(mesh, {node - 1, 1, motion}, probe);
  if (node < mesh.slices()) add_cut(mesh, {node, 0, motion}, probe);
  return probe;
}

std::vector<Probe> reactions(const Mesh& mesh) {
  std::vector<Probe> probes;
  probes.reserve(mesh.supports.size());
  for (const std::size_t node : mesh.supports)
    probes.push_back(support_force(mesh, node, 0, {.lift = -1}));
  return probes;
}

/// Under a deck that twists, two bearings s apart share a reaction R and a torque T as R/2 ± T/s.
/// Two girders that end on one support each have bearings of their own.
std::vector<Probe> bearing_reactions(const Structure& structure, const Mesh& mesh) {
  std::vector<Probe> probes;
  const auto add = [&](double x, double y, SectionMotion motion) {
    const std::size_t node = mesh.node_at(x);
    if (structure.articulation_at(x) == nullptr)
      return probes.push_back(support_force(mesh, node, y, motion));
    add_cut(mesh, {node - 1, 1, motion}, probes.emplace_back(Location{x - beside, y}));
    add_cut(mesh, {node, 0, motion}, probes.emplace_back(Location{x + beside, y}));
  };
  for (const Support& support : structure.supports) {
    if (!structure.twists()) {
      add(support.x, 0, {.lift = -1});
      continue;
    }
    for (const double y : {-support.bearing_spacing / 2, support.bearing_spacing / 2})
      add(support.x, y, {.lift = -0.5, .roll = -0.5 / y});
  }
  return probes;
}

bool has_joint_at(const Structure& structure, double x) {
  const Articulation* articulation = structure.articulation_at(x);
  return articulation != nullptr && articulation->is_joint;
}

std::vector<Probe> sags(const Structure& structure, const Mesh& mesh,
                        const std::set<std::size_t>& nodes) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    const std::vector<Rail> rails = mesh.rails(offset);
    const auto add = [&](double x, double aside) {
      Probe& probe = probes.emplace_back(Location{x, offset});
      const double factor = 1 / structure.span_at(x + aside) / static_cast<double>(rails.size());
      for (const Rail rail : rails) add_deflection(mesh, rail, x + aside, factor, probe.weights);
    };
    for (const std::size_t node : nodes) {
      const bool is_joint = has_joint_at(structure, mesh.nodes[node]);
      if (is_joint) add(mesh.nodes[node], -beside);
      add(mesh.nodes[node], is_joint ? beside : 0);
    }
  }
  return probes;
}

/// Adds the rotation of the end (1) or the start (0) of a girder at x. A beam's is the turn of its
/// section, which shear makes differ from its slope.
void add_rotation(const Mesh& mesh, Location at, int end, double factor, Probe& probe) {
  if (mesh.is_plate) {
    return add_deflection(mesh, {at.offset}, at.x + (end == 0 ? beside : -beside), factor,
                          probe.weights, true);
  }
  const int dof = moved_dofs(mesh, 0, end, {.turn = 1}).front().first;
  const Dof turn = mesh.slice(mesh.node_at(at.x) - end)[0].dofs[dof];
  if (!turn.held()) probe.weights.emplace_back(turn.unknown, factor);
}

std::vector<Probe> end_rotations(const Structure& structure, const Mesh& mesh) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    for (const auto [from, to] : structure.girders()) {
      add_rotation(mesh, {from, offset}, 0, 1, probes.emplace_back(Location{from, offset}));
      add_rotation(mesh, {to, offset}, 1, 1, probes.emplace_back(Location{to, offset}));
    }
  }
  return probes;
}

/// A probe where each part starts or ends, of what the part after it does less what the part before
/// it does. `add(at, end, factor, probe)` gives that for one of them.
std::vector<Probe> differences(const Structure& structure, const std::vector<DeckPart>& parts,
                               const auto& add) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    probes.emplace_back(Location{0, offset});
    for (const auto [from, to] : parts) {
      add(Location{from, offset}, 0, 1, probes.back());
      add(Location{to, offset}, 1, -1, probes.emplace_back(Location{to, offset}));
    }
  }
  return probes;
}

std::vector<Probe> end_angles(const Structure& structure, const Mesh& mesh) {
  return differences(structure, structure.members(),
                     [&](Location at, int end, double factor, Probe& probe) {
                       add_rotation(mesh, at, end, factor, probe);
                     });
}

// The track beyond the deck lies on the abutment, and so sinks with its footing.
std::vector<Probe> end_steps(const Structure& structure, const Mesh& mesh) {
  return differences(
      structure, structure.girders(), [&](Location at, int end, double factor, Probe& probe) {
        add_deflection(mesh, {at.offset}, at.x + (end == 0 ? beside : -beside), factor,
                       probe.weights);
        const Dof abutment = end == 0 ? mesh.settlements.front() : mesh.settlements.back();
        if (at.x == end * structure.length() && !abutment.held())
          probe.weights.emplace_back(abutment.unknown, -factor);
      });
}

/// A track's two rails. A beam's lie on the line across it through the track's centre.
std::vector<Rail> rails_of(const Mesh& mesh, double offset) {
  if (mesh.is_plate) return mesh.rails(offset);
  return {{offset - track_gauge / 2, 0}, {offset + track_gauge / 2, 0}};
}

// The change of one rail's height above the other, along the base that is centred on the location.
// Off the deck the track is level, so the largest is often on a base that starts at a support.
std::vector<Probe> twists(const Structure& structure, const Mesh& mesh,
                          const std::set<std::size_t>& nodes) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    const std::vector<Rail> rails = rails_of(mesh, offset);
    std::set<double> centres;
    for (const std::size_t node : nodes) centres.insert(mesh.nodes[node]);
    for (const double mark : structure.ends_and_supports()) {
      for (const Rail rail : rails) {
        centres.insert({mark + rail.shift - twist_base / 2, mark + rail.shift + twist_base / 2});
      }
    }
    // Where an end moves, the twist jumps as the base leaves it.
    for (const Rail rail : rails) {
      constexpr double nearly_half = twist_base / 2 - 1e-6;
      centres.insert({rail.shift + nearly_half, mesh.nodes.back() + rail.shift - nearly_half});
    }
    for (const Articulation& at : structure.articulations) {
      for (const Rail rail : rails) {
        for (const double reach : {twist_base / 2 - 1e-6, twist_base / 2 + 1e-6})
          centres.insert({at.x + rail.shift - reach, at.x + rail.shift + reach});
      }
    }
    for (const double x : centres) {
      Probe& probe = probes.emplace_back(Location{x, offset});
      for (const double end : {-1.0, 1.0}) {
        add_deflection(mesh, rails.back(), x + end * twist_base / 2, end, probe.weights);
        add_deflection(mesh, rails.front(), x + end * twist_base / 2, -end, probe.weights);
      }
    }
  }
  return probes;
}

/// A load on a slice that is cut passes to the cut directly, as well as through the unknowns.
Curves influence_along(const Mesh& mesh, Rail rail, std::span<const Probe> probes,
                       const Deflections& deflections) {
  Curves influence = deflections.along(rail);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    for (const auto& [slice, end, motion] : probes[i].cuts) {
      const Strand strand = strand_of(mesh, slice, rail.y);
      for (const auto& [dof, size] : moved_dofs(mesh, interval_at(mesh.edges, rail.y), end, motion))
        influence.add_cubic(slice, i, strand.cubics[dof], -size);
    }
  }
  return influence;
}

InfluenceLines influence_of_track(const Structure& structure, const Mesh& mesh, double offset,
                                  std::span<const Probe> probes, const Deflections& deflections) {
  if (!structure.twists()) return {influence_along(mesh, {offset}, probes, deflections), {}};
  const std::vector<Rail> rails = rails_of(mesh, offset);
  const Curves left = influence_along(mesh, rails.front(), probes, deflections);
  const Curves right = influence_along(mesh, rails.back(), probes, deflections);
  return {mean_of(left, right),
          {mean_of(left, right, heavier_rail_share), mean_of(left, right, 1 - heavier_rail_share)}};
}

std::vector<double> under_own_weight(const Mesh& mesh, std::span<const Probe> probes,
                                     const Deflections& deflections) {
  std::vector<double> values = deflections.weighted_sums(deck_inertia(mesh));
  for (auto value = values.begin(); const Probe& probe : probes) {
    for (const auto& [slice, end, motion] : probe.cuts) {
      for (std::size_t place = 0; place < mesh.slice(0).size(); ++place)
        *value -=
            weighted_sum(moved_dofs(mesh, place, end, motion), inertia_of(mesh, slice, place));
    }
    *value = gravity * (*value + probe.passed_mass);
    ++value;
  }
  return values;
}

// An attachment's force resists its stroke. A bearing's acts on the support's side of every cut.
void add_attachment_corrections(const Mesh& mesh, const Eigenmodes& modes,
                                std::span<const BearingOrDamper> attachments,
                                std::span<const Probe> probes, const Deflections& deflections,
                                OutputChannels& channels) {
  channels.attachments.resize(probes.size() * attachments.size());
  for (std::size_t column = 0; const BearingOrDamper& part : attachments) {
    const auto stroke = [&](const Curves& curves, std::size_t curve) {
      const std::size_t piece = curves.piece_at(part.x);
      const double length = curves.breaks()[piece + 1] - curves.breaks()[piece];
      const double s = (part.x - curves.breaks()[piece]) / length;
      const Curves::Cubic cubic = curves.cubic(piece, curve);
      return part.lever ? *part.lever * slope_of(cubic, s) / length : evaluate(cubic, s);
    };
    const Rail line{*part.offset};
    const Curves shapes = deflections_along(mesh, line, modes.vectors);
    const Curves influence = part.is_bearing() ? deflections.along(line)
                                               : influence_along(mesh, line, probes, deflections);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      double& correction = channels.attachments[i * attachments.size() + column];
      correction = -stroke(influence, i);
      if (part.kind == BearingOrDamper::Kind::tuned_mass && is_force(channels.effect)) {
        channels.under_dampers.resize(part.part);
        channels.under_dampers.back().push_back(-correction);
      }
      for (std::size_t m = 0; m < modes.count(); ++m) {
        correction += channels.modal[i * modes.count() + m] * stroke(shapes, m) /
                      std::pow(modes.frequencies[m], 2);
      }
    }
    ++column;
  }
}

}  // namespace

void add_mesh_effects(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes,
                      const Deflector& deflect, const Readout& readout, ModalModel& model) {
  const auto add = [&](Effect effect, const std::vector<Probe>& probes,
                       std::vector<double> kinks = {0}) {
    OutputChannels channels;
    channels.effect = effect;
    channels.kinks = std::move(kinks);
    std::vector<Weights> loads;
    for (const Probe& probe : probes) {
      channels.locations.push_back(probe.location);
      for (std::size_t m = 0; m < modes.count(); ++m) {
        channels.modal.push_back(weighted_sum(probe.weights, modes.vector(m)) -
                                 weighted_sum(probe.inertia, modes.vector(m)) *
                                     std::pow(modes.frequencies[m], 2));
      }
      loads.push_back(probe.weights);
    }
    const Deflections deflections = deflect(loads);
    if (is_force(effect)) channels.permanent = under_own_weight(mesh, probes, deflections);
    add_attachment_corrections(mesh, modes, readout.attachments, probes, deflections, channels);
    std::vector<InfluenceLines> influences;
    influences.reserve(structure.tracks.size());
    for (const double offset : structure.tracks)
      influences.push_back(influence_of_track(structure, mesh, offset, probes, deflections));
    add_effect(structure, std::move(channels), std::move(influences), readout, model);
  };
  const std::set<std::size_t> many = station_nodes(structure, mesh, 40);
  const std::set<std::size_t> few = station_nodes(structure, mesh, 10);
  // Bending alone leaves a deflection smooth under its load.
  const bool only_bends =
      mesh.is_plate || std::ranges::all_of(structure.stretches, [](const Stretch& part) {
        return part.section.shear == rigid && part.section.torsion == 0;
      });
  add(Effect::sag, sags(structure, mesh, many),
      only_bends && structure.articulations.empty() ? std::vector<double>() : std::vector{0.0});
  if (readout.effects == ChannelChoice::all) {
    add(Effect::moment, section_forces(structure, mesh, many, {.turn = 1}));
    add(Effect::shear, section_forces(structure, mesh, few, {.lift = -1}));
    add(Effect::reaction, reactions(mesh));
    add(Effect::rotation, end_rotations(structure, mesh), {});
  }
  if (structure.twists()) {
    add(Effect::twist, twists(structure, mesh, many), {-twist_base / 2, twist_base / 2});
  }
  if (structure.has_legs()) return;
  add(Effect::uplift, bearing_reactions(structure, mesh));
  add(Effect::end_angle, end_angles(structure, mesh), {});
  add(Effect::end_step, end_steps(structure, mesh), {});
}

}  // namespace viaduct::bridge
