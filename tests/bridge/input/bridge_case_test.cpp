// Case files, right and wrong.
#include <catch2/catch.hpp>

#include "base/error.hpp"
#include "bridge/input/bridge_case.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

struct Edit {
  int line;
  std::string text;
};

std::string case_text(const std::vector<Edit>& edits) {
  std::vector<std::string> lines{"[bridge]",
                                 "spans_m = [20.0]",
                                 "mass_kg_per_m = 20000",
                                 "EI_Nm2 = 2.075057841e10",
                                 "damping_percent = 1",
                                 "",
                                 "[traffic]",
                                 "trains = [\"HSLM-A\"]",
                                 "speeds_kmh = { from = 144, to = 420, count = 60 }",
                                 "[analysis]",
                                 "",
                                 "[sampling]",
                                 ""};
  for (const auto& [line, text] : edits) lines.at(line - 1) = text;
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

BridgeCase read(const std::vector<Edit>& edits, const std::vector<std::string>& changes = {},
                std::string_view samples = "") {
  Scratch scratch;
  scratch.write("drawn.csv", samples);
  return read_bridge_case(scratch.write("span.toml", case_text(edits)), changes);
}

BridgeCase read_with_samples(std::string_view samples) {
  return read({{13, "file = 'drawn.csv'"}}, {}, samples);
}

}  // namespace

TEST_CASE("with no distribution there is one sample") {
  const BridgeCase plain = read({{13, "samples = 500"}});
  CHECK(plain.name == "span");
  CHECK(plain.study.crossings() == 600);
  CHECK(plain.mean_bridge.first_frequency() / two_pi == Approx(4));
}

TEST_CASE("speeds come as a count, a step, a list or one number") {
  const auto speeds = [](const std::string& text) {
    return read({{9, "speeds_kmh = " + text}}).study.speeds_kmh;
  };
  CHECK(speeds("{ from = 100, to = 200, count = 3 }") == std::vector<double>{100, 150, 200});
  CHECK(speeds("{ from = 100, to = 100.3, step = 0.1 }") ==
        std::vector{100.0, 100.1, 100.2, 100.3});
  CHECK(speeds("{ from = 100, to = 125, step = 10 }") == std::vector<double>{100, 110, 120, 125});
  CHECK(speeds("[300, 259.2]") == std::vector{259.2, 300.0});
  CHECK(speeds("300") == std::vector{300.0});
}

TEST_CASE("keys and names match in any letter case") {
  const BridgeCase shouted =
      read({{1, "[Bridge]"}, {2, "SPANS_M = 10"}, {4, "ei_nm2 = 5e9"}, {5, "Type = 'Steel'"}});
  CHECK(shouted.mean_bridge.damping_ratio == Approx(0.0175));
  CHECK(shouted.mean_bridge.stiffness() == Approx(5e9));
}

TEST_CASE("--set replaces a key, reaches into a distribution, and takes bare text") {
  const Study study =
      read({{3, "mass_kg_per_m = { distribution = 'normal', mean = 2e4, cov = 0.05 }"}},
           {"bridge.mass_kg_per_m.cov=0.1", "traffic.trains=AVE", "sampling.samples=1e3",
            "limits.acceleration_ms2 = 5"})
          .study;
  CHECK(study.variables.at(0).distribution->sd == 2000);
  CHECK(study.trains.at(0).name == "AVE");
  CHECK(study.samples == 1000);
  CHECK(study.limits.acceleration == 5);
  CHECK_THROWS_WITH(read({}, {"bridge.spans_m=[-1]"}), Contains("--set: spans_m is -1"));
  CHECK_THROWS_WITH(read({}, {"bridg.spans_m=[9]"}), Contains("--set") && Contains("\"bridge\"?"));
  CHECK_THROWS_WITH(read({}, {"modes"}), Contains("table.key=value"));
}

