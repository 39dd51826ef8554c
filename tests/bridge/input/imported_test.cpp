// Modes and matrices from another program, as people save them.
#include <catch2/catch.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "formats/matrix_market.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/exact_span.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/studies.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

const std::string of_modes = "model = 'modes'\nfrequencies = 'f.csv'\nshapes = 's.csv'\n";
const std::string listed =
    "mode,frequency_hz,modal_mass_kg,damping_percent\n1,4,2e5,1\n2,16,2e5,1\n3,36,8e5,1\n";

/// The reference span's sines, the third at twice the size, a metre apart.
std::string sines(int rows = 21, double unit = 1) {
  std::string text = "x_m,mode_1,mode_2,mode_3\n";
  for (int x = 0; x < rows; ++x) {
    const double phase = x * std::numbers::pi / 20;
    text += fmt::format("{},{:.6f},{:.6f},{:.6f}\n", x * unit, std::sin(phase), std::sin(2 * phase),
                        2 * std::sin(3 * phase));
  }
  return text;
}

Appraisal from_modes(const std::string& frequencies, const std::string& shapes,
                     const std::string& more = "") {
  return appraisal_of(case_of(of_modes + more, {"analysis.points_m=[5, 10, 15]"},
                              {{"f.csv", frequencies}, {"s.csv", shapes}}));
}

double peak(const Appraisal& appraisal, Effect effect = Effect::acceleration) {
  return appraisal.extremes.at(effect).value;
}

std::string in_german(std::string table) {
  std::ranges::replace(table, ',', ';');
  std::ranges::replace(table, '.', ',');
  return "\xEF\xBB\xBF"
         "Eigenformen;;;\r\n;;;\r\n" +
         table + ";;;\r\n";
}

/// The reference span by central differences, with its masses lumped a quarter of a metre apart.
Files differenced_span() {
  constexpr int n = 79;
  constexpr double h = 0.25;
  std::string stiffness =
      fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n", n, 3 * n - 3);
  std::string mass = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {0}\n", n);
  std::string track = "x_m,dof\n0,0\n20,0\n";
  for (int i = 1; i <= n; ++i) {
    const std::array weights{i == 1 || i == n ? 5 : 6, -4, 1};
    for (int d = 0; d < 3 && i + d <= n; ++d) {
      stiffness +=
          fmt::format("{} {} {}\n", i + d, i, weights.at(d) * reference_stiffness / (h * h * h));
    }
    mass += fmt::format("{0} {0} {1}\n", i, reference_mass * h);
    track += fmt::format("{},{}\n", i * h, i);
  }
  return {{"k.mtx", stiffness}, {"m.mtx", mass}, {"t.csv", track}};
}

const std::string of_matrices =
    "model = 'matrices'\nstiffness = 'k.mtx'\nmass = 'm.mtx'\ntrack = 't.csv'\n";

SparseMatrix matrix_of(const std::string& text) {
  Scratch scratch;
  return read_symmetric_matrix(scratch.write("a.mtx", text)).matrix;
}

std::string reasons(const Scope& scope) {
  std::string all;
  for (const Omission& omission : scope.not_checked) all += omission.reason;
  return all;
}

}  // namespace

TEST_CASE("sines that are read from tables give the reference peaks") {
  const Appraisal clean = from_modes(listed, sines());
  CHECK(peak(clean) == Approx(20.1216).epsilon(0.003));
  CHECK(peak(clean, Effect::displacement) == Approx(0.0355992).epsilon(0.002));
  CHECK(peak(from_modes(in_german(listed), in_german(sines()))) == peak(clean));
  CHECK(
      peak(from_modes("Modal Mass [kg]\tMODE\tFrequency (Hz)\n8e5\t3\t36\n2e5\t1\t4\n2e5\t2\t16\n",
                      sines(), "damping_percent = 1\nspans_m = 20")) == peak(clean));
  CHECK(peak(from_modes(listed, sines(), "mass_factor = 2\nstiffness_factor = 2")) ==
        Approx(peak(clean) / 2));
}

