// The deflections, forces, rotations and twists of a meshed deck.
//
// A movement is a weighted sum of the unknowns. A force is what a slice's end takes from its node:
// its stiffness times its movement, less its inertia and the load on it. That is exact in
// equilibrium, and on a plate it is the whole width's. By reciprocity, an effect's influence line
// is the deflection under its weights taken as loads.
#include <algorithm>
#include <cmath>
#include <set>

#include "decks/reduction.hpp"
#include "railway/code_rules.hpp"

namespace viaduct {
namespace {

/// One end of a slice, and the degrees of freedom whose forces are summed there.
struct Cut {
  std::size_t slice;
  const std::vector<std::size_t>* dofs;
  double sign;
};

struct Probe {
  explicit Probe(Spot at) : spot(at) {}

  Spot spot;
  Weights weights, inertia;
  std::vector<Cut> cuts;
};

void add_cut(const Mesh& mesh, Cut cut, Probe& probe) {
  probe.cuts.push_back(cut);
  for (const auto& [type, dofs] : mesh.slice(cut.slice)) {
    for (const std::size_t row : *cut.dofs) {
      for (std::size_t at = row * dofs.size(); const Dof& dof : dofs) {
        if (!dof.held()) {
          probe.weights.emplace_back(dof.unknown, cut.sign * dof.factor * type->stiffness[at]);
          probe.inertia.emplace_back(dof.unknown, cut.sign * dof.factor * type->mass[at]);
        }
        ++at;
      }
    }
  }
}

/// The nodes nearest to evenly spread stations. Each costs a static solution and a curve, so a
/// large mesh gets fewer.
std::set<std::size_t> station_nodes(const Structure& structure, const Mesh& mesh, int per_span) {
  const auto affordable = std::min<std::size_t>(
      {1000, 1'000'000 / mesh.slices(), 20'000'000 / static_cast<std::size_t>(mesh.unknowns)});
  std::set<std::size_t> nodes;
  for (const double x : stations(structure, per_span, static_cast<int>(affordable))) {
    const auto after = std::lower_bound(mesh.nodes.begin() + 1, mesh.nodes.end() - 1, x);
    nodes.insert(after - mesh.nodes.begin() - (x - after[-1] < *after - x ? 1 : 0));
  }
  return nodes;
}

/// Of the slice that starts at the node, times `sign`, and of the one that ends there, times
/// -sign. Away from a support the two agree, and one will do.
std::vector<Probe> section_forces(const Mesh& mesh, const std::set<std::size_t>& nodes,
                                  const std::array<std::vector<std::size_t>, 2>& dofs,
                                  double sign) {
  std::vector<Probe> probes;
  for (const std::size_t node : nodes) {
    const Spot spot{mesh.nodes[node]};
    if (node > 0 && std::ranges::count(mesh.supports, node) > 0) {
      add_cut(mesh, {node - 1, &dofs.back(), -sign}, probes.emplace_back(spot));
    }
    if (node < mesh.slices()) {
      add_cut(mesh, {node, &dofs.front(), sign}, probes.emplace_back(spot));
    }
  }
  return probes;
}

std::vector<Probe> reactions(const Mesh& mesh) {
  std::vector<Probe> probes;
  for (const std::size_t node : mesh.supports) {
    Probe& probe = probes.emplace_back(Spot{mesh.nodes[node]});
    if (node > 0) add_cut(mesh, {node - 1, &mesh.lift.back(), -1}, probe);
    if (node < mesh.slices()) add_cut(mesh, {node, &mesh.lift.front(), -1}, probe);
  }
  return probes;
}

std::vector<Probe> sags(const Structure& structure, const Mesh& mesh,
                        const std::set<std::size_t>& nodes) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    const std::vector<Rail> rails = mesh.rails(offset);
    for (const std::size_t node : nodes) {
      const double x = mesh.nodes[node];
      Probe& probe = probes.emplace_back(Spot{x, offset});
      const double factor = 1 / structure.span_at(x) / static_cast<double>(rails.size());
      for (const Rail rail : rails) add_deflection(mesh, rail, x, factor, probe.weights);
    }
  }
  return probes;
}

