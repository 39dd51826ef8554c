// One simulated record, in the forms in which loggers save it.
#include <matio.h>
#include <catch2/catch.hpp>

#include <bit>
#include <boost/algorithm/string/replace.hpp>

#include "bridge/input/record_files.hpp"
#include "formats/casefile/document.hpp"
#include "formats/npy.hpp"
#include "formats/records/clock.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/simulated_records.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Contains;

namespace {
namespace logged {

constexpr double one_g = 9.80665;

const Record& original() {
  static const Record record = SimulatedRecord(14).with_train(2, 230, 0.03).with_noise(0.002F);
  return record;
}

using Stamp = std::function<std::string(double seconds)>;

std::string in_seconds(double seconds) { return fmt::format("{:.3f},", seconds); }

/// It passes midnight after 5 s.
std::string by_clock(double seconds) { return logger::clock_text(1'798'675'195 + seconds) + ","; }

std::string rows(const Stamp& stamp = in_seconds, double unit = 1, double offset = 0) {
  std::string text;
  for (std::size_t i = 0; i < original().size(); ++i) {
    text += fmt::format("{}{:.7f},{:.7f}\n", stamp(original().time_s(i)),
                        (original().sensors[0].values[i] + offset) / unit,
                        (original().sensors[1].values[i] + offset) / unit);
  }
  return text;
}

std::string with_decimal_commas(const std::string& text) {
  return boost::replace_all_copy(boost::replace_all_copy(text, ",", ";"), ".", ",");
}

/// A folder with files, and what a case makes of them.
struct LoggerFolder : Scratch {
  std::vector<Record> of(const std::string& keys) {
    source = CaseSource(path() / "case.toml", {});
    const toml::table document = parse_document(keys, "case.toml", {});
    std::vector<std::string_view> known = record_keys();
    known.emplace_back("files");
    const CaseTable root(document, "", known);
    return plan_records(*root.find("files"), root, source)(source);
  }

  Record of_text(const std::string& text, const std::string& keys = "") {
    write("day.csv", text);
    return of("files = 'day.csv'\n" + keys).at(0);
  }

  CaseSource source;
};

void check_is_original(const Record& record) {
  CHECK(record.rate_hz == 200);
  CHECK(record.faults.empty());
  CHECK(record.passages.size() == 1);
  REQUIRE(record.sensors.size() == 2);
  REQUIRE(record.size() == original().size());
  // The baseline takes a little of the noise.
  for (const std::size_t i : {100, 700, 1100})
    CHECK(record.sensors[1].values[i] == Approx(original().sensors[1].values[i]).margin(1e-3));
}

/// By columns, with the times first.
std::vector<double> as_matrix() {
  std::vector<double> entries(original().size());
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = original().time_s(i);
  for (const Sensor& sensor : original().sensors)
    entries.insert(entries.end(), sensor.values.begin(), sensor.values.end());
  return entries;
}

/// In mm/s², and big-endian if it is binary.
std::string dataset_58(std::size_t sensor, bool is_binary, bool is_even) {
  const std::size_t count = original().size();
  std::string text = is_binary ? fmt::format("    -1\n    58b{:6}{:6}{:12}{:12}\n", 2, 2, 11,
                                             count * (is_even ? 4 : 8))
                               : "    -1\n    58\n";
  text += fmt::format("NONE\nNONE\nNONE\nNONE\nNONE\n{:5}{:10}{:5}{:10} {:10}{:10}{:4}\n", 1, 0, 0,
                      0, "NONE", sensor + 1, 3);
  text += fmt::format("{:10}{:10}{:10}{:13.5E}{:13.5E}{:13.5E}\n", 2, count, is_even ? 1 : 0, 0.0,
                      0.005, 0.0);
  for (const int quantity : {17, 12, 0, 0})
    text += fmt::format("{:10}    0    0    0 {:20} NONE\n", quantity, "NONE");
  int written = 0;
  const auto add = [&](float number) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(number);
    text += is_binary ? std::string(bytes.rbegin(), bytes.rend())
                      : fmt::format("{:13.5E}{}", number, ++written % 6 == 0 ? "\n" : "");
  };
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_even) add(static_cast<float>(original().time_s(i)));
    add(1000 * original().sensors[sensor].values[i]);
  }
  return text + (written % 6 == 0 ? "" : "\n") + "    -1\n";
}

}  // namespace logged
}  // namespace

