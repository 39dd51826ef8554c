// From a mesh and its modes to a modal model.
#include "bridge/decks/reduction.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bridge/decks/bending.hpp"
#include "bridge/decks/full_model.hpp"
#include "bridge/decks/girder_modes.hpp"
#include "bridge/decks/points.hpp"
#include "bridge/decks/soil_damping.hpp"
#include "bridge/decks/stretches.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

/// Draws a structure's lines, with their movements in the first modes.
class OutlineBuilder {
 public:
  OutlineBuilder(const Mesh& mesh, const Eigenmodes& modes) : mesh_(&mesh), modes_(&modes) {}

  void add_deck_line(std::span<const double> xs, std::span<const double> ys) {
    outlines.emplace_back();
    for (const double x : xs) {
      for (const double y : ys) {
        Weights along;
        if (!mesh_->legs.empty()) {
          const double share = x / mesh_->nodes.back();
          add_sideways(mesh_->legs.front().front(), 1 - share, along);
          add_sideways(mesh_->legs.back().front(), share, along);
        }
        add_point({x + mesh_->skew * y, y, 0}, along, deflection(x, y));
      }
    }
  }

  void add_leg(double x, std::span<const LegNode> nodes) {
    outlines.emplace_back();
    for (const LegNode& node : nodes) {
      Weights along;
      add_sideways(node, 1, along);
      add_point({x, 0, node.depth}, along, deflection(x, 0, 1 - node.depth / nodes.back().depth));
    }
  }

  std::vector<Outline> outlines;

 private:
  static void add_sideways(const LegNode& node, double share, Weights& weights) {
    if (!node.sideways.held()) weights.emplace_back(node.sideways.unknown, share);
  }

  [[nodiscard]] Weights deflection(double x, double y, double share = 1) const {
    Weights weights;
    add_deflection(*mesh_, {y}, x, share, weights);
    return weights;
  }

  void add_point(std::array<double, 3> at, const Weights& along, const Weights& down) {
    const auto single = [](double value) { return static_cast<float>(value); };
    outlines.back().points.push_back({single(at[0]), single(at[1]), single(at[2])});
    for (std::size_t mode = 0; mode < std::min(modes_->count(), max_outlined_modes); ++mode) {
      const auto vector = modes_->vector(mode);
      outlines.back().moves.push_back(
          {single(weighted_sum(along, vector)), single(weighted_sum(down, vector))});
    }
  }

  const Mesh* mesh_;
  const Eigenmodes* modes_;
};

std::vector<Outline> outlines_of(const Structure& structure, const Mesh& mesh,
                                 const Eigenmodes& modes) {
  double half_width = structure.width / 2;
  for (const double offset : structure.tracks) {
    if (!mesh.is_plate && structure.twists())
      half_width = std::max(half_width, std::abs(offset) + 2);
  }
  const int strips = half_width == 0 ? 0 : mesh.is_plate ? 16 : 1;
  std::vector<double> ys{-half_width};
  for (int i = 1; i <= strips; ++i) ys.push_back(half_width * (2.0 * i / strips - 1));

  OutlineBuilder drawing(mesh, modes);
  std::vector<double> xs = stations(structure, 40, 800);
  for (const Articulation& at : structure.articulations)
    xs.insert(xs.end(), {at.x - 1e-6, at.x + 1e-6});
  std::ranges::sort(xs);
  for (std::size_t i = 0; i < ys.size(); i += mesh.is_plate ? 4 : 1) {
    drawing.add_deck_line(xs, {&ys[i], 1});
  }
  for (const double x : stations(structure, 10, 40)) {
    if (strips > 0) drawing.add_deck_line({&x, 1}, ys);
  }
  for (std::size_t i = 0; i < mesh.legs.size(); ++i) {
    drawing.add_leg(structure.supports[i].x, mesh.legs[i]);
  }
  return drawing.outlines;
}

/// The y of a place along a track's sleepers, from -1/2 at their left end to 1/2 at their right.
double on_sleeper(const Structure& structure, double track, double share) {
  const double y = track + share * sleeper_length;
  return structure.width == 0 ? y : std::clamp(y, -structure.width / 2, structure.width / 2);
}

/// The y of lines that show the peak of the whole width under the sleepers. A beam's section is
/// rigid, so its outermost two will do, or its centre line if nothing makes it twist.
std::vector<double> under_sleepers(const Structure& structure, const Readout& readout) {
  const auto [left, right] = std::ranges::minmax(structure.tracks);
  if (structure.width == 0) {
    const auto is_off_centre = [](const BearingOrDamper& part) { return part.offset != 0; };
    if (left == 0 && right == 0 && structure.skew == 0 &&
        std::ranges::none_of(readout.attachments, is_off_centre)) {
      return {0};
    }
    return {on_sleeper(structure, left, -0.5), on_sleeper(structure, right, 0.5)};
  }
  std::set<double> offsets;
  for (const double track : structure.tracks) {
    for (const double share : {-0.5, -0.25, 0.0, 0.25, 0.5})
      offsets.insert(on_sleeper(structure, track, share));
  }
  return {offsets.begin(), offsets.end()};
}

