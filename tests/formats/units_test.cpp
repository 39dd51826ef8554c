// Units as engineers spell them, and the headings that hold them.
#include <catch2/catch.hpp>

#include "formats/headings.hpp"

using namespace viaduct;

TEST_CASE("units convert however they are spelt") {
  const auto [from, to, factor] = GENERATE(table<const char*, const char*, double>({
      {"t/m", "kg_per_m", 1e3},
      {"kN/m", "kg_per_m", 1e3 / 9.81},
      {"tonnes", "kN", 9.81},
      {"MN·m²", "Nm2", 1e6},
      {"kNm^2", "Nm2", 1e3},
      {"N*mm2", "Nm2", 1e-6},
      {"GPa", "Pa", 1e9},
      {"N/mm²", "Pa", 1e6},
      {"KM", "m", 1e3},
      {"kN/mm", "N_per_m", 1e6},
      {"MNm/rad", "Nm_per_rad", 1e6},
      {"mph", "kmh", 1.609344},
      {"m/s", "kmh", 3.6},
      {"rad/s", "hz", 0.15915494309},
      {"-", "percent", 100},
      {"kN-s2/m", "kg", 1e3},
      {"m s-2", "ms2", 1},
      {"gon", "deg", 0.9},
  }));
  CAPTURE(from);
  CHECK(conversion(parse_unit(from).value(), parse_unit(to).value()).value() ==
        Approx(factor).epsilon(1e-10));
}

TEST_CASE("an unknown unit, or one of another quantity, does not convert") {
  CHECK_FALSE(parse_unit(GENERATE("ton", "furlong", "", "1/s", "m5")));
  CHECK_FALSE(conversion(*parse_unit("t"), *parse_unit("kg/m")));
  CHECK_FALSE(conversion(*parse_unit("m/s2"), *parse_unit("-")));
}

TEST_CASE("a heading names its column and its unit, and a longer name is another column") {
  const HeadingIndex index({{"spans_m", {"span", "L"}}, {"EI_Nm2_2"}});
  for (const char* heading :
       {"Span [mm]", "SPAN (mm)", "span_mm", "Span in mm", "Span / mm", "Span L [mm]", "L, mm"}) {
    CAPTURE(heading);
    CHECK(index.find(heading).value().unit == "mm");
  }
  CHECK(index.find("EI 2 [kNm2]").value().column == 1);
  for (const char* heading : {"Span type", "Span count", "Main span [m]", "Span (clear) [m]"})
    CHECK_FALSE(index.find(heading));
}
