// Tables as people and spreadsheets save them.
#include <catch2/catch.hpp>

#include "cases/train_file.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
using Catch::Matchers::Contains;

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
      "position_m,load_kN\n# power car\n10,170\n12.5,1.705e2\n30.525,200\n");
  CAPTURE(text);
  Scratch scratch;
  const Train train = read_train(scratch.write("mine.csv", text));
  CHECK(train.name == "mine");
  CHECK_THAT(train.positions, Catch::Matchers::Approx<double>({0, 2.5, 20.525}));
  CHECK(train.loads == std::vector{170e3, 170.5e3, 200e3});
}

TEST_CASE("a faulty train names its line and the cause") {
  const auto [text, line, cause] = GENERATE(table<std::string, int, std::string>({
      {"", 1, "no header row"},
      {"0,170\n3,170\n", 1, "no header row"},
      {"position_m,load_kN\n", 1, "no axles"},
      {"position_m,load_t\n0,17\n", 1, "load_kN is missing"},
      {"position_m,load_kN,Load kN\n0,1,2\n", 1, "appears twice"},
      {"position_m,load_kN\r\n\r\n0,170000\r\n", 3, "looks like newtons"},
      {"position_m,load_kN\n0,-170\n", 2, "positive"},
      {"position_m,load_kN\n0,170\n11,170\n3,170\n", 4, "distance from the front"},
      {"position_m,load_kN\n0,170\n14000,170\n", 3, "in mm"},
      {"position_m,load_kN\n0,170\n2,5,170\n", 3, "semicolons"},
      {"position_m,load_kN\n0,170\n3\n", 3, "is empty"},
      {"position_m,load_kN\n#DIV/0!,170\n3,170\n", 2, "not a number"},
      {"position_m,load_kN\n0,170 kN\n", 2, "not a number"},
      {"position_m;load_kN\n0;170,5\n1.250;170\n", 3, "may mean 1.25 or 1250"},
      {"position_m\tload_kN\n0\t170\n1,250\t170\n", 3, "may mean 1250 or 1.25"},
      {"position_m,load_kN,note\n0,170,\"loco\" front\n3,170,x\n", 2, "remove the quote"},
      {"position_m,load_kN,note\n0,170,x\n3,170,\"open", 3, "remove the quote"},
      {"position_m,load_kN,note\n0,170,x\n3,170,\"\n6,170,\"\n", 3, "remove the quote"},
      {std::string("\xFF\xFEp\0o\0", 6), 1, "UTF-8"},
      {"position_m,load_kN\n0,\"" + std::string(100'000, 'x'), 2, "never closed"},
  }));
  Scratch scratch;
  CHECK_THROWS_WITH(read_train(scratch.write("t.csv", text)),
                    Contains("t.csv:" + std::to_string(line) + ":") && Contains(cause));
}
