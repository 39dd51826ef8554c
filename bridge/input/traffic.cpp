// The trains and speeds of a case.
#include "bridge/input/traffic.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "bridge/decks/extreme_samples.hpp"
#include "bridge/input/properties.hpp"
#include "bridge/input/train_file.hpp"
#include "bridge/input/vehicle_table.hpp"
#include "bridge/model/train_catalogue.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_trains = 1000;
constexpr std::int64_t max_speeds = 10'000;
constexpr std::size_t max_crossings_per_sample = 100'000;
constexpr double line_speed_step_kmh = 2;
constexpr std::string_view code_trains_name = "HSLM";

double speed(const CaseValue& value) { return value.number_within(0, highest_speed_kmh); }

// Rounded, so that three steps of 0.1 read as 0.3.
std::vector<double> evenly(double from, double step, double count) {
  std::vector speeds{from};
  for (int i = 1; i < count; ++i) speeds.push_back(std::round((from + i * step) * 1e9) / 1e9);
  return speeds;
}

std::vector<double> speed_range(const CaseValue& value) {
  const CaseTable range = value.table({"from", "to", "count", "step"});
  const double from = speed(range.at("from", "144"));
  const double to = speed(range.at("to", "420"));
  if (to < from) value.reject("runs from {:g} down to {:g}; put the lower speed first", from, to);
  const auto given_count = range.find("count");
  const auto given_step = range.find("step");
  if (given_count.has_value() == given_step.has_value()) {
    value.reject("needs either count or step, as in {{ from = 144, to = 420, step = 5 }}");
  }
  double count = 0;
  double step = 0;
  if (given_step) {
    step = speed(*given_step);
    count = std::floor((to - from) / step + 1e-9) + 1;
    if (count > max_speeds) {
      given_step->reject("gives {:g} speeds, and the limit is {}; raise it", count, max_speeds);
    }
  } else {
    count = static_cast<double>(given_count->integer(to > from ? 2 : 1, max_speeds));
    step = (to - from) / std::max(1.0, count - 1);
  }
  std::vector<double> speeds = evenly(from, step, count);
  if (speeds.back() < to - 1e-6) speeds.push_back(to);
  return speeds;
}

std::vector<double> read_speeds(const CaseValue& speeds) {
  std::vector<double> values;
  if (speeds.is_table()) {
    values = speed_range(speeds);
  } else {
    for (const CaseValue& item : speeds.items(max_speeds)) values.push_back(speed(item));
  }
  std::ranges::sort(values);
  if (const auto twice = std::ranges::adjacent_find(values); twice != values.end()) {
    speeds.reject("has {:g} twice; give each speed once", *twice);
  }
  return values;
}

/// In steps from the top, down to the lowest.
std::vector<double> design_speeds(const CaseTable& traffic, double line_speed_kmh) {
  const double top = std::round(design_speed_factor * line_speed_kmh * 1e9) / 1e9;
  const auto given = traffic.find("lowest_speed_kmh");
  const double lowest = given ? given->number_within(0, top) : lowest_speed_kmh(line_speed_kmh);
  const double steps = std::floor((top - lowest) / line_speed_step_kmh + 1e-9);
  std::vector<double> speeds = evenly(std::round((top - steps * line_speed_step_kmh) * 1e9) / 1e9,
                                      line_speed_step_kmh, steps + 1);
  if (speeds.front() > lowest + 1e-6) speeds.insert(speeds.begin(), lowest);
  return speeds;
}

/// EN 1991-2, table 6.4. A short span that is not plainly simple takes both families. A random span
/// counts with all the lengths that it is likely to have.
std::vector<Train> code_trains(const BridgeCase& given, bool only_hslm_b) {
  const Study& study = given.study;
  const auto range_of = [&](Parameter parameter) {
    return likely_range(study, given.rows_of_samples(), parameter);
  };
  std::vector<Train> short_spans;
  for (int span = 1; span <= study.layout.spans; ++span) {
    const auto [shortest, longest] = range_of({Property::span, span});
    if (shortest >= hslm_b_span && !only_hslm_b) continue;
    for (Train& train : hslm_b_for(shortest, longest)) {
      if (std::ranges::count(short_spans, train.name, &Train::name) == 0)
        short_spans.push_back(std::move(train));
    }
  }
  const auto [least_skew, most_skew] = range_of(Property::skew);
  const bool is_simple =
      study.layout.spans == 1 && !study.layout.portal && study.layout.foundation.supports.empty() &&
      !study.layout.traits().is_imported && !study.mean.anywhere(Property::rotational_stiffness) &&
      std::max(-least_skew, most_skew) <= simple_skew_deg;
  if (only_hslm_b || (is_simple && range_of({Property::span, 1}).second < hslm_b_span))
    return short_spans;
  std::vector<Train> trains = built_in_trains("HSLM-A");
  std::ranges::move(short_spans, std::back_inserter(trains));
  return trains;
}