TEST_CASE("a record gives the same readings however its logger writes them") {
  using namespace logged;
  const auto in_ms = [](double s) { return fmt::format("{:.0f},", 1000 * s); };
  const auto counted = [](double s) { return fmt::format("{},", std::lround(200 * s) % 256); };
  const auto late = [](double s) {
    return fmt::format("{:.5f},", s + 0.0015 * std::sin(1e6 * s * s));
  };
  const auto coarse = [](double s) { return fmt::format("{:.2f},", s); };
  const auto serial = [](double s) { return fmt::format("{:.10f},", 46'000.5 + s / 86'400); };
  const auto of_day = [](double s) { return by_clock(s).substr(11); };
  const auto apart = [](double s) { return boost::replace_all_copy(by_clock(s), " ", ","); };
  const auto whole_seconds = [](double s) { return by_clock(s).substr(0, 19) + ","; };
  const auto none = [](double /*seconds*/) { return std::string(); };
  const std::vector<std::string> texts{
      "time_s,middle,quarter\n" + rows(),
      "Time [ms],middle [g],quarter (g)\n" + rows(in_ms, one_g, one_g),
      "time_s,middle,quarter\n" + rows(in_seconds, one_g, one_g),
      "Br\xFC"
      "cke 12\r\n\r\nZeit;middle;quarter\r\n;mm/s\xB2;mm/s\xB2\r\n" +
          with_decimal_commas(rows(by_clock, 1e-3)),
      "Sample rate: 200 Hz\nSample,middle_mg,quarter_mg\n" + rows(counted, one_g / 1000),
      "fs = 0.2 kHz\nUnit: gal\nmiddle,quarter\n" + rows(none, 0.01) + "End of data\n",
      "# t middle quarter\n" + boost::replace_all_copy(rows(), ",", "  "),
      "time_s,middle,quarter\n" + rows(late),
      "time_s,middle,quarter\n" + rows(coarse),
      "Time,middle,quarter\n" + rows(serial),
      "Time,middle,quarter\n" + rows(of_day),
      "Date,Time,middle,quarter\n" + rows(apart),
      "Time,middle,quarter\n" + rows(whole_seconds),
      "time_s,middle,quarter\n" + rows() + "14.000,0.00"};
  for (const std::string& text : texts) {
    INFO(text.substr(0, 120));
    const Record record = LoggerFolder().of_text(text);
    check_is_original(record);
    CHECK(record.sensors[0].name == "middle");
  }
}

TEST_CASE("a doubt about a record's rate, unit or cells is an error that names its line") {
  using namespace logged;
  const std::string header = "time_s,middle_ms2,quarter_ms2\n";
  const auto in_ms = [](double s) { return fmt::format("{:.0f},", 1000 * s); };
  LoggerFolder folder;
  CHECK_THROWS_WITH(folder.of_text(header + rows(in_ms)),
                    Contains("day.csv:1: it has 0.2 readings a second"));
  CHECK_THROWS_WITH(folder.of_text("time,a,b\n" + rows(in_ms)),
                    Contains("steps of 5, and has no unit"));
  CHECK_THROWS_WITH(folder.of_text(header + rows(), "rate_hz = 100"),
                    Contains("times give 200 readings"));
  CHECK_THROWS_WITH(folder.of_text(header + rows(), "unit = 'g'"), Contains("but the case says g"));
  CHECK_THROWS_WITH(folder.of_text(header + rows(in_seconds, one_g, one_g)),
                    Contains("is gravity in g"));
  CHECK_THROWS_WITH(folder.of_text(header + rows() + rows()),
                    Contains("day.csv:2802: the time goes back"));
  CHECK_THROWS_WITH(folder.of_text(header + rows() + "14,0,high\n"),
                    Contains("day.csv:2802: \"quarter_ms2\" is \"high\""));
  CHECK_THROWS_WITH(folder.of_text(header + "at 0.0,0,0\n" + rows()),
                    Contains("day.csv:2: \"time_s\" is \"at 0.0\""));
  CHECK_THROWS_WITH(folder.of_text(header + rows(), "use = 'mid'"), Contains("no channel \"mid\""));
  CHECK_THROWS_WITH(folder.of_text(header), Contains("no rows of readings"));
}

