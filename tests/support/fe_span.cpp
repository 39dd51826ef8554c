// The reference span as the tables of a finite-element model.
#include "tests/support/fe_span.hpp"

#include <fmt/format.h>

#include <numbers>

#include "tests/support/studies.hpp"

namespace viaduct::bridge {
namespace {
namespace fe_span {

constexpr double length = 20, polar_mass = 1.2e5, torsion_stiffness = 3e10, bearing_offset = 2;
constexpr double track = 1.5, pi = std::numbers::pi;

/// One solution, upwards and in SI.
struct Shape {
  std::string label;  // the cells of the columns mode and case
  std::function<double(double)> lift, roll;
  std::array<double, 2> reactions{}, torques{};
  double moment = 0;
  int span = 0;  // that it moves, from 1; 0: all
};

Shape mode(int number, int waves, bool is_torsion, double frequency) {
  const double k = waves * pi / length;
  const double end = -frequency * frequency * (is_torsion ? polar_mass : reference_mass) / k;
  const std::array ends{end, waves % 2 == 1 ? end : -end};
  const auto sine = [=](double x) { return std::sin(k * x); };
  const auto none = [](double) { return 0.0; };
  const std::string label = fmt::format("{},", number);
  if (is_torsion) return {label, none, sine, {}, ends};
  return {label, sine, none, ends, {}, -reference_stiffness * k * k * sine(length / 2)};
}

Shape weight(double factor) {
  const double q = factor * 9.81 * reference_mass;
  return {
      ",dead",
      [=](double x) { return -q * x * (8000 - 40 * x * x + x * x * x) / 24 / reference_stiffness; },
      [](double) { return 0.0; },
      {10 * q, 10 * q},
      {},
      50 * q};
}

Shape axle(double a, double load) {
  const auto sides = [=](double x) { return std::pair(std::min(x, a), length - std::max(x, a)); };
  const auto lever = [=](double x) { return sides(x).first * sides(x).second / length; };
  const std::array shares{load * (1 - a / length), load * a / length};
  return {fmt::format(",axle {}", a),
          [=](double x) {
            const auto [near, far] = sides(x);
            return -load * lever(x) * (400 - near * near - far * far) / 6 / reference_stiffness;
          },
          [=](double x) { return -load * track * lever(x) / torsion_stiffness; },
          shares,
          {track * shares[0], track * shares[1]},
          load * lever(length / 2)};
}

/// Nodes are numbered as they are first asked for.
struct Grid {
  int node(Vector3 own) {
    const Vector3 point = own + shift;
    const auto [entry, is_new] = numbers.try_emplace(
        {std::lround(1e4 * point.x), std::lround(1e4 * point.y), std::lround(1e4 * point.z)},
        points.size() + 1);
    if (is_new) points.emplace_back(point, own, span);
    return entry->second;
  }
  void add(std::string_view type, const std::vector<Vector3>& corners) {
    elements += fmt::format("{},{}", ++count, type);
    for (const Vector3 corner : corners) elements += fmt::format(",{}", node(corner));
    elements += "\n";
  }

