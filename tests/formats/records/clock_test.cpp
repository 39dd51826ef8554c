// Dates and times as loggers write them.
#include <catch2/catch.hpp>

#include "formats/records/clock.hpp"

using namespace viaduct::logger;

TEST_CASE("a clock time is read however it is written") {
  const std::string written = GENERATE("2026-12-30T14:03:05.125", "2026-12-30T15:03:05.125+01:00",
                                       "2026/12/30 14:03:05.125Z", "30.12.2026 14:03:05,125",
                                       "12/30/26 2:03:05.125 PM", "30-Dec-2026 14:03:05:125");
  const auto time = parse_clock(written);
  REQUIRE(time);
  CHECK(time->total() == 1'798'639'385.125);
  CHECK(clock_text(time->total()) == "2026-12-30 14:03:05.125");
}

TEST_CASE("what is no clock time is not taken for one") {
  CHECK(parse_clock("03:05.5")->total() == 185.5);
  for (const char* text : {"", "14", "14:61:00", "31.02.2026", "1.5", "14:03:05 x"})
    CHECK_FALSE(parse_clock(text));
}
