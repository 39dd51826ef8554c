// Dense matrices in text files. tests/program/test_matrices.py has those of NumPy.
#include <catch2/catch.hpp>

#include "formats/matrix_file.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;

namespace {

using Rows = std::vector<std::vector<double>>;

Rows matrix_in(const std::string& name, const std::string& text) {
  Scratch scratch;
  std::vector<std::string> warnings;
  const MatrixFile file = read_matrix({scratch.write(name, text)}, warnings);
  Rows rows(file.shape.rows, std::vector<double>(file.shape.columns));
  for (std::int64_t i = 0; std::vector<double> & row : rows)
    file.read({i++, 0, 1, file.shape.columns}, reinterpret_cast<std::byte*>(row.data()));
  return rows;
}

Rows market(const std::string& rest) { return matrix_in("a.MTX", "%%MatrixMarket matrix " + rest); }

}  // namespace

TEST_CASE("every real form of Matrix Market reads right, as an array or by coordinates") {
  CHECK(market("array real general\n2 3\n1\n2\n3\n4\n5\n6\n") == Rows{{1, 3, 5}, {2, 4, 6}});
  CHECK(market("array integer symmetric\n2 2\n1\n2\n3\n") == Rows{{1, 2}, {2, 3}});
  CHECK(market("array real skew-symmetric\n2 2\n-1\n") == Rows{{0, 1}, {-1, 0}});
  CHECK(market("array real skew-symmetric\n3 3\n1\n2\n3\n") ==
        Rows{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  CHECK(market("array real skew-symmetric\n1 1\n") == Rows{{0}});
  CHECK(market("coordinate real general\n% a remark\n1 2 2\n1 2 1.5\n1 2 1\n") == Rows{{0, 2.5}});
  CHECK(market("coordinate integer symmetric\n2 2 2\n1 1 4\n2 1 7\n") == Rows{{4, 7}, {7, 0}});
  CHECK(market("coordinate real symmetric\n2 2 2\n1 2 7\n2 1 7\n") == Rows{{0, 7}, {7, 0}});
  CHECK(market("coordinate real skew-symmetric\n2 2 1\n2 1 3\n") == Rows{{0, -3}, {3, 0}});
  CHECK(market("coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n") == Rows{{0, 1}, {1, 1}});
  CHECK(market("coordinate real general\n2 1 0\n") == Rows{{0}, {0}});
}

TEST_CASE("a Matrix Market file that cannot be right is refused with the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"array real general\n19000 19000\n1\n", "a.MTX:4: the file ends after 1 of its 361000000"},
       {"coordinate real general\n100000 100000 0\n", "over the limit"},
       {"array complex general\n1 1\n1 0\n", "must be real or integer or pattern"},
       {"array real symmetric\n2 3\n", "must be square"},
       {"coordinate real general\n2 3 1\n3 1 1\n", "the row is 3"},
       {"coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "nothing on its diagonal"},
       {"coordinate real symmetric\n2 2 2\n1 2 7\n2 1 8\n", "mirror image"}}));
  CHECK_THROWS_WITH(market(text), Catch::Matchers::Contains(cause));
}

TEST_CASE("a header of one name makes a comma a decimal one") {
  CHECK(matrix_in("b.csv", "load\n10,5\n22,25\n3\n") == Rows{{10.5}, {22.25}, {3}});
  CHECK(matrix_in("b.csv", "a,b\n10,5\n22,25\n") == Rows{{10, 5}, {22, 25}});
  CHECK(matrix_in("b.csv", "title\n1.5,5\n22,25\n") == Rows{{1.5, 5}, {22, 25}});
}

TEST_CASE("a table gives the same matrix however it was saved") {
  const std::string text = GENERATE(
      "1.5,-2,3\n4,5000.25,6\n",
      "\xEF\xBB\xBF"
      "1,5;-2;3\r\n4;5.000,25;6\r\n",
      "1.5\t-2\t3\n\n4\t5000.25\t6", "  1.5e0  -2  3\n  4  5000.25  6\n", "1,5 -2 3\n4 5000,25 6\n",
      "1.5, -2, 3,\n4, 5000.25, 6,\n,,,\n", "\"1,5\",-2,3\n4,\"5000,25\",6\n",
      "Stiffness, 2024\n\nx,y,z\n1.5,-2,3\n4,5000.25,6\n",
      "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3\n\"2\" 4 5000.25 6\n",
      "My matrix\n1.5 -2 3\n4 5000.25 6\n", "# saved by numpy\n1.5 -2 3\n4 5000.25 6\n",
      ",0,1,2\n0,1.5,-2,3\n1,4,5000.25,6\n",
      "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,5000.25,6\n");
  CAPTURE(text);
  CHECK(matrix_in("a.csv", text) == Rows{{1.5, -2, 3}, {4, 5000.25, 6}});
}

TEST_CASE("a table with a slip in it is refused, and no row is taken for a title") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"1,2,3\n4,5\n", "a.csv:2: this row has 2 entries and the first has 3"},
       {"l,2,3\n4,5,6\n", "a.csv:1: entry 1 of the row is \"l\""},
       {",2,3\n4,5,6\n", "a.csv:1: entry 1"},
       {"1,2\n3,nan\n", "not a finite number"},
       {"nan,nan\n3,4\n", "not a finite number"},
       {"1,2\n#DIV/0!,4\n", "a.csv:2"},
       {"1,2\n#NAME?,4\n", "a.csv:2"},
       {"x\nNA\n1.5\n", "a.csv:2"},
       {"x\n1 5\n2 7\n", "may be row numbers"},
       {"1.234;2\n3;4\n", "a fraction or thousands"},
       {"1.5;2\n3,5;4\n", "the other decimal mark"},
       {"x\n1\n\"\"\n3\n", "a.csv:3: this row is empty"},
       {"1\n2\n\n4\n", "a.csv:3: this row is empty"},
       {"1,5\n2,25\n3,5\n", "one number with a decimal comma, or two"},
       {"2020,01\n2020,02\n2020,03\n", "or two whole numbers"},
       {"only words\n", "no row of numbers"}}));
  CHECK_THROWS_WITH(matrix_in("a.csv", text), Catch::Matchers::Contains(cause));
}

TEST_CASE("two columns may all have decimal commas") {
  CHECK(matrix_in("a.csv", "1,5;2,5\n3,5;4,5\n") == Rows{{1.5, 2.5}, {3.5, 4.5}});
}

TEST_CASE("an empty row between wider ones is left out with a warning") {
  Scratch scratch;
  std::vector<std::string> warnings;
  read_matrix({scratch.write("a.csv", "1,2,4\n2,4,6\n,,\n3,5,7\n")}, warnings);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], Catch::Matchers::Contains("a.csv:3: an empty row"));
}

TEST_CASE("one column is read only where its gaps and commas leave no doubt") {
  CHECK(matrix_in("a.csv", "1,5\n0,05\n3,5\n") == Rows{{1.5}, {0.05}, {3.5}});
  CHECK(matrix_in("a.csv", "1,5\n2,-5\n3,5\n") == Rows{{1, 5}, {2, -5}, {3, 5}});
  CHECK(matrix_in("a.csv", "1\n\n2\n\n3\n") == Rows{{1}, {2}, {3}});
  CHECK(matrix_in("a.csv", "Run, 7\n\n1,2,4\n# a remark\n2,4,6\n\n,,\n") ==
        Rows{{1, 2, 4}, {2, 4, 6}});
}
