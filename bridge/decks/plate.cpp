// Mindlin plates with free long edges, as finite elements.
#include "bridge/decks/plate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "bridge/decks/fittings.hpp"
#include "bridge/decks/stretches.hpp"
#include "fortran_bridge/fortran_bridge.h"

namespace viaduct::bridge {
namespace {

// A square plate's highest frequency is then within 1e-4.
constexpr double plate_elements_per_half_wave = 5;
constexpr double min_per_span = 24;
constexpr int min_across = 4;

/// The unknowns on one line across the plate: at each edge of an element, the value and the slope
/// across, of the deflection and of the section's turn along the deck; and the shear strain across.
struct NodeLine {
  std::vector<Dof> deflection, slope, strain_across;
};

// A support is stiff along its line, so the plate has no shear strain that way there.
NodeLine next_line(const Support* support, bool shears, Mesh& mesh) {
  const auto unknown_unless = [&](bool held) { return held ? Dof{} : mesh.new_unknown(); };
  NodeLine line;
  for (std::size_t i = 0; i < 2 * mesh.edges.size(); ++i) {
    line.deflection.push_back(
        unknown_unless(support != nullptr && support->vertical == rigid && !support->footing));
    line.slope.push_back(unknown_unless(support != nullptr && support->rotational == rigid));
    if (i % 2 == 0) line.strain_across.push_back(unknown_unless(support != nullptr || !shears));
  }
  return line;
}

/// The value and the slope across of the shear strain along the deck, at each edge of an element.
std::vector<Dof> next_strains(const Section& section, Mesh& mesh) {
  std::vector<Dof> strains(2 * mesh.edges.size());
  if (section.shear != rigid) std::ranges::generate(strains, [&] { return mesh.new_unknown(); });
  return strains;
}

/// In the order of viaduct_plate_element, for the element at this place across a slice.
std::vector<Dof> element_dofs(const NodeLine& start, const NodeLine& end,
                              const std::array<std::vector<Dof>, 2>& strains,
                              std::ptrdiff_t place) {
  std::vector<Dof> dofs;
  for (const auto* part : {&start.deflection, &start.slope, &end.deflection, &end.slope,
                           &strains.front(), &strains.back()}) {
    dofs.insert(dofs.end(), part->begin() + 2 * place, part->begin() + 2 * place + 4);
  }
  for (const auto* part : {&start.strain_across, &end.strain_across})
    dofs.insert(dofs.end(), part->begin() + place, part->begin() + place + 2);
  return dofs;
}

/// Springs that are spread evenly along a line, between it and a body that sinks and rolls.
void add_bed(const std::vector<Dof>& line, double stiffness, Dof sink, Dof roll, Mesh& mesh) {
  const double h = mesh.edges[1] - mesh.edges[0];
  const double share = h / (mesh.edges.back() - mesh.edges.front()) / 420;
  const std::array overlaps{156.0,   22 * h,     54.0,    -13 * h,     //
                            22 * h,  4 * h * h,  13 * h,  -3 * h * h,  //
                            54.0,    13 * h,     156.0,   -22 * h,     //
                            -13 * h, -3 * h * h, -22 * h, 4 * h * h};
  for (std::size_t edge = 0; edge + 1 < mesh.edges.size(); ++edge) {
    std::vector<Dof> dofs;
    std::vector<std::size_t> strokes;  // of the element's four, to which each of those adds
    for (std::size_t i = 0; i < 4; ++i) {
      const bool is_slope = i % 2 == 1;
      for (const Dof dof : {line[2 * edge + i], is_slope ? Dof{} : sink.times(-1),
                            roll.times(is_slope ? -1 : -mesh.edges[edge + i / 2])}) {
        if (dof.held()) continue;
        dofs.push_back(dof);
        strokes.push_back(i);
      }
    }
    std::vector<double> pattern;
    for (const std::size_t column : strokes) {
      for (const std::size_t row : strokes) pattern.push_back(overlaps[4 * column + row]);
    }
    mesh.add_spring(std::move(dofs), share * stiffness, std::move(pattern));
  }
}

/// A line as the slices before and after it have it. They differ at an articulation.
using LineSides = std::array<NodeLine, 2>;

LineSides sides_at(const Structure& structure, double x, bool shears, Mesh& mesh) {
  const Support* support = structure.support_at(x);
  const NodeLine before = next_line(support, shears, mesh);
  const Articulation* articulation = structure.articulation_at(x);
  if (articulation == nullptr) return {before, before};
  if (articulation->is_joint) return {before, next_line(support, shears, mesh)};
  NodeLine after = before;
  for (Dof& slope : after.slope) slope = slope.held() ? slope : mesh.new_unknown();
  return {before, after};
}

void add_support(const Support& support, const LineSides& sides, Mesh& mesh) {
  const auto& footing = support.footing;
  const Dof sink = mesh.settlements.emplace_back(
      footing ? add_soil_spring(*footing, footing->vertical, mesh) : Dof{});
  const Dof roll = footing ? add_soil_spring(*footing, footing->roll, mesh) : Dof{};
  const auto add = [&](std::vector<Dof> NodeLine::*part, double stiffness, Dof down, Dof around) {
    add_bed(sides[0].*part, stiffness, down, around, mesh);
    if ((sides[0].*part)[0].unknown != (sides[1].*part)[0].unknown)
      add_bed(sides[1].*part, stiffness, down, around, mesh);
  };
  add(&NodeLine::deflection,
      footing ? stiffness_on(footing->vertical, support.vertical) : support.vertical, sink, roll);
  add(&NodeLine::slope, support.rotational, {}, {});
}

/// One for each element of a slice. Neighbours differ only by the ballast on them.
std::vector<std::shared_ptr<const ElementType>> element_types(const Structure& structure,
                                                              const Section& section, double length,
                                                              const std::vector<double>& edges) {
  const double b = structure.width;
  const double strip = structure.strip_width;
  std::vector<std::shared_ptr<const ElementType>> types;
  std::pair<double, double> ballast;
  for (std::size_t j = 0; j + 1 < edges.size(); ++j) {
    const double h = edges[j + 1] - edges[j];
    const auto share = [&](double y) { return std::clamp((y - edges[j]) / h, 0.0, 1.0); };
    const std::pair own{share(-strip / 2), share(strip / 2)};
    if (std::exchange(ballast, own) == own && j > 0) {
      types.push_back(types.back());
      continue;
    }
    const viaduct_plate_section per_width{section.bending / b,
                                          section.transverse / b,
                                          section.coupling / b,
                                          section.torsion / b,
                                          section.shear / b,
                                          section.transverse_shear / b,
                                          section.mass / b,
                                          section.rotary_mass / b,
                                          strip > 0 ? section.strip_mass / strip : 0,
                                          own.first,
                                          own.second,
                                          structure.skew};
    auto type = std::make_shared<ElementType>(28);
    viaduct_plate_element(&per_width, length, h, type->stiffness.data(), type->mass.data(),
                          type->shapes.data());
    types.push_back(std::move(type));
  }
  return types;
}

}  // namespace

double PlateDivision::unknowns() const {
  return 7.0 * (across + 1) * std::accumulate(slices.begin(), slices.end(), 1.0);
}

// Skew gives the moments a singularity at the obtuse corners, which asks for smaller elements.
PlateDivision divide_plate(const Structure& given, double frequency, std::optional<int> per_span,
                           std::optional<int> across) {
  const Structure structure = for_meshing(given);
  const double fineness = 1 + std::abs(structure.skew);
  const auto longest_in = [&](const Section& section, double span) {
    const double inertia = (section.mass + section.strip_mass) * frequency * frequency;
    const double half_wave = std::numbers::pi * std::pow(section.bending / inertia, 0.25);
    return per_span
               ? span / *per_span
               : std::min(half_wave / plate_elements_per_half_wave, span / min_per_span) / fineness;
  };
  double widest = structure.width / min_across;
  const auto fit_across = [&](const Section& section, double span) {
    widest = std::min(
        widest, longest_in(section, span) * std::pow(section.transverse / section.bending, 0.25));
  };
  PlateDivision division;
  for (const auto& [start, end, section] : structure.stretches) {
    const double span = structure.span_at(start);
    const int needed = pieces(end - start, longest_in(section, span));
    division.slices.push_back(needed + (per_span || needed == 1 ? 0 : needed % 2));
    if (end - start > span / min_per_span)
      fit_across(section, span);  // a joint has no waves of its own
  }
  for (std::size_t i = 0; i < structure.spans(); ++i)
    fit_across(usual_section(structure, i), structure.span(i));
  division.across = across.value_or(pieces(structure.width, widest));
  return division;
}

Mesh mesh_plate(const Structure& given, const PlateDivision& division) {
  const Structure structure = for_meshing(given);
  Mesh mesh;
  mesh.is_plate = true;
  mesh.skew = structure.skew;
  mesh.edges.resize(division.across + 1);
  for (int j = 0; j <= division.across; ++j) {
    mesh.edges[j] = structure.width * (static_cast<double>(j) / division.across - 0.5);
  }
  place_nodes(structure, division.slices, mesh);

  const bool shears = std::ranges::any_of(
      structure.stretches, [](const Stretch& part) { return part.section.shear != rigid; });
  std::vector<LineSides> lines;
  lines.reserve(mesh.nodes.size());
  for (const double x : mesh.nodes) lines.push_back(sides_at(structure, x, shears, mesh));
  const LineSides* line = lines.data();
  for (auto count = division.slices.begin();
       const auto& [start, end, section] : structure.stretches) {
    const auto types = element_types(structure, section, (end - start) / *count, mesh.edges);
    // The strain along jumps at a support, and where the section changes.
    std::array<std::vector<Dof>, 2> strains{{{}, next_strains(section, mesh)}};
    for (int i = *count++; i > 0; --i, ++line) {
      strains = {std::move(strains.back()), next_strains(section, mesh)};
      for (std::ptrdiff_t place = 0; const auto& type : types)
        mesh.elements.push_back(
            {type, element_dofs(line[0].back(), line[1].front(), strains, place++)});
    }
  }
  add_point_masses(structure, mesh);
  for (std::size_t i = 0; i < mesh.supports.size(); ++i)
    add_support(structure.supports[i], lines[mesh.supports[i]], mesh);
  return mesh;
}

}  // namespace viaduct::bridge
