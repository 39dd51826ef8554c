// Universal Files, in the habits of Code_Aster, NX and test systems.
#include <catch2/catch.hpp>

#include <fmt/format.h>
#include "formats/fe/readers.hpp"
#include "tests/support/scratch.hpp"

namespace viaduct::fe::universal_tests {

using Catch::Matchers::Contains;
using Floats = std::vector<float>;
using Triple = std::array<float, 3>;

struct Model {
  Mesh mesh;
  Results results;
};

/// The stresses of node 2 are wanted.
Model read(const std::vector<std::string>& texts) {
  Scratch scratch;
  std::vector<std::filesystem::path> files;
  files.reserve(texts.size());
  for (const std::string& text : texts)
    files.push_back(scratch.write(fmt::format("{}.unv", files.size()), text));
  Model model;
  model.results.wanted = {{Site::Kind::node, 2}};
  for (const auto& file : files) read_universal_mesh(file, model.mesh);
  for (const auto& file : files) read_universal_results(file, model.mesh, model.results);
  return model;
}

Model read(const std::string& text) { return read(std::vector{text}); }

std::string dataset(std::string_view number, std::string_view records) {
  return fmt::format("    -1\n{:>6}\n{}    -1\n", number, records);
}

std::string two_nodes(int displacement_system = 1) {
  return dataset("2411",
                 fmt::format("1 {0} {0} 11\n0 0 0\n2 {0} {0} 11\n 4.0D+00 0.0D+00 0.0D+00\n",
                             displacement_system));
}

/// System 5 is turned by a right angle about z.
std::string turned_system(int type = 0) {
  return dataset("2420", fmt::format("1\nPart\n5 {} 2\nCS\n0 1 0\n-1 0 0\n0 0 1\n4 -3 0\n", type));
}

std::string field_55(std::string_view codes, std::string_view step, std::string_view values) {
  return dataset("55",
                 fmt::format("NONE\nNONE\nNONE\nNONE\nNONE\n{}\n{}\n{}", codes, step, values));
}

std::string field_2414(std::string_view name, std::string_view codes, std::string_view values) {
  return dataset("2414", fmt::format("1\n{}\n1\nNONE\nNONE\nNONE\nBallast\nNONE\n{}\n"
                                     "0 0 1 0 7 3 0 0\n0 0\n0 6.5 0 250 0 0\n0 0 0 0 0 0\n{}",
                                     name, codes, values));
}

std::string aster_field(std::string_view result, std::string_view field, std::string_view names,
                        std::string_view records) {
  return dataset("    55   %VALEURS AUX NOEUDS",
                 fmt::format("TITLE\nDE NOM SYMBOLIQUE  {1} - {2}\n CONCEPT {0}\n"
                             "DE NOM SYMBOLIQUE  {1}\nNUMERO D'ORDRE: 1\n{3}",
                             result, field, names, records));
}

std::vector<Id> nodes_of(const Mesh& mesh, std::size_t element) {
  std::vector<Id> ids;
  for (const Node node : mesh.nodes_of(mesh.elements().at(element)))
    ids.push_back(mesh.ids()[node]);
  return ids;
}

TEST_CASE("A Universal File's elements get their corners first") {
  std::string nodes;
  for (int i = 1; i <= 20; ++i) nodes += fmt::format("{0} 0 0 8 {0}.0 0 0\n", i);
  const std::string eight = "1 2 3 4 5 6 7 8\n";
  const std::string text =
      dataset("15", nodes) + dataset("82", "1 2 8\nLine\n1 2\n") +
      dataset("2412", "1 11 1 1 7 2\n0 0 0\n1 2\n2 24 1 1 7 3\n0 1 1\n1 2 3\n3 161 1 1 7 1\n1\n" +
                          ("4 92 1 1 7 6\n1 2 3 4 5 6\n5 95 1 1 7 8\n" + eight) +
                          ("6 118 1 1 7 10\n" + eight + "9 10\n") +
                          ("7 113 1 1 7 15\n" + eight + "9 10 11 12 13 14 15\n") +
                          ("8 116 1 1 7 20\n" + eight + "9 10 11 12 13 14 15 16\n17 18 19 20\n")) +
      dataset("780", "9 21 1 1 1 1 7 2\n0 1 1 1 1\n4 5\n") +
      dataset("71", "10 1 21 2 1 7 2\n5 6\n");
  // Code_Aster writes the mesh into each file.
  const Mesh mesh = read({text, text}).mesh;
  std::vector<Shape> shapes;
  for (const Element& element : mesh.elements()) shapes.push_back(element.shape);
  using enum Shape;
  CHECK(shapes == std::vector{rod, beam3, tri6, quad8, tet10, wedge15, hex20, beam2, beam2});
  using Ids = std::vector<Id>;
  CHECK(nodes_of(mesh, 1) == Ids{1, 3, 2});
  CHECK(nodes_of(mesh, 2) == Ids{1, 3, 5, 2, 4, 6});
  CHECK(nodes_of(mesh, 3) == Ids{1, 3, 5, 7, 2, 4, 6, 8});
  CHECK(nodes_of(mesh, 4) == Ids{1, 3, 5, 10, 2, 4, 6, 7, 8, 9});
  CHECK(nodes_of(mesh, 5) == Ids{1, 3, 5, 10, 12, 14, 2, 4, 6, 11, 13, 15, 7, 8, 9});
  CHECK(nodes_of(mesh, 6) ==
        Ids{1, 3, 5, 7, 13, 15, 17, 19, 2, 4, 6, 8, 14, 16, 18, 20, 9, 10, 11, 12});
  CHECK(nodes_of(mesh, 7) == Ids{4, 5});
  CHECK_FALSE(mesh.units);
}

TEST_CASE("A Universal File's units are the inverses of its factors") {
  const std::string millimetres =
      dataset("164", "5mm (milli-newton) 2\n1.0D+03 1.0D+03 1\n273.15\n");
  const Units units = read(millimetres).mesh.units.value_or(Units());
  CHECK(units.metres == 1e-3);
  CHECK(units.kilograms() == 1);
  CHECK_THROWS_WITH(read({millimetres, dataset("164", "1SI\n1 1 1\n0\n")}),
                    Contains("1.unv:4: these units are not those given before"));
}

TEST_CASE("Nodes of datasets 15 and 781 lie in their own systems, and those of 2411 do not") {
  const std::string by_points = dataset("18", "6 0 5 8 1\nSYS\n1 0 0 1 1 0\n1 0 1\n");
  const Mesh mesh =
      read(turned_system() + by_points + two_nodes(5) + dataset("15", "3 6 0 8 2.0 0.0 1.0\n") +
           dataset("781", "4 5 0 8\n1 0 0\n"))
          .mesh;
  CHECK(mesh.points() == std::vector<Vector3>{{0, 0, 0}, {4, 0, 0}, {2, -2, 1}, {4, -2, 0}});
  CHECK(read(turned_system(1) + two_nodes(5)).mesh.node_axes.at(1)[0] == Vector3{0, 1, 0});
  CHECK_THROWS_WITH(read(two_nodes(5)), Contains("system 5 is not defined"));
  CHECK_THROWS_WITH(read(turned_system(1) + dataset("15", "3 5 0 8 2 0 1\n")),
                    Contains("not in Cartesian coordinates"));
}

TEST_CASE("NX's modes are real and global, though stored as complex at nodes with their own axes") {
  const std::string mesh = turned_system() + two_nodes(5);
  const auto shape = [](char imaginary) {
    return field_2414("Mode", "1 2 2 8 5 3",
                      fmt::format("1\n1 0 2 -0 3 0\n2\n4 0 5 {} 6 0\n", imaginary));
  };
  const Mode mode = read(mesh + shape('0')).results.modes.at(3);
  CHECK(mode.frequency_hz == 6.5);
  CHECK(mode.modal_mass == 250);
  CHECK(mode.translations == Floats{1, 2, 3, 4, 5, 6});
  CHECK_THROWS_WITH(read(mesh + shape('1')), Contains("solve for the real modes"));
  CHECK_THROWS_WITH(read(mesh + field_55("1 2 2 8 2 3", "2 4 1 1\n5 0 0 0", "1\n1 2 3\n")),
                    Contains("node 1 has axes of its own"));
}

TEST_CASE("A static case of dataset 2414 has displacements, reactions, loads and stresses") {
  const LoadCase own =
      read(two_nodes() +
           field_2414("U", "1 1 3 8 2 6", "1\n0 0 0 0 0.5 0\n2\n0 0 -2 0 0 0\n9\n1 1 1 1 1 1\n") +
           field_2414("Reaction Force", "1 1 2 9 2 3", "1\n0 0 10\n2\n0 0 1e-12\n") +
           field_2414("Reaction Moment", "1 1 2 9 2 3", "1\n0 -40 0\n") +
           field_2414("Applied Force", "1 1 2 95 2 3", "2\n0 0 -10\n") +
           field_2414("Temperature", "2 1 1 5 2 1", "2\n20\n") +
           field_2414("S", "1 1 4 2 2 6", "1\n9 9 9 9 9 9\n2\n11 12 22 13 23 33\n"))
          .results.load_cases.at(7);
  CHECK(own.title == "Ballast");
  CHECK(own.translations == Floats{0, 0, 0, 0, 0, -2});
  CHECK(own.rotations == Floats{0, 0.5, 0, 0, 0, 0});
  REQUIRE(own.reactions.size() == 2);
  CHECK(own.reactions[0].force == Triple{0, 0, 10});
  CHECK(own.reactions[1].moment == Triple{0, -40, 0});
  CHECK(own.loads.at(0).force == Triple{0, 0, -10});
  CHECK(own.values ==
        decltype(own.values){
            {{Site::Kind::node, 2},
             {{"sxx", 11}, {"sxy", 12}, {"syy", 22}, {"szx", 13}, {"syz", 23}, {"szz", 33}}}});
}

TEST_CASE("A test system's modes need no numbers, masses or rotations") {
  const auto shape = [](int type, std::string_view reals) {
    return field_55(fmt::format("1 2 3 {} 2 6", type), fmt::format("2 4 0 0\n{}", reals),
                    "2\n0 0 1 0 0 0\n");
  };
  const std::string binary = "    -1\n    58b 1 2 1 9\nNONE\n\n    -1\n\xFF    -1\n";
  std::string text = two_nodes() + shape(8, "5 0 0 0") + shape(12, "20 1 0 0");
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2)
    text.insert(at, "\r");
  const auto modes = read("\xEF\xBB\xBF" + binary + text).results.modes;
  REQUIRE(modes.size() == 2);
  CHECK(modes.at(2).frequency_hz == 20);
  for (const auto& [number, mode] : modes) {
    CHECK_FALSE(mode.modal_mass);
    CHECK(mode.rotations.empty());
    CHECK(std::isnan(mode.translations[2]));
    CHECK(mode.translations[5] == 1);
  }
}

