// CalculiX's result file. tests/program/test_calculix.py reads those that ccx itself writes.
#include <catch2/catch.hpp>

#include "base/error.hpp"
#include "formats/fe/frd_joints.hpp"
#include "formats/fe/readers.hpp"
#include "tests/support/scratch.hpp"

namespace viaduct::fe::frd_tests {

using Catch::Contains;
using Rows = std::map<int, std::vector<double>>;  // by node

enum Format { short_text, long_text, floats, doubles };
enum Analysis { statics, dynamic, modal, complex, buckling };
enum Type { hex8 = 1, hex20 = 4, wedge15 = 5, quad4 = 9, beam2 = 11 };

/// An element as the file has it. Material 2 is that of springs.
struct Cell {
  int id, type;
  std::vector<int> nodes;
  int material = 1;
};

/// A writer of a small file.
class Frd {
 public:
  Frd(const Rows& nodes, const std::vector<Cell>& cells, Format format = long_text)
      : format_(format) {
    text += fmt::format("    2C{:30}{:38}\n", nodes.size(), int{format});
    add_rows(nodes);
    text += fmt::format("    3C{:30}{:38}\n", cells.size(), int{std::min(format, floats)});
    for (const Cell& cell : cells) add_cell(cell);
    if (format < floats) text += " -3\n";
  }

  Frd& step(Analysis analysis, int step, int mode = 0, double frequency = 1) {
    heading_ = fmt::format("    1PSTEP{:26}{:12}{:12}\n", 1, 1, step);
    if (mode > 0) heading_ += fmt::format("    1PGM{:28.6E}\n    1PMODE{:26}\n", 1.0, mode);
    heading_ += fmt::format("  100CL  101{:12.6f}{{:12}}{:22}{:5}{:12}\n", frequency, int{analysis},
                            77, int{format_});
    return *this;
  }

  Frd& add(std::string_view name, const Rows& rows) {
    const std::size_t values = rows.begin()->second.size();
    text += fmt::format(fmt::runtime(heading_), rows.size());
    text += fmt::format(" -4  {:8}{:5}    1\n", name, values + 1);
    for (std::size_t i = 0; i < values; ++i) text += " -5  D           1    2    1    0\n";
    text += " -5  ALL         1    2    0    0    1ALL\n";
    add_rows(rows);
    return *this;
  }

  [[nodiscard]] std::string whole() const { return text + " 9999\n"; }

  std::string text = "    1C\n    1UMAT    1STEEL\n    1UMAT    2SPRING\n";

 private:
  void add_bytes(auto value) { text.append(reinterpret_cast<const char*>(&value), sizeof value); }

  void add_id(int id) {
    if (format_ >= floats) return add_bytes(id);
    text += fmt::format("{:{}}", id, format_ == short_text ? 5 : 10);
  }

  void add_text(std::string_view more) {
    if (format_ < floats) text += more;
  }

  void add_rows(const Rows& rows) {
    for (const auto& [node, values] : rows) {
      add_text(" -1");
      add_id(node);
      for (std::size_t i = 0; const double value : values) {
        if (i++ == 6) add_text("\n -2          ");
        add_text(fmt::format("{:12.5E}", value));
        if (format_ == floats) add_bytes(static_cast<float>(value));
        if (format_ == doubles) add_bytes(value);
      }
      add_text("\n");
    }
    add_text(" -3\n");
  }

  void add_cell(const Cell& cell) {
    add_text(" -1");
    add_id(cell.id);
    add_text(fmt::format("{:5}{:5}{:5}", cell.type, 0, cell.material));
    for (const int value : {cell.type, 0, cell.material})
      if (format_ >= floats) add_bytes(value);
    for (int i = 0; const int node : cell.nodes) {
      if (i++ % (format_ == short_text ? 15 : 10) == 0) add_text("\n -2");
      add_id(node);
    }
    add_text("\n");
  }

  Format format_;
  std::string heading_;
};

struct Model {
  explicit Model(std::initializer_list<std::string> texts) {
    Scratch scratch;
    std::vector<std::filesystem::path> files;
    for (const std::string& text : texts)
      files.push_back(scratch.write(fmt::format("{}.frd", files.size()), text));
    results.wanted = {{Site::Kind::node, 2}};
    for (const auto& file : files) read_frd_mesh(file, mesh);
    for (const auto& file : files) read_frd_results(file, mesh, results);
  }

