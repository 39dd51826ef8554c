// A finite-element model in plain tables, in the habits of the programs that export them.
#include <catch2/catch.hpp>

#include "formats/fe/readers.hpp"
#include "formats/workbook_writer.hpp"
#include "tests/support/scratch.hpp"

namespace viaduct::fe::tables_tests {

using Catch::Matchers::Contains;
using Floats = std::vector<float>;
using Triple = std::array<float, 3>;
using Values = std::map<std::string_view, float>;
using Sheets = std::vector<Sheet>;

constexpr Site node_2{Site::Kind::node, 2}, element_1{Site::Kind::element, 1};

struct Model {
  Mesh mesh;
  Results results;
};

Model read_files(std::span<const std::filesystem::path> files) {
  Model model;
  model.results.wanted = {node_2, element_1};
  read_table_mesh(files, model.mesh);
  read_table_results(files, model.mesh, model.results);
  return model;
}

Model read(const Sheets& tables) {
  Scratch scratch;
  std::vector<std::filesystem::path> files;
  for (const Sheet& table : tables) files.push_back(scratch.write(table.name + ".csv", table.csv));
  return read_files(files);
}

Sheet two_nodes() { return {"nodes", "node,x,y,z\n1,0,0,0\n2,4,0,0\n"}; }
Sheet nodes_in_metres() { return {"nodes", "node,x_m,y_m,z_m\n1,0,0,0\n2,4,0,0\n"}; }
Sheet one_mode() { return {"modes", "mode,frequency_hz\n1,5\n"}; }
Sheet one_shape() { return {"shapes", "mode,node,ux,uy,uz\n1,1,0,0,0\n1,2,0,0,1\n"}; }

TEST_CASE("A model's tables are known by their headings, in any order") {
  const auto [mesh, results] = read(
      {{"a",
        "mode;node;ux;uy;uz;rx;ry;rz\n1;1;0;0;0;0;0,5;0\n1;2;0;0;1,5;0;0;0\n1;9;1;1;1;1;1;1\n"},
       {"b", "Modes of the deck\n\nMode,Period,Modal mass,Effective mass\n1,0.25,900,77\n"},
       {"c", "case,node,ux,uy,uz\nBallast,2,0,0,-1\nAxle,2,0,0,-2\n"},
       {"d", "case,node,load_fx,load_fy,load_fz\nAxle,2,0,0,-10\n"},
       {"e", "mode,node,fx,fy,fz,mx,my,mz\n1,1,0,0,3,0,4,0\n"},
       {"f", "mode,node,sxx,My\n1,1,9,9\n1,2,7,8\n"},
       {"g", "element,node_1,node_2\n-,-,-\n1,1.0,2.0e+00\n"},
       two_nodes()});
  CHECK_FALSE(mesh.units);
  CHECK(mesh.points()[1] == Vector3{4, 0, 0});
  CHECK(mesh.elements().at(0).shape == Shape::beam2);
  const Mode& mode = results.modes.at(1);
  CHECK(mode.frequency_hz == 4);
  CHECK(mode.modal_mass == 900);
  CHECK(mode.translations == Floats{0, 0, 0, 0, 0, 1.5});
  CHECK(mode.rotations == Floats{0, 0.5, 0, 0, 0, 0});
  CHECK(mode.reactions.at(0).moment == Triple{0, 4, 0});
  CHECK(mode.values == std::map<Site, Values>{{node_2, {{"sxx", 7}, {"My", 8}}}});
  CHECK(results.load_cases.at(1).title == "Ballast");
  CHECK(results.load_cases.at(2).loads.at(0).force == Triple{0, 0, -10});
}

TEST_CASE("A workbook from SAP2000 gives a model in its units of length and force") {
  const std::string step = "OutputCase,CaseType,StepType,StepNum";
  const std::string labels = "Text,Text,Text,Text,Unitless";
  const Sheets sheets{
      {"Program Control", "ProgramName,Version\nText,Text\nSAP2000,24\n"},
      {"Joint Coordinates",
       "Joint,CoordSys,XorR,Y,Z,GlobalX,GlobalY,GlobalZ\n"
       "Text,Text,m,m,m,m,m,m\n1,SKEW,9,9,9,0,0,0\n2,SKEW,9,9,9,4,0,0\n~1,SKEW,9,9,9,2,0,0\n"},
      {"Connectivity - Frame", "Frame,JointI,JointJ,Length\nText,Text,Text,m\n1,1,~1,2\n"},
      {"Modal Periods And Frequencies",
       "OutputCase,StepType,StepNum,Period,Frequency,CircFreq\n"
       "Text,Text,Unitless,Sec,Cyc/sec,rad/sec\nMODAL,Mode,1,0.1667,6,37.699\n"},
      {"Modal Participation Factors",
       "OutputCase,StepType,StepNum,Period,UX,UY,UZ,ModalMass\n"
       "Text,Text,Unitless,Sec,KN-m,KN-m,KN-m,KN-m-s2\nMODAL,Mode,1,0.1667,0,0,9,1\n"},
      {"Joint Displacements", "Joint," + step + ",U1,U2,U3,R1,R2,R3\n" + labels +
                                  ",mm,mm,mm,Radians,Radians,Radians\n"
                                  "2,MODAL,LinModal,Mode,1,0,0,125,0,0.5,0\n"
                                  "2,DEAD,LinStatic,,,0,0,-250,0,0,0\n"
                                  "2,BUCK,LinBuckling,Mode,1,0,0,9,0,0,0\n"
                                  "2,ENV,Combination,Max,,0,0,9,0,0,0\n"},
      {"Joint Reactions", "Joint," + step + ",F1,F2,F3,M1,M2,M3\n" + labels +
                              ",KN,KN,KN,KN-mm,KN-mm,KN-mm\n1,DEAD,LinStatic,,,0,0,50,0,2000,0\n"},
      {"Element Forces - Frames",
       "Frame,Station,OutputCase,CaseType,P,M3,FrameElem\nText,m,Text,Text,KN,KN-m,Text\n"
       "1,0,DEAD,LinStatic,1,2,1-1\n1,1,DEAD,LinStatic,9,9,1-1\n1,2,DEAD,LinStatic,3,4,1-1\n"},
      {"Element Forces - Area Shells",
       "Area,AreaElem,Joint,OutputCase,CaseType,M11\nText,Text,Text,Text,Text,KN-m/m\n"
       "1,1,1,DEAD,LinStatic,10\n1,1,2,DEAD,LinStatic,20\n"}};
  const Scratch scratch;
  const std::vector files{scratch.path() / "deck.xlsx"};
  write_workbook(files[0], sheets, [](std::string_view) { return false; });
  const auto [mesh, results] = read_files(files);

  CHECK(mesh.ids() == std::vector<Id>{1, 2, -1});
  CHECK(mesh.points()[1] == Vector3{4, 0, 0});
  CHECK(mesh.units.value_or(Units()).kilograms() == 1000);
  REQUIRE(results.modes.size() == 1);
  CHECK(results.modes.at(1).frequency_hz == 6);
  CHECK(results.modes.at(1).modal_mass == 1);
  CHECK(results.modes.at(1).translations[5] == 0.125);
  REQUIRE(results.load_cases.size() == 1);
  const LoadCase& dead = results.load_cases.at(1);
  CHECK(dead.translations[5] == -0.25);
  CHECK(dead.reactions.at(0).moment == Triple{0, 2, 0});
  CHECK(dead.values.at(element_1) ==
        Values{{"N", 1}, {"Mz", 2}, {"N_end", 3}, {"Mz_end", 4}, {"mxx", 15}});
}

TEST_CASE("MIDAS leaves repeated cells empty, and fills an element's row with zeros") {
  const auto [mesh, results] =
      read({two_nodes(),
            {"elements", "Element\tType\tNode1\tNode2\tNode3\n1\tTRUSS\t1\t2\t0\n"},
            {"modes", "Mode No,Frequency (rad/sec),Frequency (cycle/sec)\n1,31.4,5\n2,125.7,20\n"},
            {"shapes", "Node,Mode,UX,UY,UZ\n1,1,0,0,1\n,2,0,0,2\n2,1,0,0,3\n,2,0,0,4\n"},
            {"static", "Load,Node,DX,DY,DZ\nDL,1,0,0,5\n,2,0,0,6\n"},
            {"beams", "Elem,Load,Part,Moment-y\n1,DL,I[1],1\n,,2/4,9\n,,J[2],2\n"}});
  CHECK(mesh.elements().at(0).shape == Shape::rod);
  CHECK(results.modes.at(2).frequency_hz == 20);
  CHECK(results.modes.at(2).translations == Floats{0, 0, 2, 0, 0, 4});
  CHECK(results.load_cases.at(1).translations == Floats{0, 0, 5, 0, 0, 6});
  CHECK(results.load_cases.at(1).values.at(element_1) == Values{{"My", 1}, {"My_end", 2}});
}

TEST_CASE("A modal mass stays that of the shape when the shape changes its unit") {
  const auto mode_in = [](const std::string& headings) {
    return read({nodes_in_metres(),
                 {"modes", "mode,omega,modal_mass_t\n1,62.831853,2\n"},
                 {"shapes", "mode,node," + headings +
                                ",rx [mrad],ry [mrad],rz [mrad]\n1,2,0,0,500,0,250,0\n"}})
        .results.modes.at(1);
  };
  // φ²/m is the same whatever the unit, and the tolerance is that of single precision.
  for (const char* headings : {"ux_mm,uy_mm,uz_mm", "ux [-],uy [-],uz [-]"}) {
    const Mode mode = mode_in(headings);
    CHECK(mode.frequency_hz == Approx(10));
    CHECK(std::pow(mode.translations[5], 2) / mode.modal_mass.value_or(0) ==
          Approx(500.0 * 500 / 2));
    CHECK(mode.rotations[4] == 0.25);
  }
}

TEST_CASE("An element's type is stated, or evident from its nodes") {
  const Sheet nodes{"nodes",
                    "node,x,y,z\n1,0,0,0\n2,2,0,0\n3,2,2,0\n4,0,2,0\n5,0,0,2\n6,2,0,2\n"
                    "7,2,2,2\n8,0,2,2\n9,1,0,0\n10,2,1,0\n11,1,2,0\n12,0,1,0\n"};
  const auto mesh_of = [&](const std::string& rows) {
    return read({nodes,
                 {"elements",
                  "element,type,node1,node2,node3,node4,node5,node6,node7,node8\n" + rows}})
        .mesh;
  };
  using enum Shape;
  const std::vector<std::pair<std::string, Shape>> rows{
      {"1,,1,2,9", beam3},          {"1,,1,2,3", tri3},
      {"1,,1,2,3,3", tri3},         {"1,,1,2,3,4", quad4},
      {"1,,1,2,4,5", tet4},         {"1,shell,1,2,4,5", quad4},
      {"1,,1,2,3,5,6,7", wedge6},   {"1,,1,2,3,4,9,10,11,12", quad8},
      {"1,,1,2,3,4,5,6,7,8", hex8}, {"2,spring,1,5\n1,beam,1,2", beam2}};
  for (const auto& [row, shape] : rows) CHECK(mesh_of(row).elements().at(0).shape == shape);

  const Mesh in_rows = mesh_of("1,solid,1,2,4,3,5,6,8,7");
  CHECK(std::ranges::is_sorted(in_rows.nodes_of(in_rows.elements().at(0))));
  CHECK_THROWS_WITH(mesh_of("1,,1,2,3,4\n2,,1,2,4,5"), Contains("add a column type"));
}

TEST_CASE("A shape may be given along one axis alone") {
  const auto shape = [](const std::string& rows) {
    return read({two_nodes(), one_mode(), {"shapes", rows}}).results.modes.at(1).translations;
  };
  CHECK(shape("Mode,Node,UZ\n1,1,2\n1,2,3\n") == Floats{0, 0, 2, 0, 0, 3});
  CHECK(shape("mode,node,uy\n1,1,2\n1,2,3\n") == Floats{0, 2, 0, 0, 3, 0});
  CHECK_THROWS_WITH(shape("mode,node,ux,uy\n1,1,2,3\n"), Contains("all three components"));
}

TEST_CASE("Shapes with a column for each mode are refused, unless they are also given in rows") {
  const Sheet wide{"wide", "Node,Mode 1,Mode 2\n1,0,0\n2,1,1\n"};
  const Scratch scratch;
  const auto workbook = [&](const Sheets& sheets) {
    const std::vector files{scratch.path() / fmt::format("{}.xlsx", sheets.size())};
    write_workbook(files[0], sheets, [](std::string_view) { return false; });
    return read_files(files);
  };
  CHECK_THROWS_WITH(read({two_nodes(), one_mode(), wide}),
                    Contains("wide.csv:1: this table has a column for each mode"));
  CHECK_THROWS_WITH(workbook({two_nodes(), one_mode(), wide}),
                    Contains("[wide]:1: this table has a column for each mode"));
  CHECK(workbook({two_nodes(), one_mode(), wide, one_shape()}).results.modes.size() == 1);
}

TEST_CASE("A table of shapes that is cut off between two rows is named") {
  const Sheet modes{"modes", "mode,frequency_hz\n1,5\n2,9\n"};
  const Sheet statics{"statics", "case,node,ux,uy,uz\ndead,2,0,0,-1\n"};
  CHECK_THROWS_WITH(read({two_nodes(), modes, one_shape(), statics}),
                    Contains("shapes.csv: mode 2 has no row for node 1"));
  CHECK_THROWS_WITH(
      read({two_nodes(), modes, {"shapes", "mode,node,uz\n1,1,0\n1,2,1\n2,1,0\n"}, statics}),
      Contains("shapes.csv:4: mode 2 has no row for node 2"));
}

TEST_CASE("A table that is too large is refused before it is read") {
  Scratch scratch;
  const std::vector files{scratch.write("shapes.csv", one_shape().csv)};
  std::filesystem::resize_file(files[0], 256U << 20U);
  CHECK_THROWS_WITH(read_files(files), Contains("a table holds under 256 MiB"));
}

TEST_CASE("A table that cannot be read rightly is refused at its line") {
  const std::string forces = "case,node,fx,fy,fz\nDL,1,0,0,1\n";
  const std::vector<std::pair<Sheets, std::string>> faults{
      {{{"a", "span,mass\n1,2\n"}}, "a.csv:1: no row has the headings"},
      {{{"a", "node,x,y\n1,2,3\n"}}, "a.csv:1: the column z_m is missing"},
      {{{"a", "node,x,y,z\nA1,1,2,3\n"}}, R"(a.csv:2: "node" is "A1")"},
      {{{"a", "node,x,y,z\n1,1 mm,2,3\n"}}, "and its unit in the heading"},
      {{{"a", "node,x,y,z\n1,1,2,3\n2,1"}}, "a.csv:3: \"y\" is empty"},
      {{two_nodes(), {"a", "element,node_1,node_2\n1,1,3\n"}}, "a.csv:2: node 3 is in no table"},
      {{{"a", "Joint,AngleA,AngleB\n1,30,0\n"}}, "results in axes of their own"},
      {{two_nodes(), one_shape()}, "shapes.csv:2: mode 1 has no frequency"},
      {{two_nodes(), one_mode(), {"a", "mode,f\n1,6\n"}}, "a.csv:2: this mode has two frequencies"},
      {{two_nodes(), one_shape(), {"a", "mode,node,ux,uy,uz\n1,2,0,0,2\n"}}, "two displacements"},
      {{two_nodes(), {"a", forces}}, "could be reactions or loads"},
      {{two_nodes(), {"reactions", forces + "DL,1,0,0,1\n"}}, "has two forces"},
      {{two_nodes(), {"a", "case,node,sxx\nDL,2,1\nDL,2,2\n"}}, "node 2 has two values of sxx"},
      {{two_nodes(), {"a", "case,node,ux,uy,uz\nDL,1,0,0,1\n1,2,0,0,1\n"}}, "1 is already \"DL\""},
      {{two_nodes(), {"a", "mode,f,modal_mass_kg\n1,5,9\n"}}, "has no unit, but \"modal_mass_kg\""},
      {{nodes_in_metres(), {"a", "mode,f,modal_mass\n1,5,9\n"}},
       "a.csv:1: \"modal_mass\" has no unit"},
      {{nodes_in_metres(), {"a", "mode,f,Modal mass [%]\n1,5,9\n"}}, "measures something else"},
      {{nodes_in_metres(), {"a", "case,node,ux,uy,uz\nDL,1,0,0,1\n"}}, "\"ux\" has no unit"},
      {{nodes_in_metres(), one_mode(), {"a", "mode,node,ux_mm,uy_mm,uz_mm\n1,1,0,0,1\n"}},
       "its scaling is in doubt"}};
  for (const auto& [tables, cause] : faults) CHECK_THROWS_WITH(read(tables), Contains(cause));
}

}  // namespace viaduct::fe::tables_tests
