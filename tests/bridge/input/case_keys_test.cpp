// The table of keys, and the check that the contributors' page takes as its example.
#include "bridge/input/case_keys.hpp"

#include <catch2/catch.hpp>

#include <numbers>

#include "bridge/checks/definitions.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE("each key with a range refuses a value beyond it, by its name") {
  int tried = 0;
  for (const CaseKey& key : case_keys()) {
    if (key.high <= key.low) continue;
    const std::string name = fmt::format("{}.{}", key.table, key.name);
    CHECK_THROWS_WITH(case_of(span_keys, {fmt::format("{}={}", name, 2 * key.high)}),
                      Catch::Contains(name + " is"));
    ++tried;
  }
  CHECK(tried > 10);
}

TEST_CASE("end rotation is checked against its limit, under the trains and under LM71") {
  const auto check_of = [](const Appraisal& appraisal, std::string_view name) {
    return *std::ranges::find(appraisal.checks.all(), name,
                              [](const Check& check) { return definition_of(check.rule).name; });
  };
  const auto with_limit = [](double limit) {
    return appraisal_of(case_of(span_keys, {fmt::format("limits.end_rotation_rad={}", limit),
                                            "limits.acceleration_ms2=10"}));
  };
  const Appraisal found = with_limit(0.01);
  // At resonance the span swings in a half sine, whose end slope is pi / L of its height.
  CHECK(
      check_of(found, "end_rotation").value ==
      Approx(std::numbers::pi / 20 * found.extremes.at(Effect::displacement).value).epsilon(0.03));
  // LM71 is near a uniform load, whose end slope is 3.2 / L of its deflection.
  CHECK(check_of(found, "lm71_end_rotation").value ==
        Approx(3.2 / 20 * check_of(found, "lm71_deflection").value).epsilon(0.03));
  CHECK(check_of(found, "end_rotation").passed());
  CHECK_FALSE(check_of(with_limit(1e-4), "end_rotation").passed());
  CHECK_THROWS_WITH(case_of(span_keys, {"reliability.check='end_rotation'"}),
                    Catch::Contains("needs end_rotation_rad"));
}