  [[nodiscard]] std::map<Id, float> vertical(const std::vector<NodalForce>& forces) const {
    std::map<Id, float> by_id;
    for (const NodalForce& own : forces) by_id[mesh.ids()[own.node]] += own.force[2];
    return by_id;
  }

  Mesh mesh;
  Results results;
};

using Forces = std::map<Id, float>;

Rows upwards(const std::map<int, double>& values) {
  Rows rows;
  for (const auto& [node, value] : values) rows[node] = {0, 0, value};
  return rows;
}

const Rows span_nodes{{1, {0, 0, 0}}, {2, {5, 0, 0}}, {3, {10, 0, 0}}};
const std::vector<Cell> span_beams{{1, beam2, {1, 2}}, {2, beam2, {2, 3}}};
const Rows sagging = upwards({{1, 0}, {2, -0.5}, {3, 0}});

/// Two beams on two supports, with a mode and a load at midspan.
Frd span(Format format = long_text) {
  Frd frd(span_nodes, span_beams, format);
  frd.step(modal, 1, 1, 7.25).add("DISP", sagging);
  frd.add("SDV", {{1, {1, 2, 3, 4, 5, 6, 7, 8}}}).add("FORC", upwards({{1, 4}, {2, -8}, {3, 4}}));
  frd.step(statics, 2).add("DISP", sagging).add("FORC", upwards({{1, 50}, {2, -100}, {3, 50}}));
  return frd;
}

TEST_CASE("An frd file gives the same modes, reactions and loads in each of its formats") {
  const Model model{span(GENERATE(short_text, long_text, floats, doubles)).whole()};
  CHECK(model.mesh.points()[2] == Vector3{10, 0, 0});
  CHECK(model.mesh.elements().size() == 2);
  const Mode& mode = model.results.modes.at(1);
  CHECK(mode.frequency_hz == 7.25);
  CHECK(mode.modal_mass == 1);
  CHECK(mode.translations == std::vector<float>{0, 0, 0, 0, 0, -0.5, 0, 0, 0});
  CHECK(model.vertical(mode.reactions) == Forces{{1, 4}, {3, 4}});
  const LoadCase& load_case = model.results.load_cases.at(2);
  CHECK(model.vertical(load_case.reactions) == Forces{{1, 50}, {3, 50}});
  CHECK(model.vertical(load_case.loads) == Forces{{2, -100}});
}

TEST_CASE("An frd file may have a byte order mark and the line ends of Windows") {
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : span().whole()) text += letter == '\n' ? "\r\n" : std::string{letter};
  CHECK(Model{text}.results.modes.at(1).translations[5] == -0.5);
}

TEST_CASE("The middle nodes of an frd file's solids are put in VTK's order") {
  const Format format = GENERATE(short_text, long_text, floats);
  Rows nodes;
  for (int i = 1; i <= 20; ++i) nodes[i] = {1.0 * i, 0, 0};
  const std::vector brick{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 17, 18, 19, 20, 13, 14, 15, 16};
  const std::vector wedge{1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 14, 15, 10, 11, 12};
  const Model model{Frd(nodes, {{1, hex20, brick}, {2, wedge15, wedge}}, format).whole()};
  REQUIRE(model.mesh.elements().size() == 2);
  for (const Element& element : model.mesh.elements())
    CHECK(std::ranges::is_sorted(model.mesh.nodes_of(element)));
}

TEST_CASE("Only an frd file's modes and the last increments of its static steps are read") {
  Frd frd = span();
  frd.step(statics, 2).add("DISP", upwards({{2, -2}}));
  for (const Analysis other : {dynamic, complex, buckling})
    frd.step(other, 3, other == complex ? 1 : 0).add("DISP", upwards({{2, 9}}));
  const Model model{frd.whole()};
  CHECK(model.results.modes.at(1).translations[5] == -0.5);
  CHECK(model.results.load_cases.size() == 1);
  CHECK(model.results.load_cases.at(2).translations[5] == -2);
}