  std::map<std::array<long, 3>, int> numbers;
  std::vector<std::tuple<Vector3, Vector3, int>> points;  // in the model, and on which span
  Vector3 shift;                                          // of the span that is being added
  int span = 1;                                           // -1: an abutment
  std::string elements = "element,type,node_1,node_2,node_3,node_4,node_5,node_6,node_7,node_8\n";
  int count = 0;
};

void add_beams(FeSpan::Mesh mesh, double a, double b, Grid& grid) {
  using enum FeSpan::Mesh;
  const auto beam = [&](Vector3 from, Vector3 to) { grid.add("beam", {from, to}); };
  if (mesh == spine) return beam({a, 0, 0}, {b, 0, 0});
  const double y = mesh == girders ? 3 : 5;
  for (const double side : {-y, y}) beam({a, side, 0}, {b, side, 0});
  for (const double x : {a, b}) {
    if (mesh == ladder) beam({x, -y, 0}, {x, y, 0});
  }
  if (mesh == girders && a + 6 <= length) grid.add("rod", {{a, -y, 0}, {a + 6, y, 0}});  // bracing
}

void add_slice(FeSpan::Mesh mesh, double a, double b, Grid& grid) {
  using enum FeSpan::Mesh;
  if (mesh == spine || mesh == girders || mesh == ladder) return add_beams(mesh, a, b, grid);
  for (const double y : {-4.0, 0.0}) {
    std::vector<Vector3> ring{{a, y, 0}, {b, y, 0}, {b, y + 4, 0}, {a, y + 4, 0}};
    for (int i = 0; i < 4 && mesh == solids; ++i) ring.push_back(ring[i] - Vector3{0, 0, 1});
    for (int i = 0; i < 4 && mesh == quadratic_shells; ++i)
      ring.push_back(0.5 * (ring[i] + ring[(i + 1) % 4]));
    if (mesh == triangles) grid.add("shell", {ring[0], ring[2], ring[3]});
    if (mesh == triangles) ring.pop_back();
    grid.add(mesh == solids ? "solid" : "shell", ring);
  }
}

std::string cells(Vector3 value) { return fmt::format("{},{},{}", value.x, value.y, value.z); }

void turn_to_span(const FeSpan& model, int span, Grid& grid) {
  grid.span = span;
  grid.shift = span == 2 ? *model.twin : Vector3();
}

Grid grid_of(const FeSpan& model) {
  Grid grid;
  grid.node({length / 2, 0, 0});
  for (int span = 1; span <= (model.twin ? 2 : 1); ++span) {
    turn_to_span(model, span, grid);
    for (int i = 0; i < model.elements; ++i)
      add_slice(model.mesh, length * i / model.elements, length * (i + 1) / model.elements, grid);
  }
  turn_to_span(model, -1, grid);
  for (const double x : {-1.05, length + 0.05}) {
    if (model.has_abutments) add_slice(model.mesh, x, x + 1, grid);
  }
  turn_to_span(model, 1, grid);
  return grid;
}

std::vector<Shape> add_modes(const FeSpan& model, std::string& table) {
  const int count = model.bending_modes + model.torsion_modes;
  table = model.has_modal_masses ? "mode,frequency_hz,modal_mass\n" : "mode,frequency_hz\n";
  std::vector<Shape> shapes;
  for (int i = 0; i < count * (model.twin ? 2 : 1); ++i) {
    const bool is_torsion = i % count >= model.bending_modes;
    const int waves = 1 + i % count - (is_torsion ? model.bending_modes : 0);
    const double hz = is_torsion ? 12.5 * waves : 4.0 * waves * waves;
    const double mass =
        (is_torsion ? polar_mass : reference_mass) * length / 2 / (model.newtons * model.metres);
    shapes.emplace_back(mode(i + 1, waves, is_torsion, 2 * pi * hz)).span = 1 + i / count;
    table +=
        fmt::format("{},{}{}\n", i + 1, hz, model.has_modal_masses ? fmt::format(",{}", mass) : "");
  }
  return shapes;
}

std::string reactions_of(const FeSpan& model, const Shape& shape, Grid& grid) {
  std::string rows;
  const auto add = [&](int end, double y, double force, double torque) {
    rows += fmt::format(
        "{},{},{},{}\n", shape.label, grid.node({end * length, y, -model.bearing_depth}),
        cells(model.turn({0, 0, force / model.newtons})), cells(model.turn({torque, 0, 0})));
  };
  for (int i = 0; i < (model.twin ? 4 : 2); ++i) {
    const int end = i % 2;
    if (shape.span != 0 && shape.span != 1 + i / 2) continue;
    turn_to_span(model, 1 + i / 2, grid);
    if (model.has_one_support) {
      add(end, 0, shape.reactions[end], 0);
      add(end, 0.5, 0, shape.torques[end]);
    }
    for (const double y : {-bearing_offset, bearing_offset}) {
      if (!model.has_one_support)
        add(end, y, (shape.reactions[end] + shape.torques[end] / y) / 2, 0);
    }
  }
  return rows;
}

}  // namespace fe_span
}  // namespace

Vector3 FeSpan::in_file(Vector3 own) const {
  if (radius > 0) {
    const double arm = radius + fe_span::track - own.y;
    own = {arm * std::sin(own.x / radius), radius + fe_span::track - arm * std::cos(own.x / radius),
           own.z};
  }
  return origin + (1 / metres) * turn(own);
}

std::string FeSpan::keys(double offset, int points) const {
  std::string path;
  for (int i = 0; i < points; ++i)
    path += fmt::format("[{}], ",
                        fe_span::cells(in_file({fe_span::length * i / (points - 1), offset, 0})));
  std::string names;
  for (const auto& [name, text] : files()) names += fmt::format("'{}', ", name);
  return fmt::format("model = 'fe'\nfile = [{}]\ntracks = [{{path = [{}]}}]\n", names, path);
}

Files FeSpan::files() const {
  using namespace fe_span;
  fe_span::Grid grid = grid_of(*this);
  Files tables{{"nodes.csv", "node,x,y,z\n"},
               {"shapes.csv",
                has_rotations ? "mode,case,node,ux,uy,uz,rx,ry,rz\n" : "mode,case,node,ux,uy,uz\n"},
               {"stresses.csv", "mode,case,node,sxx\n"}};
  if (mesh != Mesh::bare_nodes) tables["elements.csv"] = grid.elements;
  if (has_reactions) {
    tables["reactions.csv"] =
        "mode,case,node,reaction_fx,reaction_fy,reaction_fz,reaction_mx,reaction_my,reaction_mz\n";
  }
  std::vector<Shape> shapes = add_modes(*this, tables["modes.csv"]);
  shapes.push_back(weight(weight_factor));
  for (int i = 0; axle_spacing > 0 && i * axle_spacing <= length; ++i) {
    constexpr double load = 1e5;
    const Shape& own = shapes.emplace_back(axle(i * axle_spacing, load));
    tables.try_emplace("loads.csv", "mode,case,node,load_fx,load_fy,load_fz\n").first->second +=
        fmt::format("{},{},{}\n", own.label, grid.node({i * axle_spacing, track, 0}),
                    cells(turn({0, 0, -load / newtons})));
  }
  std::vector<int> stressed{1};
  if (axle_spacing > 0) stressed.push_back(grid.node({length / 2, track, 0}));
  for (const Shape& shape : shapes) {
    for (const int node : stressed) {
      tables["stresses.csv"] +=
          fmt::format("{},{},{}\n", shape.label, node, shape.moment * metres * metres / newtons);
    }
    if (has_reactions && (axles_have_reactions || !shape.label.starts_with(",axle")))
      tables["reactions.csv"] += reactions_of(*this, shape, grid);
  }
  for (int node = 1; const auto& [place, point, span] : grid.points) {
    tables["nodes.csv"] += fmt::format("{},{}\n", node, cells(in_file(place)));
    for (const Shape& shape : shapes) {
      const double moves = span > 0 && (shape.span == 0 || shape.span == span) ? 1 : 0;
      const auto lift = [&, y = point.y](double x) {
        return moves * (shape.lift(x) + y * shape.roll(x));
      };
      const Vector3 rotation{moves * shape.roll(point.x),
                             (lift(point.x - 1e-4) - lift(point.x + 1e-4)) / 2e-4, 0};
      tables["shapes.csv"] += fmt::format("{},{},{}{}\n", shape.label, node,
                                          cells(turn({0, 0, lift(point.x) / metres})),
                                          has_rotations ? "," + cells(turn(rotation)) : "");
    }
    ++node;
  }
  return tables;
}

}  // namespace viaduct::bridge