TEST_CASE("columns that are no accelerations are left out with a warning") {
  using namespace logged;
  LoggerFolder folder;
  const auto with_others = [](double s) {
    return fmt::format("{:.3f},21.5,{:.3f},OK,", s, std::sin(30 * s));
  };
  check_is_original(
      folder.of_text("time_s,Temp,S1 [µm/m],State,middle,quarter\n" + rows(with_others)));
  REQUIRE(folder.source.warnings.size() == 2);
  CHECK_THAT(folder.source.warnings[0], Contains(R"(ignored: "Temp", "S1 [µm/m]", "State")"));
  CHECK_THAT(folder.source.warnings[1], Contains("m/s² is assumed"));
}

TEST_CASE("a jump in the times is a gap, and a long one starts another record") {
  using namespace logged;
  LoggerFolder folder;
  const auto jumping = [](double s) { return in_seconds(s < 1 ? s : s + 0.5); };
  const auto later = [](double s) { return in_seconds(s + 3600); };
  folder.write("day.csv", "time_s,middle,quarter\n" + rows(jumping) + rows(later));
  const std::vector<Record> records = folder.of("files = 'day.csv'");
  REQUIRE(records.size() == 2);
  CHECK(records[0].size() == original().size() + 100);
  CHECK(records[0].faults.at(0).text == "every sensor has a gap from 1.000 s to 1.500 s");
  CHECK(records[1].name == "day (2)");
  CHECK(records[1].start == "3600.000 s");
}

TEST_CASE("a file's own keys replace those that all files share") {
  logged::LoggerFolder folder;
  folder.write("day.csv", "time_s,middle,quarter\n" + logged::rows());
  const std::vector<Record> records = folder.of(
      "train = 'HSLM-A1'\nfiles = ['day.csv', {file = 'day.csv', speed_kmh = 100, use = 'quarter', "
      "low_pass_hz = 10}]");
  CHECK(records.at(0).passages.at(0).train == "HSLM-A1");
  CHECK(records[0].passages[0].speed_kmh.value_or(0) == Approx(230).epsilon(0.005));
  CHECK(records.at(1).passages.at(0).speed_kmh == 100);
  CHECK(records[1].sensors.size() == 1);
  CHECK(records[1].low_pass_hz == 10);
}

TEST_CASE("a record is read from an array, whichever side of it the times run along") {
  using namespace logged;
  LoggerFolder folder;
  const Shape shape{3, static_cast<std::int64_t>(original().size())};
  write_npy(folder.path() / "day.npy", shape, false)
      .write(shape.whole(), reinterpret_cast<const std::byte*>(as_matrix().data()));
  check_is_original(folder.of("files = 'day.npy'").at(0));
  CHECK(folder.of("files = {file = 'day.npy', columns = ['time_s', 'a', 'b']}")
            .at(0)
            .sensors.at(1)
            .name == "b");
}

TEST_CASE("a record is read from a MATLAB file of any version, unless that is cut short") {
  using namespace logged;
  LoggerFolder folder;
  const std::filesystem::path path = folder.path() / "day.mat";
  const auto compression = GENERATE(MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB);
  mat_t* file =
      Mat_CreateVer(path.c_str(), nullptr, GENERATE(MAT_FT_MAT4, MAT_FT_MAT5, MAT_FT_MAT73));
  const auto save = [&](const char* name, std::array<std::size_t, 2> sides, double* values) {
    matvar_t* array = Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sides.data(), values, 0);
    Mat_VarWrite(file, array, compression);
    Mat_VarFree(array);
  };
  double rate_hz = 200;
  save("Fs", {1, 1}, &rate_hz);
  save("acc", {original().size(), 2}, &as_matrix()[original().size()]);
  Mat_Close(file);
  check_is_original(folder.of("files = 'day.mat'").at(0));
  resize_file(path, file_size(path) / 2);
  CHECK_THROWS_WITH(folder.of("files = 'day.mat'"), Contains("save it again"));
}

TEST_CASE("a record is read from a Universal File, in the units of its dataset 164") {
  using namespace logged;
  const bool is_binary = GENERATE(false, true);
  const bool is_even = GENERATE(false, true);
  LoggerFolder folder;
  folder.write("day.uff",
               "    -1\n   164\n         5mm\n 1.0D+03 1.0D+03 1.0D+00\n 2.7315D+02\n    -1\n" +
                   dataset_58(0, is_binary, is_even) + dataset_58(1, is_binary, is_even));
  const Record record = folder.of("files = 'day.uff'").at(0);
  check_is_original(record);
  CHECK(record.sensors[1].name == "2 +Z");
}