TEST_CASE("Code_Aster's fields are known by their names, and not by their codes") {
  const auto field = [](std::string_view name, std::string_view names, int code,
                        std::string_view values) {
    return aster_field("1a DE TYPE", name, names,
                       fmt::format("1 2 3 {} 2 6\n2 4 1 4\n 3.50000E+000 1.25000E+005 0 0\n"
                                   "         2     % NOEUD N2\n{}\n",
                                   code, values));
  };
  const Mode mode =
      read(two_nodes() +
           field("DEPL", "DZ DX DY", 8, "-3.00000E+000-1.00000E+000 2.00000E+000 0 0 0") +
           field("DEPL", "LAGR", 8, "9 0 0 0 0 0") +
           field("FORC_NODA", "DX DY DZ", 2, "9 9 9 0 0 0") +
           field("REAC_NODA", "DX DY DZ DRX DRY DRZ", 2, "1 2 7 7 7 7") +
           field("SIGM_NOEU", "SIXX SIYY", 2, "11 22 0 0 0 0") +
           field("EFGE_NOEU", "MFY", 2, "55 0 0 0 0 0"))
          .results.modes.at(4);
  CHECK(mode.modal_mass == 125'000);
  CHECK(Floats(mode.translations.begin() + 3, mode.translations.end()) == Floats{-1, 2, -3});
  REQUIRE(mode.reactions.size() == 1);
  CHECK(mode.reactions[0].force == Triple{1, 2, 7});
  CHECK(mode.reactions[0].moment == Triple{});
  CHECK(mode.values.at({Site::Kind::node, 2}) ==
        std::map<std::string_view, float>{{"sxx", 11}, {"syy", 22}, {"My", 55}});
  CHECK_THROWS_WITH(read(two_nodes() + field("DEPL", "DZ", 8, "1 0 0 0 0 0")),
                    Contains("start NOM_CMP with DX, DY, DZ"));
}

TEST_CASE("Code_Aster's static results are load cases, whose loads follow from the nodal forces") {
  const auto field = [](std::string_view result, std::string_view name, double first,
                        double second) {
    return aster_field(
        result, name, "DX DY DZ",
        fmt::format("1 4 3 2 2 6\n2 1 1 1\n0\n1\n0 0 {} 0 0 0\n2\n0 0 {} 0 0 0\n", first, second));
  };
  const auto cases =
      read(two_nodes() + field("1b EVOL_ELAS", "DEPL", 0, -1) +
           field("1c DYNA_TRANS", "DEPL", 0, 9) + field("1d EVOL_ELAS", "DEPL", 0, -2) +
           field("1b EVOL_ELAS", "FORC_NODA", 10, -10) + field("1b EVOL_ELAS", "REAC_NODA", 10, 0))
          .results.load_cases;
  REQUIRE(cases.size() == 2);
  CHECK(cases.at(2).translations[5] == -2);
  CHECK(cases.at(1).title == "result 1b, order 1");
  REQUIRE(cases.at(1).loads.size() == 1);
  CHECK(cases.at(1).loads[0].node == 1);
  CHECK(cases.at(1).loads[0].force == Triple{0, 0, -10});
}

TEST_CASE("A Universal File that cannot be read rightly is refused at its line") {
  const auto shape = [](std::string_view frequency, std::string_view values) {
    return field_55("1 2 2 8 2 3", fmt::format("2 4 1 1\n{}", frequency),
                    fmt::format("1\n{}\n", values));
  };
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "the file is empty"},
      {"GRID 1\n", "0.unv:1: no dataset starts here"},
      {two_nodes() + field_55("1 3 2 8 5 3", "2 6 1 1\n0 9 0 0 0 0", ""), "modes are complex"},
      {two_nodes() + dataset("2412", "1 312 1 1 7 5\n1 2 1 2 1\n"),
       "0.unv:10: element 1 is of type 312"},
      {two_nodes() + dataset("2412", "1 91 1 1 7 3\n1 2 3\n"), "0.unv:11: element 1 has node 3"},
      {two_nodes() + shape("5", "1 2 3") + shape("6", "1 2 3"), "mode 1 has two frequencies"},
      {two_nodes() + shape("5", "1 2 3") + shape("5", "1 2 4"), "node 1 has two displacements"},
      {two_nodes() + shape("5", "1 2 3 4"), "has 4 numbers, and should have 3"},
      {two_nodes() + shape("5", "1 2 NaN"), "is not a number"},
      {two_nodes() + shape("5", "1.2345678E+001.2345678E+00 1"), "is not a number"}};
  for (const auto& [text, cause] : faults) CHECK_THROWS_WITH(read(text), Contains(cause));

  const std::string whole = shape("5", "1 2 3");
  for (std::size_t size = whole.find('1'); size + 1 < whole.size(); ++size)
    CHECK_THROWS_WITH(read(two_nodes() + whole.substr(0, size)), Contains("0.unv:"));
}

}  // namespace viaduct::fe::universal_tests
