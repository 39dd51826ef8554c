// All that a line keeps of one bridge.
#include "bridge/line/bridge_record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/line/page_data.hpp"
#include "bridge/output/fatigue_tables.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

/// Where nothing holds a train back but the speeds that were studied.
constexpr std::string_view unrestricted_name = "line_speed";

const Train& train_named(const LineBridge& bridge, const std::string& name) {
  for (const Variant& variant : bridge.variants) {
    const std::vector<Train>& trains = variant.study.trains;
    if (const auto found = std::ranges::find(trains, name, &Train::name); found != trains.end())
      return *found;
  }
  throw std::logic_error("no scenario has the train " + name);
}

/// None unless some speed above the first of them passes. Each is rounded outwards.
std::string bands_text(const TrainLimit& limit) {
  const std::vector<SpeedBand> windows = limit.windows(limit.studied_kmh);
  if (windows.empty()) return {};
  std::vector<std::string> texts;
  double from = limit.passing_kmh;
  const auto add_up_to = [&](double to) {
    texts.push_back(fmt::format("{} to {}", whole_kmh(from), std::ceil(to)));
  };
  for (const SpeedBand window : windows) {
    add_up_to(window.from_kmh);
    from = window.to_kmh;
  }
  if (from < limit.studied_kmh) add_up_to(limit.studied_kmh);
  return fmt::to_string(fmt::join(texts, "; "));
}

TrainRecord train_record(const LineBridge& bridge, const Appraisal& appraisal,
                         const TrainLimit& limit) {
  const Study& study = bridge.variants.front().study;
  TrainRecord record{limit.train, train_named(bridge, limit.train).length()};
  for (const FleetTrain& member : study.fleet) {
    if (member.train.name == limit.train)
      record.own_speed_kmh = member.speed_kmh.value_or(HUGE_VAL);
  }
  record.passing_kmh = limit.highest_passing_kmh();
  record.is_restricted = limit.passing_kmh < limit.studied_kmh;
  record.check = !record.is_restricted ? unrestricted_name
                 : limit.rule          ? definition_of(*limit.rule).name
                                       : "probability";
  record.bands = bands_text(limit);
  const auto fatigue = appraisal.checks.find(Rule::fatigue);
  if (record.is_restricted || (fatigue && !fatigue->passed() && !is_waived(study, Rule::fatigue))) {
    record.verdict = appraisal.passed() ? Verdict::incomplete : appraisal.verdict;
  } else if (appraisal.scope.not_checked.empty()) {
    record.verdict = Verdict::passes;
  }
  return record;
}

/// Rounded down to a tenth. A life with no end has none.
std::optional<double> life_cell(const BridgeRecord& record) {
  if (!record.life_years || std::isinf(*record.life_years)) return std::nullopt;
  return std::floor(10 * *record.life_years) / 10;
}

std::string joined(const BridgeRecord& record, std::string_view label) {
  std::vector<std::string_view> texts;
  for (const auto& [own, text] : record.remarks) {
    if (own == label) texts.emplace_back(text);
  }
  return fmt::to_string(fmt::join(texts, " | "));
}

/// What the most favourable guess would permit.
std::optional<double> best_line_speed(const LineBridge& bridge, const ScenarioResults& results) {
  if (bridge.unsurveyed.empty()) return std::nullopt;
  const auto speed_of = [](const StudyOutcome& own) { return own.appraisal.passing_kmh; };
  return permitted_line_speed(speed_of(std::ranges::max(results.outcomes, {}, speed_of)));
}

void add_cells(const LineBridge& bridge, const ScenarioResults& results, BridgeRecord& record) {
  const Appraisal& appraisal = results.appraisal;
  const Study& study = bridge.variants.front().study;
  const Check& governing = appraisal.governing;
  const Extreme& peak = appraisal.extremes.at(Effect::acceleration);
  const std::string category =
      results.categories ? highest_categories_text(*results.categories) : "";
  CsvWriter csv;
  csv.text(appraisal.passed() ? "true" : "false")
      .number(static_cast<float>(record.utilisation))
      .text(definition_of(governing.rule).name);
  csv.number(appraisal.passing_kmh);
  csv.number(study.speeds_kmh.back())
      .number(static_cast<float>(appraisal.first_frequency_hz))
      .number(record.acceleration);
  csv.text(bridge.variants[peak.scenario].study.trains[peak.crossing.train].name)
      .number(peak.crossing.speed_kmh);
  csv.number(record.displacement)
      .number(static_cast<double>(appraisal.exceeding) / static_cast<double>(study.samples));
  record.first_cells = csv.take_cells();

  csv.text(record.warning).text(name_of(record.verdict, verdict_names));
  csv.number(permitted_line_speed(appraisal.passing_kmh));
  appraisal.deciding_probability
      ? csv.number(static_cast<float>(appraisal.deciding_probability->front()))
      : csv.text("");
  for (const std::string_view label : {not_checked_label, narrowed_label, beyond_lm71_label})
    csv.text(joined(record, label));
  csv.text(bridge.variants.size() > 1 ? bridge.variants[governing.scenario].name : "")
      .text(joined(record, "assumed"))
      .text(record.survey);
  csv.number(best_line_speed(bridge, results));
  csv.number(life_cell(record));
  record.last_cells = csv.text(category).take_cells();

  csv.text(name_of(record.verdict, verdict_names));
  appraisal.passing_kmh ? csv.number(line_speed_for(*appraisal.passing_kmh)) : csv.text("none");
  csv.text(definition_of(governing.rule).name).number(rounded_utilisation(governing));
  csv.number(life_cell(record));
  csv.text(category).text(fmt::to_string(fmt::join(fleet_texts(results.fleet), "; ")));
  csv.text(record.survey);
  for (const std::string_view label : {not_checked_label, {"waived"}, {"assumed"}})
    csv.text(joined(record, label));
  record.register_cells = csv.text(record.warning).take_cells();
}

