// Nastran's bulk data, OUTPUT2 files and punch files. scripts/compare_pynastran.py tries real ones.
#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <numbers>
#include <utility>
#include <variant>

#include "base/error.hpp"
#include "formats/fe/readers.hpp"
#include "tests/support/scratch.hpp"

namespace viaduct::fe::nastran_tests {

using Catch::Contains;
using Floats = std::vector<float>;
using Values = std::map<std::string_view, float>;

/// A mesh, and the results at elements 1 to 9.
struct Model {
  Model() {
    for (Id id = 1; id < 10; ++id) results.wanted.insert({Site::Kind::element, id});
  }

  Model& deck(const std::string& text) {
    read_bulk_data_mesh(Scratch().write("a.bdf", text), mesh);
    return *this;
  }
  Model& op2(const std::string& bytes) {
    Scratch scratch;
    const auto file = scratch.write("a.op2", bytes);
    read_op2_mesh(file, mesh);
    read_op2_results(file, mesh, results);
    return *this;
  }
  Model& punch(const std::string& text) {
    read_punch_results(Scratch().write("a.pch", text), mesh, results);
    return *this;
  }

  /// Rounding in a rotation is all that may differ.
  [[nodiscard]] bool has_node(Id id, const Vector3& point) const {
    return norm(mesh.points().at(mesh.find(id).value_or(~Node{})) - point) < 1e-12;
  }
  [[nodiscard]] std::vector<Id> nodes_of(std::size_t element) const {
    std::vector<Id> ids;
    for (const Node node : mesh.nodes_of(mesh.elements().at(element)))
      ids.push_back(mesh.ids()[node]);
    return ids;
  }
  [[nodiscard]] const Values& at(Id element) const {
    return results.load_cases.at(1).values.at({Site::Kind::element, element});
  }

