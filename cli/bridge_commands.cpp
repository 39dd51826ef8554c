// The commands that print something of bridges: schema, trains, history, and a script's answer.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <numeric>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "bridge/input/traffic.hpp"
#include "bridge/input/vehicle_table.hpp"
#include "bridge/local/local_study.hpp"
#include "bridge/local/one_crossing.hpp"
#include "bridge/local/request.hpp"
#include "bridge/model/train_catalogue.hpp"
#include "bridge/output/history_table.hpp"
#include "bridge/output/schema.hpp"
#include "bridge/output/wording.hpp"
#include "cli/commands.hpp"
#include "formats/input_file.hpp"
#include "master/progress_bar.hpp"

namespace viaduct {

using namespace bridge;

namespace {

std::vector<Train> find_trains(const std::string& name) {
  BridgeCase scratch;
  std::vector<Train> named = trains_named(name, scratch);
  for (const std::string& warning : scratch.warnings)
    fmt::print(stderr, "viaduct: warning: {}\n", warning);
  if (!named.empty()) return named;
  if (folded(name) == folded("HSLM") || folded(name) == folded(hslm_b_name))
    throw InputError("{} depends on the span, so only a case can name it; try HSLM-A", quote(name));
  throw InputError("{} is neither a built-in train nor a file; {}", quote(name),
                   suggestion(name, known_train_names()));
}

/// What standard output has no place for, since that is a table.
void note_source(const Train& train) {
  if (!train.source.empty()) fmt::print(stderr, "{}: source: {}\n", train.name, train.source);
}

void list_trains() {
  constexpr const char* row = "{:<14}{:>6}{:>11}{:>12}{:>19}  {:<41}{}\n";
  fmt::print(row, "name", "axles", "length, m", "weight, kN", "heaviest axle, kN",
             "covered by HSLM-A", "source");
  for (const std::string_view name : known_train_names()) {
    const std::vector<Train> named = find_trains(std::string(name));
    if (named.size() > 1) continue;
    const Train& train = named.front();
    fmt::print(row, name, train.loads.size(), fmt::format("{:.1f}", train.length()),
               figure(std::reduce(train.loads.begin(), train.loads.end()) / 1000),
               fmt::format("{:.1f}", std::ranges::max(train.loads) / 1000), coverage_text(train),
               train.rides() ? "on its suspension; its file names the source" : train.source);
  }
  fmt::print(
      "\nA train is covered if its signature is under HSLM-A's at every wavelength from {:g} to "
      "{:g} m.\n"
      "That rule is from memory. A wavelength is the speed over the bridge's frequency.",
      Coverage::shortest_wave, Coverage::longest_wave);
  fmt::print("{}", R"(
In a case's trains, "HSLM" is what the code asks for on that deck, and "HSLM-A" is all ten.
These may stand there too:
  { type = "HSLM-B", axles = 10, spacing_m = 3.0 }
  { type = "regular", coaches = 16, coach_length_m = 18.7, wheelbase_m = 3.0, axle_load_kN = 170 }
  "my_train.csv", with the columns position_m and load_kN; `viaduct trains ICE3` prints one
  "my_train.toml", with vehicles; `viaduct trains ICE3-vehicles` prints one
)");
}

std::string signature_table(const std::vector<Train>& trains) {
  CsvWriter csv;
  csv.text("wavelength_m");
  for (const Train& train : trains) csv.text(train.name + "_kN");
  csv.end_row();
  for (int twentieths = 20; twentieths <= 800; ++twentieths) {
    const double wavelength = twentieths / 20.0;
    csv.number(wavelength);
    for (const Train& train : trains)
      csv.number(static_cast<float>(signature(train, wavelength) / 1000));
    csv.end_row();
  }
  return csv.take_rows();
}

}  // namespace

void schema_command() { fmt::print("{}\n", case_schema()); }

void trains_command(const Options& options) {
  if (options.train.empty() && !options.signature) return list_trains();
  const std::vector<Train> trains = find_trains(options.train.empty() ? "HSLM-A" : options.train);
  for (const Train& train : trains) {
    if (train.name.starts_with(hslm_a_name)) continue;
    note_source(train);
    fmt::print(stderr, "{}: covered by HSLM-A: {}\n", train.name, coverage_text(train));
  }
  if (options.signature) return fmt::print("{}", signature_table(trains));
  for (const auto& [name, text] : built_in_vehicles) {
    if (folded(options.train) == folded(name)) return fmt::print("{}", text);
  }
  if (trains.size() > 1)
    throw InputError("{} is a family; name one, such as {}", options.train, trains[0].name);
  fmt::print("position_m,load_kN\n");
  for (std::size_t i = 0; i < trains[0].loads.size(); ++i) {
    fmt::print("{:.10g},{:.10g}\n", trains[0].positions[i], trains[0].loads[i] / 1000);
  }
}

void history_command(const Options& options) {
  const SerialBlas serial;
  const OneCrossing one(
      read_bridge_case(options.cases.front(), options.changes, options.scenario),
      {options.train, options.speed_kmh, options.sample.value_or(mean_sample), options.x_m});
  const auto& [study, bridge, history] = one;
  const Crossing& crossing = history.crossing;
  fmt::print(stderr, "{}\n", crossing_text(study, crossing));
  if (study.trains[crossing.train].is_from_memory) note_source(study.trains[crossing.train]);
  for (const Signal& signal : history.signals) {
    fmt::print(
        stderr, "{}",
        labelled(definition_of(signal.effect).name, "at " + location_text(study, signal.location)));
  }
  fmt::print("{}", history_table(history));
  one.require_whole();
}

int answer_command(const Options& options) {
  constexpr std::chrono::milliseconds between_drawings(500);
  Watch watch;
  const Stopwatch time;
  std::future<Reply> pending = std::async(
      std::launch::async, [&] { return reply_to(read_whole(options.request_file), watch); });
  ProgressBar bar;
  while (pending.wait_for(between_drawings) == std::future_status::timeout) {
    if (isatty(STDERR_FILENO) != 0)
      bar.draw({std::llround(1000 * watch.share), 1000, time.seconds(), 0, "analysing"});
  }
  bar.clear();
  const auto [status, files] = pending.get();
  for (const auto& [name, text] : files) write_file(*options.out / name, text);
  if (status == Reply::Status::done) return 0;
  return status == Reply::Status::bad_input ? bad_input_status : failed_status;
}

}  // namespace viaduct
