// Tables as people and spreadsheets save them.
#include <catch2/catch.hpp>

#include "bridge/input/train_file.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

Train train_in(const std::string& name, const std::string& text,
               const std::vector<std::string>& headings = {}) {
  Scratch scratch;
  CaseSource source;
  return read_train({scratch.write(name, text), {}, headings}, source);
}

}  // namespace

TEST_CASE("a train reads the same however it was saved") {
  const char* text = GENERATE(
      "position_m,load_kN\n0,170\n2.5,170.5\n20.525,200\n",
      "\xEF\xBB\xBFposition_m,load_kN\r\n0,170\r\n2.5,170.5\r\n20.525,200",
      "position_m,load_kN\r0,170\r2.5,170.5\r20.525,200\r",
      "position_m;load_kN\n0;170\n2,5;170,5\n20,525;200\n",
      "position_m;load_kN\n0;170\n2.5;170.5\n20.525;200\n",
      "position_m\tload_kN\n0\t170\n2,5\t170,5\n20,525\t200\n",
      "position_m,load_kN\n0,170\n\"2,5\",\"170,5\"\n\"20,525\",200\n",
      "# position_m   load_kN\n  0      170\n  2.5    170.5\n  20.525 200\n",
      "Train 7, with position_m and load_kN\n\nPosition (m), Load [kN]\n0, 170\n,\n2.5, "
      "170.5\n\n20.525, 200,,\n",
      "sep=;\nAxle;LOAD_KN;POSITION_M;Note\n1;170;0;front\n2;170,5;2,5\n3;200;20,525;\"a; b\"\n",
      "position_m,load_kN,note\n0,170,36\" wheel\n2.5,170.5,\"a \"\"b\"\",\nc\"\n20.525,200,\"d\"",
      "position_m,load_kN,note\n0,170,\"a, b, c\nd\"\n# not,\"e\" f,\"g\"\n2.5,170.5\n20.525,200",
      "position_m,load_kN\n# power car\n10,170\n12.5,1.705e2\n30.525,200\n",
      "Position [mm];Axle load [N]\n0;170000\n2500;170500\n20525;200000\n",
      "x,Axle load\ncm,(MN)\n0,0.17\n250,0.1705\n2052.5,0.2\n",
      "Distance,Axle load\n0 m,170 kN\n2500 mm,170.5kN\n20.525,0.2 MN\n",
      "Axle,Spacing [m],Load in kN\n1,,170\n2,2.5,170.5\n3,18.025,200\n",
      "Axle spacing (m)\tP\n2.5\t170\n18.025\t170.5\n-\t200\n",
      "x [m]  load [kN]\n0 170\n2.5 170.5\n20.525 200\n",
      "| x_m | load_kN |\n|---|---|\n| 0 | 170 |\n| 2.5 | 170.5 |\n| 20.525 | 200 |\n",
      "\"position_m\" \"load_kN\"\n\"1\" 0 170\n\"2\" 2.5 170.5\n\"3\" 20.525 200\n",
      "  0.000  170000\n  2.500  170500\n 20.525  200000\n",
      "Freight\n0;170\n2,5;170,5\n20,525;200\n",
      "G\xFCterzug\nposition_m,load_kN\n0,170\n2.5,170.5\n20.525,200\n");
  CAPTURE(text);
  const Train train = train_in("mine.csv", text);
  CHECK(train.name == "mine");
  CHECK_THAT(train.positions, Catch::Matchers::Approx<double>({0, 2.5, 20.525}));
  CHECK(train.loads == std::vector{170e3, 170.5e3, 200e3});
}

