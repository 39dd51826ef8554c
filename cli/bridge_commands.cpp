// The commands that print something of bridges: schema, trains and history.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/names.hpp"
#include "bridge/input/sampling.hpp"
#include "bridge/input/traffic.hpp"
#include "bridge/input/vehicle_table.hpp"
#include "bridge/model/train_catalogue.hpp"
#include "bridge/output/bridge_tables.hpp"
#include "bridge/output/schema.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/solvers/replay.hpp"
#include "cli/commands.hpp"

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

int train_number(const Study& study, const std::string& name) {
  std::vector<std::string_view> names;
  names.reserve(study.trains.size());
  for (const Train& train : study.trains) names.emplace_back(train.name);
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return static_cast<int>(exact - names.begin());
  if (const auto found = find_name(name, names)) return static_cast<int>(*found);
  throw InputError("--train {} is not among the case's; {}", quote(name), suggestion(name, names));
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
  BridgeCase input = read_bridge_case(options.cases.front(), options.changes, options.scenario);
  Study& study = input.study;
  const Crossing crossing{options.sample.value_or(mean_sample), train_number(study, options.train),
                          options.speed_kmh};
  const std::int64_t samples = std::max(study.samples, study.reliability_options.max_samples);
  if (crossing.sample >= samples) {
    throw InputError("--sample is {}, but the case's count from 0 to {}", crossing.sample,
                     samples - 1);
  }
  if (!study.capabilities().gives_history)
    throw InputError("{}: a routine of your own gives peaks, and no history", study.origins.solver);
  // The direct method's step comes from the highest speed.
  const double highest = study.capabilities().examines_every_crossing ? study.speeds_kmh.back() : 0;
  study.speeds_kmh = {crossing.speed_kmh, std::max(crossing.speed_kmh, highest)};
  study.origins.speeds = "--speed-kmh";
  const BridgeSample bridge = ModalModelCache(study, input.mean_bridge.model, ChannelChoice::all)
                                  .analyse(properties_of_sample(input, crossing.sample));
  if (options.x_m > bridge.structure->length()) {
    throw InputError("--x-m is {:g}, but the deck ends at {:g}", *options.x_m,
                     bridge.structure->length());
  }
  const History history = history_of(study, bridge, crossing, options.x_m);
  fmt::print(stderr, "{}\n", crossing_text(study, crossing));
  if (study.trains[crossing.train].is_from_memory) note_source(study.trains[crossing.train]);
  for (const Signal& signal : history.signals) {
    fmt::print(
        stderr, "{}",
        labelled(definition_of(signal.effect).name, "at " + location_text(study, signal.location)));
  }
  fmt::print("{}", history_table(history));
  const double seconds =
      history.time_step * static_cast<double>(history.signals.front().values.size());
  if (study.capabilities().examines_every_crossing &&
      seconds <
          bridge.crossing_seconds(study.trains[crossing.train], bridge.speed(crossing.speed_kmh))) {
    throw std::runtime_error(
        fmt::format("the crossing did not converge, so its history ends at {:.4g} s", seconds));
  }
}

}  // namespace viaduct