Train read_hslm_b(const CaseValue& value) {
  const CaseTable table = value.table({"type", "name", "axles", "spacing_m"});
  const auto axles = table.at("axles", "10").integer(1, max_axles);
  const double spacing = table.at("spacing_m", "3.0").number_within(0, 100);
  return hslm_b("HSLM-B", static_cast<int>(axles), spacing);
}

Train read_regular(const CaseValue& value) {
  const CaseTable table = value.table({"type", "name", "coaches", "coach_length_m", "axle_load_kN",
                                       "wheelbase_m", "bogie_centres_m"});
  RegularTrain regular;
  regular.coaches = static_cast<int>(table.at("coaches", "16").integer(1, max_axles / 4));
  regular.coach_length = table.at("coach_length_m", "18.7").number_within(0.1, 100);
  regular.axle_load = 1000 * table.at("axle_load_kN", "170").number_within(1e-3, heaviest_axle_kn);
  double room = regular.coach_length;
  if (const auto centres = table.find("bogie_centres_m")) {
    regular.bogie_centres = centres->number_within(0, room);
    room = std::min(*regular.bogie_centres, room - *regular.bogie_centres);
  }
  const auto wheelbase = table.find("wheelbase_m");
  if (wheelbase) regular.wheelbase = wheelbase->number_within(0, regular.coach_length);
  if (regular.wheelbase.value_or(0) >= room) {
    value.reject("has bogies that overlap; check wheelbase_m and bogie_centres_m");
  }
  return regular_train("regular", regular);
}

Train read_described(const CaseValue& value) {
  constexpr std::array<std::string_view, 2> types{"HSLM-B", "regular"};
  const CaseTable table =
      value.table({"type", "name", "axles", "spacing_m", "coaches", "coach_length_m",
                   "axle_load_kN", "wheelbase_m", "bogie_centres_m"});
  Train train = table.at("type", "\"regular\"").choice<int>(types) == 0 ? read_hslm_b(value)
                                                                        : read_regular(value);
  if (const auto name = table.find("name")) train.name = name->text();
  if (train.length() > longest_train) {
    value.reject("is {:g} m long, and the limit is {:g}", train.length(), longest_train);
  }
  return train;
}

std::vector<Train> read_item(const CaseValue& item, BridgeCase& result) {
  if (find_name("vehicles", item.keys())) {
    const CaseTable table = item.table({"name", "vehicles"});
    const auto name = table.find("name");
    return {read_vehicles(*table.find("vehicles"), name ? name->text() : "vehicles", result.study)};
  }
  if (find_name("file", item.keys())) {
    Train train = read_train(item.table_file(result, {"name"}), result);
    if (const auto name = item.table(item.keys()).find("name")) train.name = name->text();
    return {train};
  }
  if (item.is_table()) return {read_described(item)};
  const std::string name = item.text();
  for (const std::string_view family : {code_trains_name, hslm_b_name}) {
    // A train with no axles stands for the family, until the spans are known.
    if (folded(name) == folded(family)) return {Train{std::string(family), {}, {}}};
  }
  if (auto named = trains_named(name, result); !named.empty()) return named;
  if (name.find('\\') != std::string::npos || printable(name) != name)
    std::ignore = item.file(result);
  std::vector<std::string_view> known = known_train_names();
  known.insert(known.end(), {code_trains_name, hslm_b_name});
  item.reject("has {}, which is neither a built-in train nor a file ({}); {}", quote(name),
              result.locate(name).string(), suggestion(name, known));
}

void read_trains(const CaseValue& list, BridgeCase& result) {
  for (const CaseValue& item : list.items(max_trains)) {
    for (Train& train : read_item(item, result)) {
      if (std::ranges::count(result.trains, train.name, &Train::name) > 0) {
        item.reject("has two trains named {}; remove one, or rename it", quote(train.name));
      }
      result.trains.push_back(std::move(train));
    }
  }
}

}  // namespace

std::vector<Train> trains_named(const std::string& name, BridgeCase& result) {
  if (std::vector<Train> named = built_in_trains(name); !named.empty()) return named;
  for (const auto& [known, text] : built_in_vehicles) {
    if (folded(name) == folded(known)) return {read_vehicle_file(text, known, result.study)};
  }
  const std::filesystem::path file = result.locate(name);
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return {};
  result.add_file(file);
  if (folded(file.extension().string()) != "toml") return {read_train({file}, result)};
  const auto text =
      result.read_once("vehicles " + file.string(), [&] { return read_case_text(file); });
  return {read_vehicle_file(*text, file, result.study)};
}