void add_fatigue_and_fleet(const LineBridge& bridge, const ScenarioResults& results,
                           BridgeRecord& record) {
  const std::string name = CsvWriter().text(bridge.name).take_cells();
  record.fleet_rows = fleet_rows(results.fleet, name);
  for (const FleetRatio& ratio : results.fleet) {
    if (ratio.is_worse()) record.worse.emplace_back(ratio.train, quantity_name(ratio));
  }
  std::vector<WorstDetail> details;
  for (std::size_t i = 0; i < results.outcomes.size(); ++i)
    keep_worse_details(bridge.variants[i].name, bridge.variants[i].study,
                       results.outcomes[i].fatigue, details);
  record.fatigue_rows = fatigue_rows(details, name);
  record.life_rows = life_rows(details, name);
  for (const WorstDetail& own : details)
    record.life_years =
        std::min(own.found->design_life().remaining_years, record.life_years.value_or(HUGE_VAL));
}

}  // namespace

BridgeRecord record_of(const LineBridge& bridge, const ScenarioResults& results) {
  const Appraisal& appraisal = results.appraisal;
  const Study& study = bridge.variants.front().study;
  std::vector<std::string> warnings = bridge.warnings;
  add_new(appraisal.warnings, warnings);
  std::vector<std::string> lacking = bridge.unsurveyed;
  if (study.fatigue.is_asked && study.fatigue.details.empty() && !is_waived(study, Rule::fatigue))
    lacking.emplace_back("fatigue detail");
  BridgeRecord record{
      .row = bridge.row,
      .is_assessed = true,
      .verdict = appraisal.verdict,
      .utilisation = appraisal.governing.utilisation(),
      .passing_kmh = appraisal.passing_kmh,
      .line_speed_kmh = line_speed_for(study.speeds_kmh.back()),
      .length = study.layout.ends_and_supports.back(),
      .acceleration = static_cast<float>(appraisal.extremes.at(Effect::acceleration).value),
      .displacement = static_cast<float>(appraisal.extremes.at(Effect::displacement).value),
      .crossings = study.crossings(),
      .headline =
          fmt::format("{}; checks met {}",
                      reason_of(bridge.variants[appraisal.governing.scenario].study, appraisal),
                      passing_text(bridge.variants[appraisal.slowest_scenario].study, appraisal)),
      .warning = fmt::to_string(fmt::join(warnings, "; ")),
      .not_checked = appraisal.scope.not_checked,
      .assumptions = assumptions_of(study),
      .survey = fmt::to_string(fmt::join(lacking, ", "))};
  for (const Check& check : appraisal.checks.all())
    record.utilisations.emplace_back(check.rule, check.utilisation());
  for (const TrainLimit& limit : appraisal.trains)
    record.trains.push_back(train_record(bridge, appraisal, limit));
  for (auto& [label, text] : remarks_on(study, appraisal))
    record.remarks.emplace_back(label, std::move(text));
  add_fatigue_and_fleet(bridge, results, record);
  add_cells(bridge, results, record);
  add_page_data(bridge, results, best_line_speed(bridge, results), record);
  return record;
}

BridgeRecord faulty_record(std::uint64_t row, std::string_view error) {
  const std::string reason = fmt::format("{}: {}", input_fault_name, error);
  BridgeRecord record{.row = row,
                      .headline = std::string(error),
                      .not_checked = {{std::string(input_fault_name), std::string(error)}},
                      .remarks = {{std::string(not_checked_label), reason}}};
  const std::string cell = CsvWriter().text(reason).take_cells();
  record.first_cells = fmt::format("false,,{},,,,,,,,", input_fault_name);
  record.last_cells = fmt::format(",incomplete,,,{},,,,,,,,", cell);
  record.register_cells = fmt::format("incomplete,,{},,,,,,{},,,", input_fault_name, cell);
  add_page_data(record);
  return record;
}

BridgeRecord assess(LineBridge bridge, const Kernels& kernels) try {
  return record_of(bridge, appraise(bridge.variants, kernels));
} catch (const InputError& error) {
  return faulty_record(bridge.row, in_row(error, bridge.place).what());
}

}  // namespace viaduct::bridge