TEST_CASE("each imported mode has the damping of its row, unless the case gives one") {
  const std::string uneven =
      "mode,frequency_hz,modal_mass_kg,damping_percent\n1,4,2e5,3\n2,16,2e5,1\n3,36,8e5,1\n";
  Study study = crossing_study({20}, 3, {5, 10, 15}, "HSLM-A1", 259.2);
  study.mean.set(Property::damping, 3);
  // The first mode makes nearly all of this displacement.
  const Appraisal appraisal = from_modes(uneven, sines());
  CHECK(peak(appraisal, Effect::displacement) ==
        Approx(exact_span_peaks(study).displacement).epsilon(0.002));
  CHECK(20 * peak(appraisal, Effect::sag) ==
        Approx(peak(appraisal, Effect::displacement)).epsilon(0.001));
  CHECK(peak(from_modes(uneven, sines(), "damping_percent = 1")) ==
        peak(from_modes(listed, sines())));
}

TEST_CASE("faulty modes name their cause") {
  CHECK_THROWS_WITH(from_modes(listed, sines(17), "spans_m = 20"),
                    Contains("from 0 to 16, which does not cover the track"));
  CHECK_THROWS_WITH(from_modes(listed, sines(17)), Contains("do not cover the track"));
  CHECK_THROWS_WITH(from_modes(listed, sines(21, 1000), "spans_m = 20"), Contains("is it in mm?"));
  CHECK_THROWS_WITH(from_modes(listed, sines(21, 1000)), Contains("write it in metres"));
  CHECK_THROWS_WITH(from_modes(listed + "4,64,2e5,1", sines()),
                    Contains("s.csv:1: the column mode_4 is missing"));
  CHECK_THROWS_WITH(from_modes(listed + "3,64,2e5,1", sines()), Contains("f.csv:5: mode is 3"));
  CHECK_THROWS_WITH(from_modes(listed + "4,0,2e5,1", sines()), Contains("rigid-body"));
  CHECK_THROWS_WITH(from_modes(listed, sines() + "10,1,1,1"),
                    Contains("s.csv:23: x_m = 10 has other values"));
  CHECK_THROWS_WITH(from_modes("frequency_hz\n4", sines()), Contains("modal_mass_kg is missing"));
  CHECK_THROWS_WITH(from_modes("frequency_hz,modal_mass_kg\n4,2e5", sines()),
                    Contains("needs damping_percent"));
  CHECK_THROWS_WITH(from_modes(listed, "x_m,mode_1,mode_2,mode_3\n0,0,0,0\n10,0,0,0\n20,0,0,0"),
                    Contains("vertical"));
}

TEST_CASE("too few modes for the code leave the acceleration unchecked") {
  const auto omitted = [](const std::string& list) {
    const Files files{{"f.csv", list}, {"s.csv", sines()}};
    return reasons(appraisal_of(case_of(of_modes, {}, files)).scope);
  };
  CHECK_THAT(omitted(listed), !Contains("cut-off"));
  CHECK_THAT(omitted(listed.substr(0, listed.rfind("3,36"))),
             Contains("the imported modes end before the code's cut-off"));
}

TEST_CASE("matrices give the frequencies of their differences, and the reference peaks") {
  const BridgeCase input =
      case_of(of_matrices, {"analysis.points_m=[5, 10, 15]"}, differenced_span());
  for (int n = 1; const double hz : frequencies_of(input)) {
    CHECK(hz ==
          Approx(4 * std::pow(160 / std::numbers::pi * std::sin(n++ * std::numbers::pi / 160), 2))
              .epsilon(1e-8));
  }
  const Appraisal appraisal = appraisal_of(input);
  const Appraisal beam = appraisal_of(case_of(span_keys));
  // Their first frequencies differ by 1.3e-4, on the flank of a resonance.
  for (const auto& [effect, most] : appraisal.extremes)
    CHECK(most.value == Approx(peak(beam, effect)).epsilon(0.005));
  CHECK(appraisal.checks.find(Rule::lm71_deflection)->value ==
        Approx(beam.checks.find(Rule::lm71_deflection)->value).epsilon(0.001));
}

TEST_CASE("matrices that do not make a deck name the cause") {
  const auto with = [](const std::string& name, const std::string& text) {
    Files files = differenced_span();
    files[name] = text;
    return case_of(of_matrices, {}, files);
  };
  const std::string banner = "%%MatrixMarket matrix coordinate real symmetric\n";
  CHECK_THROWS_WITH(with("m.mtx", banner + "3 3 1\n1 1 5"),
                    Contains("not the same size: this one is 3 by 3"));
  CHECK_THROWS_WITH(with("m.mtx", banner + "79 79 1\n4 4 -5"), Contains("row 4 has a mass of -5"));
  CHECK_THROWS_WITH(with("k.mtx", banner + "79 79 1\n1 1 5"), Contains("free to move"));
  CHECK_THROWS_WITH(with("t.csv", "x_m,dof\n0,0\n10,80\n20,0"), Contains("t.csv:3: dof is 80"));
  Files exchanged = differenced_span();
  std::swap(exchanged["k.mtx"], exchanged["m.mtx"]);
  CHECK_THROWS_WITH(case_of(of_matrices, {}, exchanged), Contains("not exchanged"));
}