  Mesh mesh;
  Results results;
};

auto near(const Floats& values) { return Catch::Approx(values).margin(1e-6); }

std::string grids(int count) {
  std::string text;
  for (int id = 1; id <= count; ++id) text += fmt::format("GRID,{},,{}.\n", id, id);
  return text;
}

/// Node 2 has its results along y, -x and z.
const std::string two_nodes =
    "CORD2C,5,,0.,0.,0.,0.,0.,1.\n,1.,0.,0.\nGRID,1\nGRID,2,,0.,4.,0.,5\nCROD,1,1,1,2\n";

constexpr double ten_hertz = 400 * std::numbers::pi * std::numbers::pi;

TEST_CASE("Nastran's small, large and free fields give the same nodes") {
  const std::string deck =
      "\xEF\xBB\xBF$ a comment\r\nSOL 103\r\nCEND\r\nSET 1 = CROD,\r\n CBAR, CBEAM\r\nBEGIN "
      "BULK\r\n"
      "GRID           1        1.500000-2.5-1  3.+2    $ fields that touch\r\n"
      "GRID*                  2                             1.5         -2.5D-1*A\r\n"
      "$ a comment within an entry\r\n"
      "*A                  300.\r\n"
      "grid, 3,,1.5, -.25,3.e2\r\n"
      "GRID*,4,,1.5,-.25,*\r\n*,300.\r\n"
      "GRID\t5\t\t1.5\t-.25\t300.\r\n"
      "CONM2,9,1,,5.\r\n,1.,2.\r\nENDDATA\r\nGRID,6";
  Model model;
  REQUIRE(model.deck(deck).mesh.size() == 5);
  for (Id id = 1; id <= 5; ++id) CHECK(model.has_node(id, {1.5, -0.25, 300}));
  CHECK(model.mesh.elements().empty());
}

TEST_CASE("Nastran's nodes are placed through systems that are given in other systems") {
  Model model;
  model.deck(
      "GRDSET,,2\nGRID,1,,2.,90.,1.\nGRID,2,0,1.,2.,3.\nGRID,3,3,2.,90.,180.,3\nGRID,4,4,1.,2.,3.\n"
      "CORD2C,2,1,0.,0.,5.,0.,0.,6.,+\n+,1.,0.,5.\n"
      "CORD2R,1,,10.,0.,0.,10.,0.,1.\n,10.,1.,7.\n"
      "CORD2S,3,,0.,0.,0.,0.,0.,1.,1.,0.,0.\n"
      "CORD1R,4,2,5,6\nGRID,5,0,2.,2.,3.\nGRID,6,0,1.,3.,3.\n");
  CHECK(model.has_node(1, {8, 0, 6}));
  CHECK(model.has_node(2, {1, 2, 3}));
  CHECK(model.has_node(3, {-2, 0, 0}));
  CHECK(model.has_node(4, {4, 3, 5}));
  CHECK(norm(in_global_axes(model.mesh, 2, {1, 2, 3}) - Vector3{-1, -3, -2}) < 1e-12);
}

TEST_CASE("Nastran's elements get VTK's order, and one short of a middle node keeps its corners") {
  Model model;
  model.deck(
      "CHEXA,1,1,1,2,3,4,5,6,+A\n+A,7,8,9,10,11,12,13,14\n,15,16,17,18,19,20\n"
      "CPENTA,2,1,1,2,3,4,5,6\n,7,8,9,10,11,12,13,14\n,15\n"
      "CTETRA,3,1,1,2,3,4,5,6\n,7,8,9,10\n"
      "CQUAD8,4,1,1,2,3,4,5,\n,7,8\n"
      "CTRIA3,5,1,1,2,3,45.\nCONROD,6,7,8,1,.5\nCBAR,7,1,3,4,0.,0.,1.\n" +
      grids(20));
  using Ids = std::vector<Id>;
  CHECK(model.nodes_of(0) ==
        Ids{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 17, 18, 19, 20, 13, 14, 15, 16});
  CHECK(model.nodes_of(1) == Ids{1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 14, 15, 10, 11, 12});
  CHECK(model.nodes_of(2) == Ids{1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  CHECK(model.nodes_of(5) == Ids{7, 8});
  std::vector<Shape> shapes;
  for (const Element& element : model.mesh.elements()) shapes.push_back(element.shape);
  using enum Shape;
  CHECK(shapes == std::vector{hex20, wedge15, tet10, quad4, tri3, rod, beam2});
}

TEST_CASE("a Nastran INCLUDE is not opened, but its file may be listed first") {
  const std::string main = "BEGIN BULK\nINCLUDE 'nodes.bdf'\nCROD,1,1,1,2\nENDDATA\n";
  CHECK_THROWS_WITH(Model().deck(main),
                    Contains("a.bdf:3: CROD 1 has node 1") && Contains("with the nodes first"));
  CHECK(Model().deck(grids(2)).deck(main).deck(main).mesh.elements().size() == 1);
}

TEST_CASE("bulk data that cannot be read rightly is refused at its line") {
  const auto [deck, message] = GENERATE(table<std::string, std::string>({
      {"GRID,1\nGRID,2,,1.x\n", "a.bdf:2: GRID has \"1.X\" where it needs a number"},
      {"GRID,1\nGRID,2,7\n", "a.bdf:2: coordinate system 7 is not"},
      {"GRID,1,1\nCORD2R,1,1,0.,0.,0.,0.,0.,1.\n,1.\n", "system 1 is defined by itself"},
      {"GRID,1,1\nCORD2R,1,0,0.,0.,0.,0.,0.,1.\n,0.,0.,2.\n", "lie on one line"},
      {"CORD2R,1,0,0.,0.,1.,1.,0.,1.\nGRID,1\n", "a.bdf:1: CORD2R has no third point"},
      {"GRID,1,,0.,0.,2.,1\nCORD2S,1,,0.,0.,0.,0.,0.,1.\n,1.\n", "on the axis of the spherical"},
      {"CTETRA,1,1,1,2,3,4,5,6,+A\nGRID,1\n+A,7,8,9,10\n", "not followed by its continuation"},
      {"GRID,1\n=,*1,,*1.\n", "GRID is repeated"},
      {"GRID,1\nGRID,2\nCROD,1,1,1,2\nCROD,1,1,2,1\n", "a.bdf:4: element 1 is given twice"},
      {"GRID,1\nCPYRAM,1,1,1,2,3,4,5\n", "a.bdf:2: CPYRAM elements are not read"},
      {"GRDSET,,,,,,3\nGRID,1\nINCLUDE 'b.bdf'\n", "GRDSET cannot reach"},
      {"BEGIN BULK\nGRID,1\nBEGIN SUPER=2\n", "a.bdf:3: the model has superelements"},
      {"SOL 105\nCEND\nBEGIN BULK\nGRID,1\nENDDATA\n", "buckling"},
      {"BEGIN BULK\nGRID,1\n", "cut short"},
      {"GRID,1,,12", "cut short"},
      {" displacements (vx,vy,vz) for set NALL\n", "has no GRID"},
  }));
  CHECK_THROWS_WITH(Model().deck(deck), Contains(message));
}

using Word = std::variant<int, double, std::string>;
using Record = std::vector<Word>;

Record operator+(Record a, const Record& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// Reals that count from 1, so that each tells its place.
Record counting(int count) {
  Record record;
  for (int i = 1; i <= count; ++i) record.emplace_back(static_cast<double>(i));
  return record;
}

Record text_words(const std::string& text, std::size_t count) {
  Record record;
  for (std::size_t i = 0; i < count; ++i)
    record.emplace_back(text.substr(std::min(4 * i, text.size()), 4));
  return record;
}

/// The record above a block of rows.
struct Ident {
  int approach = 1, code = 1, element_type = 0, row_size = 8, mode = 0;
  double eigenvalue = 0;
  int stress_code = 0;

  [[nodiscard]] Record record() const {
    Record words{10 * approach + 2, code,       element_type, 1, mode, eigenvalue, 0, 0, 1,
                 row_size,          stress_code};
    words.resize(50);
    return words + text_words("Viaduct", 32) + text_words("Ballast", 32) +
           text_words(fmt::format("{:100}SUBCASE 1", ""), 32);
  }
};

/// Writes an OUTPUT2 file.
class Op2 {
 public:
  explicit Op2(std::size_t word_size = 4, bool is_big_endian = false)
      : word_size_(word_size), is_big_endian_(is_big_endian) {}

  /// As PARAM,POST,-1 has it.
  Op2& label() {
    data({1, 2, 27});
    data(text_words("NASTRAN FORT TAPE ID CODE - ", 7));
    data(text_words("XXXXXXXX", 2));
    block({-1});
    block({0});
    return *this;
  }

  Op2& table(const std::string& name, std::vector<Record> records) {
    data(text_words(name, 2));
    block({-1});
    data({101, 0, 0, 0, 0, 0, 0});
    records.insert(records.begin(), text_words(name, 2));
    records.emplace_back();
    for (int number = -2; const Record& record : records) {
      block({number--});
      data({0});
      // A long record comes in blocks, whose ends fall within its rows.
      for (auto first = record.begin(); first != record.end();) {
        const auto last = first + std::min<std::ptrdiff_t>(150, record.end() - first);
        data({std::exchange(first, last), last});
      }
    }
    block({0});
    return *this;
  }
  Op2& output(const std::string& name, const Ident& ident, const Record& rows) {
    return table(name, {ident.record(), rows});
  }

  /// The model of `two_nodes`, with its elements first.
  Op2& geometry() {
    table("GEOM2", {{3001, 30, 48, 1, 1, 1, 2}, {65535, 65535, 65535}});
    return table("GEOM1", {{4501, 45, 1, 1, 0, 0., 0., 0., 0, 0, 0, 2, 5, 4., 90., 0., 5, 0, 0},
                           {2001, 20, 9, 5, 2, 2, 0, 0., 0., 0., 0., 0., 1., 1., 0., 0.}});
  }

  std::string bytes;

 private:
  void put(std::uint64_t bits, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i)
      bytes += static_cast<char>(bits >> (8 * (is_big_endian_ ? size - 1 - i : i)));
  }
  void block(const Record& words) {
    put(words.size() * word_size_, 4);
    for (const Word& word : words) {
      if (const auto* whole = std::get_if<int>(&word)) put(*whole, word_size_);
      if (const auto* text = std::get_if<std::string>(&word))
        bytes += fmt::format("{:{}}", *text, word_size_);
      if (const auto* real = std::get_if<double>(&word)) {
        put(word_size_ == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(*real))
                            : std::bit_cast<std::uint64_t>(*real),
            word_size_);
      }
    }
    put(words.size() * word_size_, 4);
  }
  void data(const Record& words) {
    block({static_cast<int>(words.size())});
    block(words);
  }

  std::size_t word_size_;
  bool is_big_endian_;
};

/// Nodes 1 and 2 with 1 to 6, and a scalar point.
const Record node_rows =
    Record{12, 1} + counting(6) + Record{22, 1} + counting(6) + Record{32, 2} + counting(6);
const Ident third_mode{.approach = 2, .code = 7, .mode = 3, .eigenvalue = ten_hertz};

TEST_CASE("an OUTPUT2 file gives its modes in either byte order and word size") {
  Op2 file(GENERATE(4, 8), GENERATE(false, true));
  if (GENERATE(false, true)) file.label();
  file.geometry()
      .output("LAMA", {.approach = 2, .code = 6, .row_size = 7},
              {3, 3, ten_hertz, 0., 10., 2.5, 0., 4, 4, 9e3, 0., 15., 1., 0.})
      .output("OUGV1", third_mode, node_rows)
      .output("OUGV1", {}, node_rows);
  Model model;
  model.op2(file.bytes);
  CHECK(model.has_node(2, {0, 4, 0}));
  CHECK(model.nodes_of(0) == std::vector<Id>{1, 2});
  REQUIRE(model.results.modes.size() == 1);
  const Mode& mode = model.results.modes.at(3);
  CHECK(mode.frequency_hz == Approx(10));
  CHECK(mode.modal_mass == 2.5);
  CHECK_THAT(mode.translations, near({1, 2, 3, -2, 1, 3}));
  CHECK_THAT(mode.rotations, near({4, 5, 6, -5, 4, 6}));
  CHECK(model.results.load_cases.at(1).title == "Ballast");
}

TEST_CASE("Nastran's tables in the basic system are not turned, and no modal mass is guessed") {
  Model model;
  model.deck(two_nodes).op2(Op2().geometry().output("BOPHIG", third_mode, node_rows).bytes);
  CHECK(model.mesh.elements().size() == 1);
  CHECK_THAT(model.results.modes.at(3).translations, near({1, 2, 3, 1, 2, 3}));
  CHECK_FALSE(model.results.modes.at(3).modal_mass);
}

TEST_CASE("an OUTPUT2 file's coordinates may be doubles, and its shells of any version") {
  // 15 rows of 14 words could be 14 rows of 15.
  const auto [code, width] = GENERATE(table<int, int>({{2958, 14}, {2958, 15}, {15401, 14}}));
  Record quads{code, 51, 177}, nodes{4501, 45, 1120001};
  for (int id = 1; id <= 210 / width; ++id) {
    quads = quads + Record{id, 1, 1, 2, 3, 4, 0., 0., 0, 0, -1., -1., -1., -1.};
    if (width == 15) quads.emplace_back(-1);
  }
  const auto [low, high] = std::bit_cast<std::array<int, 2>>(0.1);
  for (int id = 1; id <= 4; ++id) nodes = nodes + Record{id, 0, 0, 0, low, high, 0, 0, 0, 0, 0};
  Model model;
  model.op2(Op2().table("GEOM1", {nodes}).table("GEOM2", {quads}).bytes);
  CHECK(model.has_node(4, {0, 0.1, 0}));
  CHECK(model.nodes_of(210 / width - 1) == std::vector<Id>{1, 2, 3, 4});
}

TEST_CASE("Nastran's reactions and loads are turned, and count once if they come twice") {
  const Record rows = Record{12, 1, 0., 0., 0., 0., 0., 0., 22, 1} + counting(6);
  Op2 file;
  file.geometry()
      .output("OQG1", {.code = 3}, rows)
      .output("OQMG1", {.code = 3}, node_rows)
      .output("OPG1", {.code = 2}, node_rows);
  Model model;
  const LoadCase& load_case = model.op2(file.bytes).op2(file.bytes).results.load_cases.at(1);
  REQUIRE(load_case.reactions.size() == 1);
  CHECK(load_case.reactions[0].node == 1);
  CHECK(load_case.reactions[0].force == std::array<float, 3>{-2, 1, 3});
  CHECK(load_case.reactions[0].moment == std::array<float, 3>{-5, 4, 6});
  CHECK(load_case.loads.size() == 2);
}

TEST_CASE("Nastran's element results get their names, and strains are not taken for stresses") {
  Record beam = Record{32} + counting(99);
  for (std::size_t station = 0; station < 11; ++station)
    beam[2 + 9 * station] = station == 10 ? 1. : 0.;
  Op2 file;
  file.geometry()
      .output("OEF1X", {1, 4, 1, 3}, {12, 7., 8., 992, 1., 1.})
      .output("OEF1X", {1, 4, 34, 9}, Record{22} + counting(8))
      .output("OEF1X", {1, 4, 2, 100}, beam)
      .output("OEF1X", {1, 4, 100, 8},
              Record{42, 0.} + counting(6) + Record{42, .5} + counting(6) +
                  Record{42, 1., 9., 9., 9., 9., 9., 9.})
      .output("OEF1", {1, 4, 144, 47}, Record{52} + counting(46))
      .output("OES1X1", {1, 5, 33, 17}, Record{62} + counting(16))
      .output("OES1", {1, 5, 67, 193}, Record{72} + counting(192) + Record{72} + Record(192, 9.))
      .output("OES1", {.code = 5, .element_type = 33, .row_size = 17, .stress_code = 11},
              Record{82} + counting(16));
  Model model;
  model.op2(file.bytes);
  // clang-format off
  CHECK(model.at(1) == Values{{"N", 7}, {"T", 8}});
  CHECK(model.at(2) == Values{{"Mz", 1}, {"My", 2}, {"Vy", 5}, {"Vz", 6}, {"N", 7}, {"T", 8},
      {"Mz_end", 3}, {"My_end", 4}, {"Vy_end", 5}, {"Vz_end", 6}, {"N_end", 7}, {"T_end", 8}});
  CHECK(model.at(3) == Values{{"Mz", 3}, {"My", 4}, {"Vy", 5}, {"Vz", 6}, {"N", 7}, {"T", 8},
      {"Mz_end", 93}, {"My_end", 94}, {"Vy_end", 95}, {"Vz_end", 96}, {"N_end", 97}, {"T_end", 98}});
  CHECK(model.at(4) == Values{{"Mz", 1}, {"My", 2}, {"Vy", 3}, {"Vz", 4}, {"N", 5}, {"T", 6},
      {"Mz_end", 9}, {"My_end", 9}, {"Vy_end", 9}, {"Vz_end", 9}, {"N_end", 9}, {"T_end", 9}});
  CHECK(model.at(5) == Values{{"nxx", 3}, {"nyy", 4}, {"nxy", 5},
                              {"mxx", 6}, {"myy", 7}, {"mxy", 8}, {"qx", 9}, {"qy", 10}});
  CHECK(model.at(6) == Values{{"sxx_bottom", 2}, {"syy_bottom", 3}, {"sxy_bottom", 4},
                              {"sxx_top", 10}, {"syy_top", 11}, {"sxy_top", 12}});
  CHECK(model.at(7) == Values{{"sxx", 5}, {"sxy", 6}, {"syy", 13},
                              {"syz", 14}, {"szz", 19}, {"szx", 20}});
  // clang-format on
  CHECK(model.results.load_cases.at(1).values.size() == 7);
}

TEST_CASE("transient, buckling, complex and nonlinear results of Nastran are not taken for modes") {
  const auto [approach, code] =
      GENERATE(table<int, int>({{6, 1}, {8, 7}, {9, 1007}, {5, 1001}, {10, 1}, {1, 2001}}));
  Op2 file;
  file.geometry().output("OUGV1", {.approach = approach, .code = code, .mode = 1}, node_rows);
  CHECK_THROWS_WITH(Model().op2(file.bytes), Contains("a.op2: its results are neither"));
  Model model;
  model.op2(file.output("OUGV1", third_mode, node_rows).bytes);
  CHECK(model.results.modes.size() == 1);
  CHECK(model.results.load_cases.empty());
}

TEST_CASE("Nastran results that share a number, and superelements, are refused") {
  Ident other_mode = third_mode;
  other_mode.eigenvalue *= 4;
  Op2 file;
  file.geometry().output("OUGV1", third_mode, node_rows).output("OUGV1", {}, node_rows);
  CHECK_THROWS_WITH(Model().op2(Op2(file).output("OUGV1", other_mode, node_rows).bytes),
                    Contains("mode 3 comes at 10 Hz and at 20 Hz"));
  CHECK_THROWS_WITH(
      Model().op2(Op2(file).output("OUGV1", {}, {12, 1, 9., 0., 0., 0., 0., 0.}).bytes),
      Contains("subcase 1 comes twice"));
  CHECK_THROWS_WITH(Model().op2(Op2().geometry().geometry().bytes), Contains("superelements"));
}

TEST_CASE("an OUTPUT2 file that is cut within a table, damaged or foreign is refused") {
  Op2 file;
  const std::size_t start = file.geometry().bytes.size();
  const std::string bytes = file.output("OUGV1", third_mode, node_rows).bytes;
  for (std::size_t size = start + 2; size < bytes.size(); size += 10)
    CHECK_THROWS_WITH(Model().op2(bytes.substr(0, size)), Contains("a.op2: it is cut short"));
  CHECK_THROWS_WITH(Model().op2(std::string(bytes).erase(start + 300, 4)),
                    Contains("a.op2: its records are not"));
  CHECK_THROWS_WITH(Model().op2(two_nodes), Contains("a.op2: it is not a binary OUTPUT2 file"));
  CHECK_THROWS_WITH(Model().op2(""), Contains("not a binary OUTPUT2 file"));
}

/// A block of a punch file, with each line's number in its last columns.
std::string punched(std::vector<std::string> lines, const std::vector<std::string>& rows) {
  lines.insert(lines.begin(), {"$TITLE   = Viaduct", "$SUBTITLE=", "$LABEL   = Ballast"});
  lines.insert(lines.end(), rows.begin(), rows.end());
  std::string text;
  for (int number = 0; const std::string& line : lines)
    text += fmt::format("{:72}{:8}\r\n", line, ++number);
  return text;
}

const std::vector<std::string> punched_nodes{
    "         2       G      1.000000E+00      2.000000E+00      3.000000E+00",
    "-CONT-                  4.000000E+00      5.000000E+00      6.000000E+00",
    "        77       G      9.000000E+00      9.000000E+00      9.000000E+00",
    "-CONT-                  9.000000E+00      9.000000E+00      9.000000E+00"};

std::string punched_mode() {
  return punched({"$EIGENVECTOR", "$REAL OUTPUT", "$SUBCASE ID =           1",
                  "$EIGENVALUE =  3.9478418E+03  MODE =     3"},
                 punched_nodes);
}

TEST_CASE("a punch file gives modes, subcases, reactions and element results") {
  const std::string real = "$REAL OUTPUT", subcase = "$SUBCASE ID =           1";
  const std::vector<std::string> bar{
      "         2              1.000000E+00      2.000000E+00      3.000000E+00",
      "-CONT-                  4.000000E+00      5.000000E+00      6.000000E+00",
      "-CONT-                  7.000000E+00      8.000000E+00"};
  std::vector<std::string> shell(
      16, "-CONT-                  2.000000E+00      3.000000E+00      4.000000E+00");
  shell.front() = "         5        CEN/                       4              1.000000E+00";
  shell.back().resize(36);
  Model model;
  model.deck(two_nodes).punch(
      punched_mode() + "DMIG    KAAX           0       6\r\n" +
      punched({"$DISPLACEMENTS", real, subcase}, punched_nodes) +
      punched({"$SPCF", real, subcase}, punched_nodes) +
      punched({"$ELEMENT FORCES", real, subcase, "$ELEMENT TYPE =          34  BAR"}, bar) +
      punched({"$ELEMENT FORCES", real, subcase, "$ELEMENT TYPE =         144  QUAD4C"}, shell) +
      punched({"$ELEMENT STRAINS", real, subcase, "$ELEMENT TYPE =           1  ROD"}, bar));
  const Mode& mode = model.results.modes.at(3);
  CHECK(mode.frequency_hz == Approx(10));
  CHECK_FALSE(mode.modal_mass);
  CHECK(std::isnan(mode.translations.at(0)));
  CHECK_THAT(Floats(mode.rotations.begin() + 3, mode.rotations.end()), near({-5, 4, 6}));
  const LoadCase& load_case = model.results.load_cases.at(1);
  CHECK(load_case.title == "Ballast");
  CHECK(load_case.translations.at(3) == -2);
  CHECK(load_case.reactions.at(0).force[2] == 3);
  CHECK(model.at(2).at("My_end") == 4);
  CHECK(model.at(5).at("nxx") == 1);
  CHECK(model.at(5).at("mxx") == 4);
}

TEST_CASE("a punch file of other results, or one that is cut short, is refused") {
  const auto read = [](const std::string& text) { Model().deck(two_nodes).punch(text); };
  for (const std::string other :
       {"$TIME =   1.0000000E-01", "$FREQUENCY =   1.0000000E+01", "$POINT ID =           2",
        "$EIGENVALUE = (  0.0000000E+00,  6.0000000E+01) MODE =     1"}) {
    CHECK_THROWS_WITH(read(punched({"$DISPLACEMENTS", "$SUBCASE ID = 1", other}, punched_nodes)),
                      Contains("a.pch: its results are neither"));
  }
  constexpr std::size_t line = 82;
  CHECK_THROWS_WITH(read(punched_mode().substr(0, 8 * line)), Contains("a.pch:8: node 2 has 3"));
  CHECK_THROWS_WITH(read(punched_mode().substr(0, 8 * line + 68)), Contains("a.pch:9: the file"));
  CHECK_THROWS_WITH(read(punched_mode().substr(0, 5 * line)), Contains("cut short"));
  CHECK_THROWS_WITH(read(two_nodes), Contains("a.pch: it has no punched results"));
}

}  // namespace viaduct::fe::nastran_tests
