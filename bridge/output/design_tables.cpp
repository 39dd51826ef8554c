// scenarios.csv and design_values.csv.
#include "bridge/output/design_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

void add_scenario_row(const BridgeOutcome& outcome, std::size_t number, CsvWriter& csv) {
  const ScenarioOutcome& scenario = outcome.scenarios[number];
  const Appraisal& own = scenario.appraisal;
  const Extreme& peak = own.extremes.at(Effect::acceleration);
  const auto single = [](double value) { return static_cast<float>(value); };
  csv.text(scenario.name()).text(name_of(own.verdict, verdict_names));
  csv.number(single(own.first_frequency_hz)).number(single(peak.value));
  csv.text(scenario.study().trains[peak.crossing.train].name).number(peak.crossing.speed_kmh);
  csv.number(single(own.extremes.at(Effect::displacement).value));
  csv.text(definition_of(own.governing.rule).name).number(single(own.governing.utilisation()));
  const auto permitted = permitted_line_speed(own.passing_kmh);
  permitted ? csv.number(*permitted) : csv.text("");
  own.deciding_probability ? csv.number(single(own.deciding_probability->front())) : csv.text("");
  csv.text(checks_governed_by(outcome, number, false)).end_row();
}

/// The deck as it was given has the other tables. It has a row here only if no scenario is as bad.
std::string scenario_table(const BridgeOutcome& outcome) {
  CsvWriter csv;
  csv.cells(
      "scenario,verdict,first_frequency_hz,max_acceleration_ms2,train,speed_kmh,max_displacement_m,"
      "governing_check,utilisation,permitted_line_speed_kmh,failure_probability,governs");
  csv.end_row();
  const auto others = std::span(outcome.scenarios).subspan(1);
  const Appraisal& given = outcome.as_given().appraisal;
  const auto is_milder = [&](const ScenarioOutcome& other) {
    return is_worse(given, other.appraisal);
  };
  const auto has_its_speed = [&](const ScenarioOutcome& other) {
    return other.appraisal.passing_kmh == given.passing_kmh;
  };
  const bool decides =
      std::ranges::all_of(others, is_milder) ||
      (outcome.appraisal.slowest_scenario == 0 && std::ranges::none_of(others, has_its_speed));
  for (std::size_t i = decides ? 0 : 1; i < outcome.scenarios.size(); ++i)
    add_scenario_row(outcome, i, csv);
  return csv.take_rows();
}

std::string design_value_table(const BridgeOutcome& outcome) {
  CsvWriter csv;
  csv.cells("effect,x_m,side");
  for (const char* pair :
       {"permanent", "lm71", "sw2", "trains", "traffic", "governs", "total", "scenario"})
    csv.cells(fmt::format("{0}_min,{0}_max", pair));
  csv.end_row();
  const auto add = [&](Range range) { csv.number(range.low).number(range.high); };
  for (const DesignValue& value : outcome.design_values) {
    csv.text(definition_of(value.effect).column).number(static_cast<float>(value.x));
    csv.text(name_of(value.side, side_names));
    std::ranges::for_each(
        std::array{value.permanent, value.with_sw0, value.sw2, value.trains, value.traffic()}, add);
    for (const auto sign : {&Range::low, &Range::high})
      csv.text(name_of(value.governing(sign), traffic_names));
    add(value.total);
    for (const std::size_t scenario : value.scenarios) csv.text(outcome.scenarios[scenario].name());
    csv.end_row();
  }
  return csv.take_rows();
}

}  // namespace

std::string checks_governed_by(const BridgeOutcome& outcome, std::size_t scenario, bool as_titles) {
  std::vector<std::string_view> names;
  for (const Check& check : outcome.appraisal.checks.all()) {
    const CheckDefinition& rule = definition_of(check.rule);
    if (outcome.is_governed_by(check, scenario) &&
        is_required(outcome.as_given().study(), check.rule))
      names.push_back(as_titles ? rule.title : rule.name);
  }
  return fmt::to_string(fmt::join(names, as_titles ? "; " : " "));
}

void write_design_tables(const BridgeOutcome& outcome, ResultFiles& folder) {
  if (outcome.has_scenarios()) folder.write("scenarios.csv", scenario_table(outcome));
  if (!outcome.design_values.empty())
    folder.write("design_values.csv", design_value_table(outcome));
}

}  // namespace viaduct::bridge