TEST_CASE("a wrong case names its line, its key and the remedy") {
  const std::string normal_mass = "mass_kg_per_m = { distribution = 'normal', mean = 2e4, ";
  const std::string box =
      "section = { shape = 'box', width_m = 6, height_m = 2, web_thickness_m = 0.4, ";
  const auto [edits, line, words] = GENERATE_COPY(table<std::vector<Edit>, int, std::string>({
      {{{3, "mass_kg_per_m = -20000"}}, 3, "mass_kg_per_m is -20000, but must be positive"},
      {{{3, "mass_kg_per_m = nan"}}, 3, "finite"},
      {{{3, "mass_kg_per_m = '20 t'"}}, 3, "no quotes or unit"},
      {{{3, ""}}, 1, "needs mass_kg_per_m"},
      {{{5, "dampng_percent = 1"}}, 5, "did you mean \"damping_percent\"?"},
      {{{5, "damping = 1"}}, 5, "did you mean \"damping_percent\"?"},
      {{{5, "damping_percent = 1,5"}}, 5, "decimal point"},
      {{{5, "damping_percent =\u00A01"}}, 5, "non-breaking space"},
      {{{5, "damping_percent = 1\rtype = 1"}}, 5, "line ends"},
      {{{5, "damping_percent = 100"}}, 5, "must be under 100"},
      {{{5, "type = 'steal'"}}, 5, "did you mean \"steel\"?"},
      {{{6, "type = 'steel'"}}, 6, "damping_percent is given too"},
      {{{6, "first_frequency_hz = 4"}}, 6, "first_frequency_hz and EI_Nm2"},
      {{{6, "ei_nm2 = 1e10"}}, 6, "given twice"},
      {{{6, "support_stiffness_N_per_m = 0"}}, 6, "free to move"},
      {{{6, "support_stiffness_N_per_m = 1"}}, 6, "free to move"},
      {{{4, "EI_Nm2 = 20.75"}}, 4, "check its unit"},
      {{{4, "E_Pa = 35e9"}}, 4, "E_Pa applies only to a section"},
      {{{4, "E_Pa = 35e9"}, {6, box + "flange_thickness_m = 1.1 }"}}, 6, "too thick for height_m"},
      {{{2, "spans_m = []"}}, 2, "spans_m is empty"},
      {{{2, "spans_m = [20000]"}}, 2, "check its unit"},
      {{{8, "trains = ['HSLM-A11']"}}, 8, "did you mean \"HSLM-A1\"?"},
      {{{8, "trains = ['HSLM-A', 'HSLM-A3']"}}, 8, "two trains named \"HSLM-A3\""},
      {{{9, "speeds_kmh = [0, 100]"}}, 9, "speeds_kmh is 0"},
      {{{9, "speeds_kmh = [0.001]"}}, 9, "raise the lowest of speeds_kmh"},
      {{{9, "speeds_kmh = { from = 144, to = 420, step = 0 }"}}, 9, "step is 0"},
      {{{9, "speeds_kmh = { from = 144, to = 420, step = 1e-9 }"}}, 9, "the limit is 10000"},
      {{{9, "speeds_kmh = { from = 144, to = 420 }"}}, 9, "either count or step"},
      {{{9, "speeds_kmh = { from = 420, to = 144, count = 2 }"}}, 9, "lower speed first"},
      {{{11, "modes = 200"}}, 11, "fewer modes"},
      {{{11, "modes = 100000"}}, 11, "modes is 100000"},
      {{{11, "modes = 2.5"}}, 11, "whole number"},
      {{{11, "elements_per_span = 2"}}, 11, "raise elements_per_span"},
      {{{11, "points_m = [10, 20.5]"}}, 11, "20.5, which is off the deck"},
      {{{11, "points_m = [0, 20]"}}, 11, "only supports"},
      {{{3, normal_mass + "cov = 0.6 }"}}, 3, "mass_kg_per_m is -"},
      {{{3, normal_mass + "cov = 5 }"}}, 3, "5 % as 0.05"},
      {{{3, normal_mass + "cov = 0.1, sd = 9 }"}}, 3, "either cov or sd"},
      {{{3, "mass_kg_per_m = { distribution = 'uniform', low = -1, high = 9 }"}}, 3, "positive"},
      {{{13, "file = 'absent.csv'"}}, 13, "does not exist"},
  }));
  CAPTURE(edits.back().text);
  std::string message;
  try {
    std::ignore = read(edits);
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK_THAT(message, Contains(fmt::format("span.toml:{}:", line)) && Contains(words));
}

TEST_CASE("a case past the limits of size or nesting is refused, and one just within is read") {
  const auto dotted = [](int dots) {
    std::string key = "a";
    for (int i = 0; i < dots; ++i) key += ".a";
    return key + " = 1";
  };
  CHECK_THROWS_WITH(read({{6, std::string(1 << 20, '#')}}), Contains("at most 1 MiB"));
  CHECK_THROWS_WITH(read({{6, dotted(200'000)}}), Contains("dots"));
  CHECK_THROWS_WITH(read({{6, dotted(9900)}}), Contains("unknown key \"a\""));
  CHECK_THROWS_WITH(read({{6, "a = " + std::string(100'000, '[')}}), Contains("nested"));
}

TEST_CASE("a file of samples replaces the case's values, and gives the mean bridge") {
  const BridgeCase given =
      read_with_samples("Damping_percent;mass_kg_per_m\n1,5;18000\n2,5;24000\n");
  CHECK(given.study.samples == 2);
  CHECK(given.study.variables.at(0).parameter == Property::mass);
  CHECK(given.mean_bridge.mass == 21'000);
  CHECK(given.mean_bridge.damping_ratio == 0.02);
}

TEST_CASE("a faulty file of samples names its line and the cause") {
  CHECK_THROWS_WITH(read_with_samples("mass_kg_per_m\n2e4\n-3\n"),
                    Contains("drawn.csv:3: mass_kg_per_m is -3"));
  CHECK_THROWS_WITH(read_with_samples("mass_kg_per_m,EI_Nm\n2e4,1e10\n"),
                    Contains("did you mean \"EI_Nm2\"?"));
  CHECK_THROWS_WITH(read_with_samples("first_frequency_hz\n4\n"),
                    Contains("drawn.csv:1") && Contains("both given"));
  CHECK_THROWS_WITH(read_with_samples("mass_kg_per_m\n"), Contains("no samples"));
  CHECK_THROWS_WITH(read({{13, "file = 'drawn.csv'\nsamples = 3"}}, {}, "mass_kg_per_m\n2e4\n"),
                    Contains("has 1 rows"));
}

TEST_CASE("a number that reads two ways is settled by its column, and remarks are ignored") {
  const BridgeSample mean =
      read_with_samples(
          "mass_kg_per_m;damping_percent;Remarks\n20,000;1,125;first\n21,000.0;0,875\n")
          .mean_bridge;
  CHECK(mean.mass == 20'500);
  CHECK(mean.damping_ratio == 0.01);
}

TEST_CASE("a lone column of samples may have decimal commas") {
  CHECK(read_with_samples("damping_percent\n1,5\n2,5\n").mean_bridge.damping_ratio == 0.02);
}

TEST_CASE("in a file with both decimal marks, a number that reads two ways is refused") {
  CHECK_THROWS_WITH(read_with_samples("mass_kg_per_m;EI_Nm2;damping_percent\n20.000;2.6e10;1,5\n"),
                    Contains("may mean 20 or 20000"));
}