// A beam's is the turn of its section, which shear makes differ from its slope.
std::vector<Probe> end_rotations(const Structure& structure, const Mesh& mesh) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    for (const std::size_t end : {0, 1}) {
      const double x = mesh.nodes[end * mesh.slices()];
      Probe& probe = probes.emplace_back(Spot{x, offset});
      if (mesh.is_plate) {
        add_deflection(mesh, {offset}, x, 1, probe.weights, true);
        continue;
      }
      const Dof turn = mesh.slice(end * (mesh.slices() - 1))[0].dofs[mesh.turn.at(end)[0]];
      if (!turn.held()) probe.weights.emplace_back(turn.unknown, 1);
    }
  }
  return probes;
}

// The change of one rail's height above the other, along the base that is centred on the spot.
// Off the deck the track is level, so the largest is often on a base that starts at a support.
std::vector<Probe> twists(const Structure& structure, const Mesh& mesh,
                          const std::set<std::size_t>& nodes) {
  std::vector<Probe> probes;
  for (const double offset : structure.tracks) {
    const std::vector<Rail> rails =
        mesh.is_plate ? mesh.rails(offset) : std::vector<Rail>{{0, 0}, {track_gauge, 0}};
    std::set<double> centres;
    for (const std::size_t node : nodes) centres.insert(mesh.nodes[node]);
    for (const double mark : structure.marks()) {
      for (const Rail rail : rails) {
        centres.insert({mark + rail.shift - twist_base / 2, mark + rail.shift + twist_base / 2});
      }
    }
    // Where an end moves, the twist jumps as the base leaves it.
    for (const Rail rail : rails) {
      constexpr double nearly_half = twist_base / 2 - 1e-6;
      centres.insert({rail.shift + nearly_half, mesh.nodes.back() + rail.shift - nearly_half});
    }
    for (const double x : centres) {
      Probe& probe = probes.emplace_back(Spot{x, offset});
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
                       std::span<const double> deflections) {
  Curves influence = deflections_along(mesh, rail, deflections);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    for (const auto& [slice, dofs, sign] : probes[i].cuts) {
      const Strand strand = strand_of(mesh, slice, rail.y);
      for (const std::size_t dof : *dofs) influence.add_cubic(slice, i, strand.cubics[dof], -sign);
    }
  }
  return influence;
}

}  // namespace

void add_mesh_effects(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes,
                      const Deflector& deflect, Gauged wanted, ModalModel& model) {
  const auto add = [&](Effect effect, const std::vector<Probe>& probes,
                       std::vector<double> kinks = {0}) {
    Gauges gauges;
    gauges.effect = effect;
    gauges.kinks = std::move(kinks);
    std::vector<double> loads(probes.size() * mesh.unknowns);
    for (double* load = loads.data(); const Probe& probe : probes) {
      gauges.spots.push_back(probe.spot);
      for (std::size_t m = 0; m < modes.count(); ++m) {
        gauges.modal.push_back(weighted_sum(probe.weights, modes.vector(m)) -
                               weighted_sum(probe.inertia, modes.vector(m)) *
                                   std::pow(modes.frequencies[m], 2));
      }
      for (const auto& [unknown, weight] : probe.weights) load[unknown] += weight;
      load += mesh.unknowns;
    }
    deflect(loads);
    std::vector<Curves> influences;
    for (const double offset : structure.tracks) {
      const std::vector<Rail> rails = mesh.rails(offset);
      Curves& influence = influences.emplace_back(influence_along(mesh, rails[0], probes, loads));
      if (rails.size() > 1) {
        influence = mean_of(influence, influence_along(mesh, rails[1], probes, loads));
      }
    }
    add_effect(std::move(gauges), std::move(influences), model);
  };
  const std::set<std::size_t> many = station_nodes(structure, mesh, 40);
  const std::set<std::size_t> few = station_nodes(structure, mesh, 10);
  // Bending alone leaves a deflection smooth under its load.
  const bool only_bends =
      mesh.is_plate || std::ranges::all_of(structure.stretches, [](const Stretch& part) {
        return part.section.shear == rigid && part.section.torsion == 0;
      });
  add(Effect::sag, sags(structure, mesh, many),
      only_bends ? std::vector<double>() : std::vector{0.0});
  if (wanted == Gauged::all) {
    add(Effect::moment, section_forces(mesh, many, mesh.turn, 1));
    add(Effect::shear, section_forces(mesh, few, mesh.lift, -1));
    add(Effect::reaction, reactions(mesh));
    add(Effect::rotation, end_rotations(structure, mesh), {});
  }
  if (structure.twists()) {
    add(Effect::twist, twists(structure, mesh, many), {-twist_base / 2, twist_base / 2});
  }
}

}  // namespace viaduct