TEST_CASE("tonnes weigh what a tonne does, and the case may name a table's columns") {
  CHECK(train_in("t.csv", "position_m,load_t\n0,20\n").loads == std::vector{196'200.0});
  CHECK(train_in("t.csv", "Position,Axle load\n0,20\n").loads == std::vector{196'200.0});
  const Train train = train_in("t.csv", "Last;Achse;Abstand\n170;1;0\n180;2;2500\n",
                               {"load_kN", "axle", "position [mm]"});
  CHECK(train.positions == std::vector{0, 2.5});
  CHECK(train.loads == std::vector{170e3, 180e3});
}

TEST_CASE("a faulty train names its line and the cause") {
  const auto [text, line, cause] = GENERATE(table<std::string, int, std::string>({
      {"", 1, "no header row"},
      {"Abstand,Last\n0,170\n3,170\n", 1, "no header row"},
      {"0,45\n3,45\n", 1, "has no unit"},
      {"0,170\n3,170\n3,170\n", 3, "name the column spacing_m"},
      {"spacing_m,load_kN\n3,170\n11,170\n", 2, "from the axle before or to the next"},
      {"spacing_m,load_kN\n0,170\n,170\n3,170\n", 3, "0, negative or empty"},
      {"position_m,Load [ton]\n0,17\n", 1, "\"ton\", which is unknown"},
      {"position_m,Load [m]\n0,17\n", 1, "measures something else"},
      {"position_m,load_kN\nm,t\n0,17\n", 2, "not that of its heading"},
      {"position,load\nm,stone\n0,17\n", 1, "\"stone\", which is unknown"},
      {"position_m\tload_kN\n0\t170\n12.000\t170\n", 3, "may mean 12 or 12000"},
      {"position_m,load_kN\n0,170\n12.000,170\n", 3, "may mean 12 or 12000"},
      {"position_m,load_kN\n", 1, "no axles"},
      {"position_m,Wheel load [kN]\n0,85\n", 1, "load_kN is missing"},
      {"position_m,load_kN,Load kN\n0,1,2\n", 1, "appears twice"},
      {"position_m,load_kN\r\n\r\n0,170000\r\n", 3, "looks like newtons"},
      {"position_m,load_kN\n0,-170\n", 2, "positive"},
      {"Axle position [m],Distance [m],load_kN\n0,0,170\n", 1, "appears twice"},
      {"no,spacing_m,load_kN\n1,0,170\n2,3,170\nTotal,3,340\n", 4, "sum up the others"},
      {"no,spacing_m,load_kN\n1,0,170\n2,3,170\nRazem,3,340\n", 4, "the rows above have numbers"},
      {"spacing_m,load_kN\n0,100\n3,100\n9,100\n12,300\n", 5, "the sum of those above"},
      {"spacing_m,load_kN\n0,99\n3,99\n14,99\n17,99\n20,99\n", 2, "as positions do"},
      {"position_m,spacing_m,load_kN\n0,0,170\n3,3,170\n9,11,170\n", 4, "do not agree"},
      {"Loads in kips\nposition_m,Axle load\n0,38\n3,38\n", 2, "the title speaks of kips"},
      {"position_m;load_kN\n0.5;170\n1,25;170\n2,500;170\n", 4, "may mean"},
      {"position_m,load_kN,note\n0,170,a\n3,170,a \x96 b\n", 3, "as when Windows saves"},
      {"position_m,load_kN\n0,170\n11,170\n3,170\n", 4, "distance from the front"},
      {"position_m,load_kN\n0,170\n14000,170\n", 3, "in mm"},
      {"position_m,load_kN\n0,170\n2,5,170\n", 3, "semicolons"},
      {"position_m,load_kN\n0,170\n3\n", 3, "is empty"},
      {"position_m,load_kN\n#DIV/0!,170\n3,170\n", 2, "not a number"},
      {"position_m,load_kN\n0,170 or so\n", 2, "not a number"},
      {"position_m;load_kN\n0;170,5\n1.250;170\n", 3, "may mean 1.25 or 1250"},
      {"position_m\tload_kN\n0\t170\n1,250\t170\n", 3, "may mean 1250 or 1.25"},
      {"position_m,load_kN,note\n0,170,\"loco\" front\n3,170,x\n", 2, "remove the quote"},
      {"position_m,load_kN,note\n0,170,x\n3,170,\"open", 3, "remove the quote"},
      {"position_m,load_kN,note\n0,170,x\n3,170,\"\n6,170,\"\n", 3, "remove the quote"},
      {"Most \x8F\xF3"
       "d\x9F\nposition_m,load_kN\n0,170\n",
       1, "UTF-8"},
      {"position_m,load_kN\n0,\"" + std::string(100'000, 'x'), 2, "never closed"},
  }));
  CHECK_THROWS_WITH(train_in("t.csv", text),
                    Contains("t.csv:" + std::to_string(line) + ":") && Contains(cause));
}
