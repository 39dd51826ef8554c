// results.xlsx: a bridge's verdict, checks, inputs and tables, a sheet each.
#include <fmt/format.h>

#include <algorithm>

#include "bridge/output/design_tables.hpp"
#include "bridge/output/inputs_in_words.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "formats/csv_writer.hpp"
#include "formats/workbook_writer.hpp"

namespace viaduct::bridge {
namespace {

/// A longer table would take a notable share of the time to a verdict.
constexpr std::uintmax_t max_table_bytes = 400'000;

constexpr std::array tables{"scenarios",     "design_values",  "outputs",         "modes",
                            "envelope",      "resonances",     "along_deck",      "effects",
                            "samples",       "reliability",    "sensitivity",     "remedies",
                            "failures",      "crossings",      "fatigue_life",    "fatigue",
                            "fatigue_years", "fatigue_speeds", "fatigue_samples", "fleet"};

bool holds_names(std::string_view heading) {
  return heading.ends_with("train") || heading.starts_with("scenario") || heading == "text" ||
         heading == "name" || heading == "detail";
}

std::string verdict_sheet(const BridgeOutcome& outcome, std::span<const std::string> too_long) {
  const BridgeCase& input = *outcome.as_given().input;
  CsvWriter csv;
  csv.cells("item,text").end_row();
  const auto add = [&](std::string_view item, std::string_view text) {
    csv.text(capitalised(item)).text(text).end_row();
  };
  add("case", input.name);
  for (const auto& [label, text] : project_rows(input)) add(label, text);
  add("verdict", name_of(outcome.appraisal.verdict, verdict_names));
  add("reason", reason_text(outcome));
  add("checks met", passing_text(outcome));
  for (const auto& [label, text] : remarks_on(outcome)) add(label, text);
  for (const std::string& warning : outcome.appraisal.warnings) add("warning", warning);
  if (!too_long.empty())
    add("only in CSV, for their size", fmt::to_string(fmt::join(too_long, ", ")));
  add("program", fmt::format("viaduct {}, case {}", outcome.run.version, outcome.run.fingerprint));
  return csv.take_rows();
}

std::string checks_sheet(const BridgeOutcome& outcome) {
  CsvWriter csv;
  csv.cells(
      "check,title,value,limit,unit,utilisation,result,required,scenario,where,formula,"
      "clause_2003,clause_2023");
  csv.end_row();
  for (const Check& check : outcome.appraisal.checks.all()) {
    const CheckDefinition& rule = definition_of(check.rule);
    const ScenarioOutcome& scenario = outcome.scenarios[check.scenario];
    csv.text(rule.name).text(rule.title).number(static_cast<float>(check.value));
    csv.number(static_cast<float>(check.limit)).text(rule.unit);
    csv.number(static_cast<float>(check.utilisation())).text(result_text(scenario.study(), check));
    csv.text(is_required(scenario.study(), check.rule) ? "yes" : "no").text(scenario.name());
    csv.text(occasion_text(scenario.study(), check.crossing, check.location))
        .text(formula_text(check));
    csv.text(rule.clause).text(clause_in(Edition::of_2023, rule.clause)).end_row();
  }
  return csv.take_rows();
}

std::string inputs_sheet(const BridgeCase& input) {
  CsvWriter csv;
  csv.cells("group,input,text").end_row();
  for (const auto& [group, rows] : inputs_in_words(input)) {
    for (const auto& [label, value] : rows) csv.text(group).text(label).text(value).end_row();
  }
  return csv.take_rows();
}

}  // namespace

void write_results_workbook(const BridgeOutcome& outcome, OutputFolder& folder) {
  folder.marks();  // so that the tables that grow are whole on the disk
  std::vector<Sheet> sheets{{"verdict", {}},
                            {"checks", checks_sheet(outcome)},
                            {"inputs", inputs_sheet(*outcome.as_given().input)}};
  std::vector<std::string> too_long;
  for (const std::string table : tables) {
    const std::filesystem::path file = folder.staged(table + ".csv");
    if (!exists(file)) continue;
    if (file_size(file) > max_table_bytes && table != "design_values") {
      too_long.push_back(file.filename());
    } else {
      sheets.push_back({table, {}, file});
    }
  }
  sheets.front().csv = verdict_sheet(outcome, too_long);
  write_workbook(folder.staged("results.xlsx"), sheets, holds_names);
}

}  // namespace viaduct::bridge