void add_full_model(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes,
                    const Readout& readout, ModalModel& model) {
  FullModel& full = model.full.emplace();
  std::tie(full.stiffness, full.mass) = matrices_of(mesh);
  full.shapes = modes.vectors;
  for (const double offset : structure.tracks) {
    std::vector<Line>& lines = full.tracks.emplace_back();
    for (const Rail rail : mesh.rails(offset)) lines.push_back(line_of(mesh, rail));
  }
  const auto line_at = [&](double y) { return line_of(mesh, {y}); };
  add_full_points(line_at, model);
  complete_full_model(readout, line_at, model);
}

/// Each mode's effective mass, over the deck's.
std::vector<double> mass_shares_of(const Structure& structure, const Mesh& mesh,
                                   const Eigenmodes& modes) {
  const double whole = structure.deck_mass();
  const Weights inertia = deck_inertia(mesh);
  std::vector<double> shares(modes.count());
  for (std::size_t m = 0; m < modes.count(); ++m)
    shares[m] = std::pow(weighted_sum(inertia, modes.vector(m)), 2) / whole;
  return shares;
}

}  // namespace

Curves along_track(const Mesh& mesh, double offset, std::span<const double> vectors) {
  const std::vector<Rail> rails = mesh.rails(offset);
  Curves first = deflections_along(mesh, rails.front(), vectors);
  if (rails.size() == 1) return first;
  return mean_of(first, deflections_along(mesh, rails.back(), vectors));
}

void orient(const Curves& shapes, Eigenmodes& modes) {
  const std::size_t unknowns = modes.vector(0).size();
  for (std::size_t mode = 0; const double amplitude : shapes.amplitudes()) {
    double lobe = 0;
    for (auto x = shapes.breaks().begin(); x != shapes.breaks().end(); ++x) {
      lobe = shapes.value(mode, *x);
      if (std::abs(lobe) > amplitude / 3) break;
    }
    for (double& value : std::span(modes.vectors).subspan(mode++ * unknowns, unknowns)) {
      if (lobe < 0) value = -value;
    }
  }
}

ModeList list_modes(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes) {
  ModeList list{modes.frequencies, std::vector<double>(modes.count())};
  for (const double offset : structure.tracks) {
    std::ranges::transform(list.amplitudes, along_track(mesh, offset, modes.vectors).amplitudes(),
                           list.amplitudes.begin(), std::ranges::max);
  }
  list.fundamental = mesh.is_plate ? fundamental_mode(list.frequencies, list.amplitudes)
                                   : bending_mode(mesh, modes);
  list.shares = shares_of_girders(structure, mesh, modes);
  return list;
}

ModalModel reduce(const Structure& structure, const Mesh& mesh, Eigenmodes modes,
                  const Deflector& deflect, std::optional<double> half_wave,
                  const Readout& readout) {
  modes.leave_out(readout.left_out);
  unmix_girders(structure, mesh, modes);
  orient(along_track(mesh, structure.tracks.front(), modes.vectors), modes);
  ModalModel model;
  model.left_out = readout.left_out;
  model.extra_damping = extra_damping_of(structure, mesh, modes);
  model.elements_across = mesh.slice(0).size();
  model.frequencies = modes.frequencies;
  model.elements = mesh.slices() * mesh.slice(0).size();
  model.unknowns = mesh.unknowns;
  for (const double offset : structure.tracks) {
    Track& track = model.tracks.emplace_back();
    track.shapes = along_track(mesh, offset, modes.vectors);
    track.joints = joints_of(structure);
    const std::vector<Rail> rails = mesh.rails(offset);
    if (mesh.skew != 0) track.rail_shifts = {rails.front().shift, rails.back().shift};
    if (readout.effects != ChannelChoice::all || !structure.twists()) continue;
    for (const double end : {-0.5, 0.5}) {
      track.sleeper_ends.push_back(
          deflections_along(mesh, {on_sleeper(structure, offset, end)}, modes.vectors));
    }
  }
  add_resolution(structure, half_wave, model);
  if (!mesh.is_plate && structure.twists()) model.fundamental = bending_mode(mesh, modes);
  if (structure.girders().size() > 1) {
    const ModeList kept = list_modes(structure, mesh, modes);
    for (std::size_t girder = 0; girder < kept.shares.size(); ++girder)
      model.girder_frequencies.push_back(kept.frequencies[fundamental_of_girder(kept, girder)]);
  }
  add_points(
      structure, readout, under_sleepers(structure, readout),
      [&](double y) { return deflections_along(mesh, {y}, modes.vectors); }, model);
  if (readout.full) add_full_model(structure, mesh, modes, readout, model);
  if (readout.effects != ChannelChoice::nothing)
    add_mesh_effects(structure, mesh, modes, deflect, readout, model);
  if (readout.effects != ChannelChoice::all) return model;
  model.outlines = outlines_of(structure, mesh, modes);
  model.mass_shares = mass_shares_of(structure, mesh, modes);
  return model;
}

}  // namespace viaduct::bridge