TEST_CASE("An frd file's results for a set of nodes leave the others unknown, and give no loads") {
  Frd frd(span_nodes, span_beams);
  frd.step(modal, 1, 1).add("DISP", upwards({{2, 1}}));
  frd.step(statics, 2).add("DISP", sagging).add("FORC", upwards({{1, 50}, {2, -100}}));
  const Model model{frd.whole()};
  CHECK(std::isnan(model.results.modes.at(1).translations[2]));
  CHECK(model.vertical(model.results.load_cases.at(2).reactions) == Forces{{1, 50}});
  CHECK(model.results.load_cases.at(2).loads.empty());
}

TEST_CASE("Two frd files of one model share its mesh") {
  const Model model{Frd(span_nodes, span_beams).step(statics, 5).add("DISP", sagging).whole(),
                    span().whole()};
  CHECK(model.mesh.elements().size() == 2);
  CHECK(model.results.load_cases.size() == 2);
}

TEST_CASE("An frd file's stresses are read at wanted nodes, but not on a beam") {
  Rows nodes = span_nodes;
  nodes[4] = {5, 5, 0};
  const Rows stresses{{1, {9, 9, 9, 9, 9, 9}}, {2, {1, 2, 3, 4, 5, 6}}};
  const auto values_on = [&](const std::vector<Cell>& cells) {
    const Model model{Frd(nodes, cells).step(statics, 1).add("STRESS", stresses).whole()};
    return model.results.load_cases.at(1).values;
  };
  CHECK(values_on({{1, quad4, {1, 2, 3, 4}}}) ==
        decltype(Solution::values){
            {{Site::Kind::node, 2},
             {{"sxx", 1}, {"syy", 2}, {"szz", 3}, {"sxy", 4}, {"syz", 5}, {"szx", 6}}}});
  CHECK(values_on(span_beams).empty());
}

TEST_CASE("An expanded beam has one reaction for each cross-section, and no loads from its knot") {
  // The knot at midspan has the nodes 21 to 24 and 31 to 34.
  Rows nodes;
  Rows motions;
  Rows forces;
  for (const auto& [first, x, motion, force] :
       {std::tuple{11, 0.0, 0.0, 10.0}, {21, 5, -1, -500}, {31, 5, -1, 480}, {41, 10, 0, 10}}) {
    for (int i = 0; const auto& [y, z] : {std::pair{-1.0, 1.0}, {-1, -1}, {1, -1}, {1, 1}}) {
      nodes[first + i] = {x, y, z};
      motions[first + i] = {0, 0, motion + 0.1 * y};
      forces[first + i++] = {0, 0, force};
    }
  }
  Frd frd(nodes, {{1, hex8, {11, 21, 22, 12, 14, 24, 23, 13}},
                  {2, hex8, {31, 41, 42, 32, 34, 44, 43, 33}}});
  const Model model{frd.step(statics, 1).add("DISP", motions).add("FORC", forces).whole()};
  const LoadCase& load_case = model.results.load_cases.at(1);
  CHECK(model.vertical(load_case.reactions) == Forces{{11, 40}, {41, 40}});
  CHECK(load_case.reactions[0].moment == std::array<float, 3>{40, 0, 0});
  CHECK(load_case.loads.size() == 8);
  for (const NodalForce& load : load_case.loads) CHECK(load.force[2] == -10);
}

TEST_CASE("A brick that is numbered like a shell by chance stays a part of its solid") {
  Mesh mesh;
  const auto add_brick = [&](const std::array<Id, 8>& ids, double x) {
    const std::array<Vector3, 4> plan{{{x, 0, 0}, {x + 1, 0, 0}, {x + 1, 1, 0}, {x, 1, 0}}};
    for (std::size_t i = 0; i < ids.size(); ++i)
      mesh.add_node(ids.at(i), plan.at(i % 4) + Vector3{0, 0, i < 4 ? 0.0 : 1.0});
    mesh.add_element(ids[0], Shape::hex8, ids);
  };
  add_brick({1, 4, 7, 10, 3, 6, 9, 12}, 0);
  CHECK(joints_of(mesh).all.size() == 4);
  add_brick({4, 20, 21, 7, 6, 30, 31, 9}, 1);
  CHECK(joints_of(mesh).all.size() == 12);
}

