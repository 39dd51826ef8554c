// Faults that are put into a sound record, and none that are not.
#include <catch2/catch.hpp>

#include "bridge/records/cleaning.hpp"
#include "bridge/records/passages.hpp"
#include "bridge/records/peaks.hpp"
#include "tests/support/simulated_records.hpp"

using namespace viaduct::bridge;

namespace {

Record sound_record() { return SimulatedRecord(40).with_train(10, 230).with_noise(0.002F); }

Record cleaned(Record record) {
  clean(record, 2);
  for (const ReadingRange& stretch : find_passages(record, {}, 2))
    record.passages.push_back({stretch, {}});
  measure_peaks(record, code_low_pass_hz);
  remove_deaf_sensors(record);
  return record;
}

float largest_difference(const Sensor& one, const Sensor& other) {
  float largest = 0;
  for (std::size_t i = 0; i < one.values.size(); ++i)
    largest = std::max(largest, std::abs(one.values[i] - other.values[i]));
  return largest;
}

}  // namespace

TEST_CASE("a sound record has no faults, however coarse or quiet it is") {
  const float noise = GENERATE(0.0F, 0.002F);
  const float step = GENERATE(1e-6F, 0.004F, 0.04F);
  const Record record = cleaned(
      SimulatedRecord(30, 500).with_train(5, 259.2).with_noise(noise + 1e-30F).rounded_to(step));
  CHECK(record.faults.empty());
  CHECK(record.passages.size() == 1);
}

TEST_CASE("offset and drift are removed and named, and the vibration is kept") {
  Record record = sound_record();
  for (std::size_t i = 0; i < record.size(); ++i)
    record.sensors[0].values[i] += static_cast<float>(9.81 + 0.005 * record.time_s(i));
  record = cleaned(record);
  REQUIRE(record.faults.size() == 1);
  CHECK(record.faults[0].text == "\"middle\" had a drift of 0.2 m/s², which was removed");
  CHECK(largest_difference(record.sensors[0], sound_record().sensors[0]) < 0.002);  // the noise
}

TEST_CASE("removing the baseline does not harm a decay at 1 Hz") {
  SimulatedRecord record(60);
  for (std::size_t i = 2000; i < record.size(); ++i) {
    const double angle = 2 * std::numbers::pi * 1.05 * record.time_s(i - 2000);
    record.sensors[0].values[i] = static_cast<float>(std::exp(-0.01 * angle) * std::sin(angle));
  }
  record.with_noise(0.001F);
  CHECK(largest_difference(cleaned(record).sensors[0], record.sensors[0]) < 0.003);
}

TEST_CASE("clipping is named, and makes that sensor's peak a lower bound") {
  Record record = sound_record();
  for (float& value : record.sensors[1].values) value = std::clamp(value, -0.6F, 0.6F);
  record = cleaned(record);
  REQUIRE(record.faults.size() == 1);
  CHECK(record.faults[0].kind == "clipping");
  CHECK(record.faults[0].sensor == "quarter");
  CHECK(record.passages.at(0).is_lower_bound == std::vector{false, true});
}

TEST_CASE("missing and held readings are gaps, which do not split a passage") {
  Record record = sound_record();
  std::vector<float>& values = record.sensors[0].values;
  const float filler = GENERATE_COPY(NAN, 0.0F, values[2400]);
  std::fill_n(values.begin() + 2400, 500, filler);
  record = cleaned(record);
  REQUIRE(record.faults.size() == 1);
  CHECK(record.faults[0].text == "\"middle\" has a gap from 12.000 s to 14.500 s");
  CHECK(record.sensors[0].values[2500] == 0);
  CHECK_FALSE(record.sensors[0].is_usable({2500, 2501}));
  REQUIRE(record.passages.size() == 1);
  CHECK(record.passages[0].is_lower_bound == std::vector{true, false});
}

TEST_CASE("a lone spike is removed, and a jump of the offset is no passage") {
  Record record = sound_record();
  for (float& value : std::span(record.sensors[0].values).subspan(400, GENERATE(1, 3))) value += 20;
  record = cleaned(record);
  REQUIRE(record.faults.size() == 1);
  CHECK(record.faults[0].kind == "spike");
  CHECK(largest_difference(record.sensors[0], sound_record().sensors[0]) < 0.01);

  record = SimulatedRecord(60).with_noise(0.002F);
  for (float& value : std::span(record.sensors[0].values).subspan(6000)) value += 0.3F;
  CHECK(cleaned(record).passages.empty());
}

TEST_CASE("a channel that is constant, empty or mere noise is dead") {
  Record record = sound_record();
  record.sensors.push_back({"constant", std::vector(record.size(), 0.3F), {}});
  record.sensors.push_back({"empty", std::vector(record.size(), NAN), {}});
  record.sensors.push_back({"loose", SimulatedRecord(40).with_noise(0.001F).sensors[0].values, {}});
  record = cleaned(record);
  CHECK(record.sensors.size() == 2);
  CHECK(std::ranges::count(record.faults, "dead", &RecordFault::kind) == 3);
  CHECK(record.passages.at(0).peaks.size() == 2);
}