TEST_CASE("every form of Matrix Market gives the same lower triangle") {
  const std::string text = GENERATE(
      "%%MatrixMarket matrix coordinate real symmetric\n% a remark\n\n2 2 3\n1 1 4\n2 1 -1.5\n2 2 "
      "3\n",
      "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n1 2 -1.5\n2 2 3",
      "%%MatrixMarket matrix coordinate real symmetric\n2 2 4\n1 1 4\n1 2 -1.5\n2 1 -1.5\n2 2 3",
      "\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Real General\r\n2\t2\t5\r\n2 2 1\r\n1 1 "
      "0.4D+01\r\n"
      "1 2 -1,5\r\n2 1 -1,5\r\n 2 2 2 \r\n\r\n",
      "%%MatrixMarket matrix array real general\n2 2\n4\n-1.5\n-1.5\n3\n",
      "%%MatrixMarket matrix array real symmetric\n2 2\n4\n-1.5\n3\n");
  const SparseMatrix matrix = matrix_of(text);
  CHECK(matrix.rows == std::vector{0, 1, 1});
  CHECK(matrix.columns == std::vector{0, 0, 1});
  CHECK(matrix.values == std::vector{4.0, -1.5, 3.0});
}

TEST_CASE("a faulty Matrix Market file names its line and the cause") {
  const std::string general = "%%MatrixMarket matrix coordinate real general\n";
  const auto [text, words] = GENERATE_COPY(table<std::string, std::string>({
      {general + "2 2 4\n1 1 4\n2 2 4\n2 1 1\n1 2 2",
       "not symmetric: entry (2, 1) is 1, and its mirror image is 2"},
      {general + "2 2 3\n1 1 4\n2 2 4\n2 1 1", "end its first line with symmetric"},
      {general + "2 3 0", "a.mtx:2: the matrix is 2 by 3"},
      {general + "2 2 1\n0 1 4", "a.mtx:3: the row is 0"},
      {general + "2 2 1\n1 1 nan", "a.mtx:3: \"nan\" is not a number"},
      {general + "2 2 199999999\n1 1 4", "ends after 1 of its"},
      {general + "2 2 1\n1 1 4\n2 2 4", "a.mtx:4: the size line announces 1"},
      {general + "9e9 9e9 1", "from 1 to 2000000"},
      {general + std::string(100'000, '1'), "a line is too long"},
      {"%%MatrixMarket matrix coordinate complex general", "must be real or integer"},
      {"", "a.mtx:1: a Matrix Market file starts"},
  }));
  CHECK_THROWS_AS(matrix_of(text), InputError);
  CHECK_THROWS_WITH(matrix_of(text), Contains(words));
}

TEST_CASE("shapes on another scale than their masses, or with few rows, are implausible") {
  const auto omitted = [](const std::string& frequencies, const std::string& shapes) {
    const Files files{{"f.csv", "mode,frequency_hz,damping_percent,modal_mass_kg\n" + frequencies},
                      {"s.csv", shapes}};
    return reasons(
        case_of(of_modes, {"analysis.modes=1", "limits.waive=['twist', 'uplift']"}, files).scope);
  };
  CHECK(omitted("1,4,1,2e5", sines()).empty());
  CHECK_THAT(omitted("1,4,1,1", sines()), Contains("as if the deck had 0.1 kg/m"));
  CHECK_THAT(omitted("1,4,1,2e5", "x_m,mode_1\n0,0\n10,1\n20,0"), Contains("10 m apart"));
}

TEST_CASE("shapes that move beyond the spans are implausible") {
  const Files files{{"f.csv", listed}, {"s.csv", sines(41)}};
  const auto omitted = [&](const std::string& spans) {
    return reasons(case_of(of_modes, {"bridge.spans_m=" + spans}, files).scope);
  };
  CHECK_THAT(omitted("20"), Contains("only the deck from 0 to 20 is checked"));
  CHECK_THAT(omitted("[20, 20]"), !Contains("is checked"));
}