TEST_CASE("A spring's reaction is linear, and is known in a mode from its static steps") {
  constexpr double stiffness = 1000;
  const bool is_axial = GENERATE(true, false);
  Rows nodes = span_nodes;
  nodes[4] = {10, 0, -1};
  std::vector<Cell> cells = span_beams;
  cells.push_back({3, beam2, {4, 3}, 2});
  Rows motions = upwards({{1, 0}, {2, -0.5}, {4, 0}});
  motions[3] = {0.1, 0, -0.05};
  Frd frd(nodes, cells);
  frd.step(modal, 1, 1).add("DISP", motions);
  frd.add("FORC", upwards({{1, 50}, {2, -100}, {3, 50}, {4, 0}}));
  const Model modes_alone{frd.whole()};
  CHECK(modes_alone.results.modes.at(1).reactions.empty());

  Rows forces = upwards({{1, 50}, {2, -100}, {3, 50}, {4, 50}});
  const double length = std::hypot(0.1, 0.95);
  const double force = stiffness * (1 - length) / length;
  if (is_axial) forces[4] = {0.1 * force, 0, 0.95 * force};
  const Model model{frd.step(statics, 2).add("DISP", motions).add("FORC", forces).whole()};
  CHECK(model.mesh.elements().size() == 2);
  const LoadCase& load_case = model.results.load_cases.at(2);
  CHECK(model.vertical(load_case.reactions).at(4) == Approx(50));
  CHECK(model.vertical(model.results.modes.at(1).reactions).at(4) == Approx(50));
  CHECK(model.vertical(load_case.loads) == Forces{{2, -100}});
}

TEST_CASE("An frd file gives no reactions if a node that moves carries the bridge") {
  Frd frd(span_nodes, span_beams);
  frd.step(modal, 1, 1).add("DISP", upwards({{1, 0}, {2, -1}, {3, -0.02}}));
  const Model model{frd.add("FORC", upwards({{1, 4}, {2, -8}, {3, 4}})).whole()};
  CHECK(model.results.modes.at(1).reactions.empty());
}

TEST_CASE("An frd file that is cut short anywhere is refused") {
  const std::string text = span(GENERATE(long_text, floats)).whole();
  for (std::size_t size = 0; size + 1 < text.size(); size += 7)
    CHECK_THROWS_WITH(Model{text.substr(0, size)}, Contains(size < 6 ? "no result" : "cut short"));
  CHECK_THROWS_WITH(Model{span().text}, Contains("9999, is missing"));
}

TEST_CASE("An frd file that cannot be read rightly is refused") {
  const auto with = [](std::string_view from, std::string_view to) {
    std::string text = span().whole();
    return text.replace(text.find(from), from.size(), to);
  };
  CHECK_THROWS_WITH(Model{"*NODE\n1,0,0,0\n"}, Contains("0.frd:1: this is no result file"));
  CHECK_THROWS_WITH(Model{with("-5.00000E-01", "-5.00000E-001")}, Contains("end in column 49"));
  CHECK_THROWS_WITH(Model{with("-5.00000E-01", "         NaN")}, Contains("hold no number"));
  CHECK_THROWS_WITH(Model{with("1   11", "1   13")}, Contains("unknown type 13"));
  CHECK_THROWS_WITH(Model{with("2         3\n", "2         9\n")},
                    Contains("0.frd:13: element 2 has node 9"));
  CHECK_THROWS_WITH(Model{span().step(modal, 3, 2).add("DISP", sagging).whole()},
                    Contains("a second *FREQUENCY step"));
  CHECK_THROWS_WITH(Model{span().step(modal, 1, 1).add("DISPI", sagging).whole()},
                    Contains("the modes are complex"));
  const std::string weight =
      Frd(span_nodes, span_beams).step(statics, 2).add("DISP", sagging).whole();
  CHECK_THROWS_WITH((Model{span().whole(), weight}), Contains("two static steps numbered 2"));
}

}  // namespace viaduct::fe::frd_tests
