// The passages in simulated records, and their speeds.
#include <catch2/catch.hpp>

#include "bridge/records/passages.hpp"
#include "bridge/records/peaks.hpp"
#include "bridge/records/train_speed.hpp"
#include "tests/support/simulated_records.hpp"

using namespace viaduct::bridge;

namespace {

Record with_passages_of(const std::string& train, Record record) {
  for (const ReadingRange& stretch : find_passages(record, {}, 2))
    record.passages.push_back({stretch, {}});
  measure_peaks(record, code_low_pass_hz);
  find_speeds(record, built_in_trains(train).front(), 2);
  return record;
}

}  // namespace

// HSLM-A1 is in resonance at 259.2 km/h and at half of that.
TEST_CASE("one train is one passage with its whole decay, and its speed is found") {
  const double speed = GENERATE(90.0, 129.6, 192.0, 259.2, 300.0, 380.0);
  const Record record =
      with_passages_of("HSLM-A1", SimulatedRecord(90).with_train(10, speed).with_noise(0.002F));
  REQUIRE(record.passages.size() == 1);
  const auto [begin, end] = record.passages[0].stretch;
  CHECK(record.time_s(begin) == Approx(9.5).margin(0.5));
  CHECK(std::ranges::max(record.sensors[0].during({end - 200, end})) <
        0.008);  // four times the noise
  CHECK(record.passages[0].speed_kmh.value_or(0) == Approx(speed).epsilon(0.005));
}

TEST_CASE("a train that comes while the bridge still rings is a passage of its own") {
  const Record record = with_passages_of(
      "HSLM-A1", SimulatedRecord(80).with_train(10, 259.2).with_train(21, 200).with_noise(0.002F));
  REQUIRE(record.passages.size() == 2);
  CHECK(record.passages[0].stretch.end == record.passages[1].stretch.begin);
  CHECK(record.time_s(record.passages[1].stretch.begin) == Approx(20.3).margin(0.7));
  CHECK(record.passages[0].speed_kmh.value_or(0) == Approx(259.2).epsilon(0.005));
  CHECK(record.passages[1].speed_kmh.value_or(0) == Approx(200).epsilon(0.005));
}

TEST_CASE("a record that a train has triggered is one passage") {
  const double seconds = GENERATE(8.0, 20.0);
  const Record record = with_passages_of("HSLM-A1", SimulatedRecord(seconds).with_train(0, 259.2));
  REQUIRE(record.passages.size() == 1);
  CHECK(record.passages[0].stretch.size() == record.size());
}

TEST_CASE("noise has no passage, unless the case says that a train triggered it") {
  const Record record = SimulatedRecord(20).with_noise(0.02F);
  CHECK(find_passages(record, {}, 1).empty());
  CHECK(find_passages(record, {.is_triggered = true}, 1).size() == 1);
}

TEST_CASE("an unlike train gives no speed") {
  const double speed = GENERATE(180.0, 259.2);
  const Record record =
      with_passages_of("HSLM-A7", SimulatedRecord(50).with_train(5, speed).with_noise(0.002F));
  CHECK_FALSE(record.passages.at(0).speed_kmh);
}