// The numbers of any vehicles are kept out of the study, which may have the same train's already.
Train read_one_train(const CaseValue& item, BridgeCase& result) {
  Study kept = std::exchange(result.study, {});
  std::vector<Train> trains = read_item(item, result);
  result.study = std::move(kept);
  if (trains.size() != 1 || trains.front().loads.empty())
    item.reject(R"(is a family of trains; name one train, such as "ICE3" or "HSLM-A1")");
  trains.front().vehicles.clear();
  return std::move(trains.front());
}

std::vector<std::string_view> known_train_names() {
  std::vector<std::string_view> names = built_in_train_names();
  for (const VehicleFile& file : built_in_vehicles) names.push_back(file.name);
  return names;
}

bool is_built_in_train(const std::string& name) {
  return !built_in_trains(name).empty() || find_name(name, known_train_names()) ||
         find_name(name, std::array{code_trains_name, hslm_b_name});
}

void read_traffic(const CaseTable& root, BridgeCase& result) {
  const CaseTable traffic = open_table(root, "traffic", result);
  Study& study = result.study;
  const CaseValue trains = traffic.at("trains", "[\"HSLM\"]");
  read_trains(trains, result);
  study.origins.trains = trains.place();
  std::ranges::copy_if(result.trains, std::back_inserter(study.trains), &Train::rides);
  const bool is_spatial = study.layout.traits().is_spatial;
  for (const char* key : {"ballast_below_sleepers_m", "sleeper_width_m"}) {
    const auto given = traffic.find(key);
    if (given && !is_spatial && !(study.spread.sleeper_spacing && study.spread.ballast_depth))
      given->reject(
          "spreads the axles only with both sleeper_spacing_m and ballast_below_sleepers_m; add "
          "the one that is missing");
  }
  if (!is_spatial && study.spread.sleeper_spacing &&
      std::ranges::all_of(result.trains, &Train::rides)) {
    traffic.find("sleeper_spacing_m")
        ->reject("spreads constant loads alone; for vehicles, set layer = true in [track]");
  }

  const auto line_speed = traffic.find("line_speed_kmh");
  const bool by_line = line_speed && !traffic.find("speeds_kmh");
  const CaseValue speeds =
      by_line ? *line_speed
              : traffic.at("speeds_kmh",
                           "{ from = 144, to = 420, count = 60 }, or give line_speed_kmh");
  if (const auto lowest = traffic.find("lowest_speed_kmh"); lowest && !by_line)
    lowest->reject("goes with line_speed_kmh, and not with speeds_kmh; remove one of the two");
  study.speeds_kmh = by_line ? design_speeds(traffic, *study.line_speed_kmh) : read_speeds(speeds);
  study.origins.speeds = speeds.place();
  study.starts_by_line_speed =
      by_line ? !traffic.find("lowest_speed_kmh")
              : root.find("line") && study.speeds_kmh.front() == usual_lowest_speed_kmh;
  read_properties(traffic, "traffic", study);
}

void complete_traffic(BridgeCase& result) {
  Study& study = result.study;
  const std::vector<Train> given = std::exchange(result.trains, {});
  for (const Train& train : given) {
    if (!train.loads.empty()) {
      result.trains.push_back(train);
      continue;
    }
    for (Train& picked : code_trains(result, train.name == hslm_b_name)) {
      if (std::ranges::count(given, picked.name, &Train::name) == 0 &&
          std::ranges::count(result.trains, picked.name, &Train::name) == 0)
        result.trains.push_back(std::move(picked));
    }
  }
  study.trains = result.trains;
  if (study.spreads_on_deck() && !study.spread.sleeper_spacing)
    study.spread.sleeper_spacing = usual_sleeper_spacing;
  for (Train& train : study.trains) {
    // A file of samples may have changed the mean vehicles.
    if (train.rides()) train = train_of_vehicles(train.name, train.vehicles, study.mean);
    if (!study.spreads_on_deck()) train = study.spread.of(train);
  }
  for (FleetTrain& member : study.fleet) {
    if (!study.spreads_on_deck()) member.train = study.spread.of(member.train);
  }
  if (study.crossings_per_sample() <= max_crossings_per_sample) return;
  throw InputError(
      "{}: speeds_kmh and trains give {} crossings of each bridge, and the limit is {}; use fewer",
      study.origins.speeds, study.crossings_per_sample(), max_crossings_per_sample);
}

}  // namespace viaduct::bridge
