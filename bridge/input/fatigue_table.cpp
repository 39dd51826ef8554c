// The table [fatigue] of a case: its years and its traffic.
#include "bridge/input/fatigue_table.hpp"

#include <algorithm>
#include <chrono>

#include "base/names.hpp"
#include "bridge/input/detail_table.hpp"
#include "bridge/input/traffic.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_services = 200;
constexpr double max_per_day = 5000, slowest_kmh = 5;

void complete_years(const CaseTable& table, BridgeCase& result) {
  Fatigue& fatigue = result.study.fatigue;
  if (!fatigue.built_year) {
    fatigue.built_year = fatigue.assessment_year;
  } else if (!fatigue.assessment_year) {
    fatigue.assessment_year = std::max(*fatigue.built_year, this_year());
  } else if (fatigue.assessment_year < fatigue.built_year) {
    table.find("built_year")->reject("is after assessment_year; correct one of them");
  }
  if (!table.find("built_year"))
    result.scope.assumed.emplace_back(
        "with no built_year, the bridge is new and has no fatigue damage yet");
}

/// No train of a mix runs faster than the line allows.
std::vector<Service> read_mix(const CaseValue& name, double million_tonnes, Study& study) {
  const auto mix = name.choice<TrafficMix>(traffic_mix_names);
  study.fatigue.has_heavy_mix = study.fatigue.has_heavy_mix || mix == TrafficMix::heavy;
  std::vector<Service> services = services_of(mix);
  for (Service& service : services) {
    service.per_day *= million_tonnes / usual_million_tonnes;
    service.speed_kmh = std::min(service.speed_kmh, study.line_speed_kmh.value_or(HUGE_VAL));
  }
  return services;
}

/// A line's trains keep to each bridge's line speed.
Service read_service(const CaseTable& table, bool is_in_a_line, BridgeCase& result) {
  const std::optional<double> line_speed = result.study.line_speed_kmh;
  Service service{read_one_train(table.at("train", "\"ICE3\""), result), 0, 0, {}};
  service.speed_kmh =
      line_speed && !table.find("speed_kmh")
          ? *line_speed
          : table.at("speed_kmh", "250").number_within(slowest_kmh, highest_speed_kmh);
  if (is_in_a_line) service.speed_kmh = std::min(service.speed_kmh, line_speed.value_or(HUGE_VAL));
  const CaseValue per_day = table.at("per_day", "40");
  service.per_day = per_day.number() == 0 ? 0 : per_day.number_within(0, max_per_day);
  return service;
}

void read_period_and_track(const CaseTable& table, const Study& study, Service& service) {
  for (const auto& [key, year] :
       {std::pair{"from_year", &service.from_year}, {"to_year", &service.to_year}}) {
    const auto given = table.find(key);
    if (!given) continue;
    if (!study.fatigue.built_year)
      given->reject("needs built_year or assessment_year in [fatigue]; add one");
    *year = static_cast<double>(given->integer(earliest_year, latest_year));
  }
  if (service.to_year <= service.from_year)
    table.find("to_year")->reject("must be after from_year; the period ends as that year starts");
  if (const auto track = table.find("track"))
    service.track = track->integer(1, study.layout.tracks) - 1;
}

std::vector<Service> read_item(const CaseValue& item, bool is_in_a_line, BridgeCase& result) {
  if (!item.is_table()) return read_mix(item, usual_million_tonnes, result.study);
  const bool is_mix = find_name("mix", item.keys()).has_value();
  std::vector<std::string_view> keys = keys_of("fatigue.traffic");
  std::erase_if(keys, [=](std::string_view key) {
    return is_mix ? key == "train" || key == "speed_kmh" || key == "per_day"
                  : key == "million_tonnes_per_year";
  });
  const CaseTable table = item.table(keys);
  const auto tonnes = table.find("million_tonnes_per_year");
  std::vector<Service> services =
      is_mix ? read_mix(*table.find("mix"),
                        tonnes ? tonnes->number_within(0, 500) : usual_million_tonnes, result.study)
             : std::vector{read_service(table, is_in_a_line, result)};
  for (Service& service : services) read_period_and_track(table, result.study, service);
  return services;
}

void refuse_idle_years(const CaseValue& list, const Fatigue& fatigue) {
  for (int year = fatigue.first_year(); year < fatigue.end_year(); ++year) {
    if (std::ranges::any_of(fatigue.traffic, [=](const Service& one) { return one.runs_in(year); }))
      continue;
    list.reject(
        "has no train in {}, and the bridge serves from {} to {}; add that period, with per_day = "
        "0 if the line is closed",
        year, fatigue.first_year(), fatigue.end_year());
  }
}

void read_services(const CaseTable& table, bool is_in_a_line, BridgeCase& result) {
  Study& study = result.study;
  std::vector<Service> traffic;
  const auto list = table.find("traffic");
  if (list) {
    for (const CaseValue& item : list->items(max_services))
      std::ranges::move(read_item(item, is_in_a_line, result), std::back_inserter(traffic));
  } else {
    const toml::value<std::string> name(study.has_heavy_traffic ? "heavy" : "standard");
    traffic = read_mix(CaseValue(name, "traffic"), usual_million_tonnes, study);
    result.scope.assumed.push_back(fmt::format(
        "with no traffic in [fatigue], each track carries the code's {} mix", name.get()));
  }
  for (Service& service : traffic) {
    if (!study.spreads_on_deck()) service.train = study.spread.of(service.train);
  }
  study.fatigue.traffic = std::move(traffic);
  if (list) refuse_idle_years(*list, study.fatigue);
}

}  // namespace

int this_year() {
  using namespace std::chrono;
  return static_cast<int>(year_month_day(floor<days>(system_clock::now())).year());
}

void read_fatigue(const CaseTable& root, BridgeCase& result) {
  if (!root.find("fatigue")) return;
  const CaseTable table = open_table(root, "fatigue", result);
  const bool is_in_a_line = root.find("line").has_value();
  result.study.fatigue.is_asked = true;
  if (const auto count = table.find("samples"); count && result.given_samples)
    count->reject("does not apply to a file of samples, of which every row counts; remove it");
  complete_years(table, result);
  read_services(table, is_in_a_line, result);
  if (!is_in_a_line || table.find("details"))
    result.study.fatigue.details = read_details(
        table.at(
            "details",
            R"([{ name = "flange", x_m = 15, section_modulus_m3 = 0.36, category_MPa = 71 }])"),
        result);
}

}  // namespace viaduct::bridge
