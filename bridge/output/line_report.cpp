// The ranked table of a line, and its report.
#include <fmt/format.h>

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "formats/csv_writer.hpp"
#include "texts/bridge_script.hpp"

namespace viaduct::bridge {
namespace {

std::string spans_text(const Study& study) {
  std::vector<double> spans;
  for (int i = 1; i <= study.layout.spans; ++i) spans.push_back(*study.mean[{Property::span, i}]);
  return fmt::format("{:g}", fmt::join(spans, " + "));
}

Cells ranking_row(std::size_t rank, const RankedBridge& ranked) {
  const auto& [bridge, appraisal] = ranked;
  const Check check = appraisal.governing;
  const Extreme& peak = appraisal.extremes.at(Effect::acceleration);
  const auto speed = appraisal.passing_kmh;
  return {{std::to_string(rank), "number"},
          bridge->name,
          verdict_cell(appraisal.verdict),
          {spans_text(bridge->study), "number"},
          {figure(appraisal.first_frequency_hz), "number"},
          {figure(peak.value) + (appraisal.warnings.empty() ? "" : " *"), "number"},
          {crossing_text(bridge->study, peak.crossing), "where"},
          {fmt::format("{:.2f}", rounded_utilisation(check)),
           check.passed() ? "number met" : "number failed"},
          {std::string(definition_of(check.rule).title), "where"},
          {speed ? fmt::format("{} of {}", whole_kmh(*speed),
                               whole_kmh(bridge->study.speeds_kmh.back()))
                 : "none",
           "number"},
          {!speed ? "none"
                  : fmt::format(fmt::runtime(appraisal.scope.not_checked.empty() ? "{}" : "({})"),
                                line_speed_for(*speed)),
           "number"}};
}

}  // namespace

std::string ranking_table(const LineOutcome& outcome) {
  CsvWriter csv;
  csv.cells(
      "rank,name,passed,utilisation,governing_check,highest_passing_speed_kmh,"
      "highest_studied_speed_kmh,first_frequency_hz,"
      "max_acceleration_ms2,train,speed_kmh,max_displacement_m,exceedance_probability");
  // A check that only a key asks for has a column only if some bridge has that key.
  std::vector<Rule> rules = all_rules();
  std::erase_if(rules, [&](Rule rule) {
    const auto has_it = [=](const RankedBridge& one) {
      return one.appraisal.checks.find(rule).has_value();
    };
    return rule > Rule::lm71_uplift && std::ranges::none_of(outcome.ranking, has_it);
  });
  for (const Rule rule : rules) csv.text(fmt::format("{}_utilisation", definition_of(rule).name));
  csv.cells(
      "warning,verdict,permitted_line_speed_kmh,failure_probability,"
      "not_checked,narrowed,beyond_lm71,mass_case");
  csv.end_row();
  const auto single = [](double value) { return static_cast<float>(value); };
  for (int rank = 1; const auto& [bridge, appraisal] : outcome.ranking) {
    const Check governing = appraisal.governing;
    const Extreme& peak = appraisal.extremes.at(Effect::acceleration);
    csv.number(rank++).text(bridge->name).text(appraisal.passed() ? "true" : "false");
    csv.number(single(governing.utilisation())).text(definition_of(governing.rule).name);
    appraisal.passing_kmh ? csv.number(*appraisal.passing_kmh) : csv.text("");
    csv.number(bridge->study.speeds_kmh.back());
    csv.number(single(appraisal.first_frequency_hz)).number(single(peak.value));
    csv.text(bridge->study.trains[peak.crossing.train].name).number(peak.crossing.speed_kmh);
    csv.number(single(appraisal.extremes.at(Effect::displacement).value));
    csv.number(static_cast<double>(appraisal.exceeding) /
               static_cast<double>(bridge->study.samples));
    for (const Rule rule : rules) {
      const auto check = appraisal.checks.find(rule);
      check ? csv.number(single(check->utilisation())) : csv.text("");
    }
    csv.text(fmt::to_string(fmt::join(appraisal.warnings, "; ")));
    csv.text(name_of(appraisal.verdict, verdict_names));
    const auto permitted = permitted_line_speed(appraisal.passing_kmh);
    permitted ? csv.number(*permitted) : csv.text("");
    const auto& probability = appraisal.deciding_probability;
    probability ? csv.number(single(probability->front())) : csv.text("");
    for (const std::string_view label : {not_checked_label, narrowed_label, beyond_lm71_label})
      csv.text(remarks_under(label, bridge->study, appraisal));
    csv.text(bridge->study.has_mass_cases() ? ballast_names.at(governing.scenario) : "");
    csv.end_row();
  }
  return csv.take_rows();
}

std::string report_html(const LineCase& input, const LineOutcome& outcome) {
  const auto& ranking = outcome.ranking;
  const std::string bridges = counted(std::ssize(ranking), "bridge");
  Page page;
  add_heading(input.name, outcome.run,
              fmt::format("Dynamic analysis of {} in {}", bridges,
                          counted(outcome.crossings(), "crossing")),
              page);
  const Verdict verdict = outcome.verdict();
  const std::int64_t failing = outcome.count(Verdict::fails);
  const std::array<std::string, 3> headings{
      "Every bridge passes",
      fmt::format("{} of {} fail{}", grouped(failing), bridges, failing == 1 ? "s" : ""),
      "The check is incomplete"};
  page.open(fmt::format("section.verdict {}", name_of(verdict, verdict_names)));
  page.add("h2", headings.at(static_cast<std::size_t>(verdict)));
  page.add("p",
           fmt::format("{}. The first in rank is {}: {}.", counts_text(outcome),
                       ranking[0].bridge->name, utilisation_text(ranking[0].appraisal.governing)));
  add_remarks(remarks_on(outcome), page);
  page.close();
  add_warnings(input.warnings, page);

  page.add("h2", "Ranking");
  add_figure("ranking",
             "The highest utilisation of any required check, for the first bridges in rank.", page);
  std::vector<Cells> rows;
  std::vector<std::string> assumptions;
  for (const RankedBridge& ranked : ranking) {
    rows.push_back(ranking_row(rows.size() + 1, ranked));
    for (std::string& assumption : assumptions_of(ranked.bridge->study)) {
      if (std::ranges::count(assumptions, assumption) == 0)
        assumptions.push_back(std::move(assumption));
    }
  }
  page.table("table.ranking",
             {{"Rank", "number"},
              "Bridge",
              "Verdict",
              {"Spans, m", "number"},
              {"n₀, Hz", "number"},
              {"Peak, m/s²", "number"},
              "Under",
              {"Utilisation", "number"},
              "Check",
              {"Passes to, km/h", "number"},
              {"Permitted, km/h", "number"}},
             rows);
  page.add("p.note",
           "\"Passes to\" ends in the highest speed studied, and the permitted line speed is that "
           "passing speed divided by 1.2. Brackets show that not all was checked. A star marks a "
           "bridge with a warning in ranking.csv. For a "
           "bridge's full report, run it as a case of its own.");
  page.add("h2", "Inputs and assumptions");
  add_assumptions(assumptions, page);
  add_source(input, page);
  return page.finish(input.name, chart_data(outcome), bridge_script);
}

}  // namespace viaduct::bridge
