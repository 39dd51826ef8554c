// The report's first page: whose work it is, the verdict, the scenarios and the signatures.
#include <fmt/format.h>

#include "bridge/output/design_tables.hpp"
#include "bridge/output/inputs_in_words.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

void add_title_block(const BridgeOutcome& outcome, Page& page) {
  const ScenarioOutcome& given = outcome.as_given();
  const BridgeCase& input = *given.input;
  add_heading(title_of(input), outcome.run,
              "Dynamic analysis of " + work_text(given.study(), given.reliability), page);
  std::vector<InputRow> rows = project_rows(input);
  std::erase_if(rows, [](const InputRow& row) { return row.first.ends_with(" by"); });
  rows.emplace_back("Rules", standards_text(input.study.limits.edition));
  rows.emplace_back("National annex", input.annex ? input.annex->name : "none");
  page.open("div.titles");
  for (const auto& [label, text] : rows) page.open("div").add("span", label).add("b", text).close();
  page.close();
}

void add_tiles(const BridgeOutcome& outcome, Page& page) {
  const Appraisal& appraisal = outcome.appraisal;
  const auto add_tile = [&](std::string_view label, const std::string& value,
                            const std::string& note) {
    page.open("div").add("span", label).add("strong", value).add("span", note).close();
  };
  page.open("div.tiles");
  add_tile(
      "Peak acceleration", figure(appraisal.extremes.at(Effect::acceleration).value) + " m/s²",
      fmt::format("the limit is {:g} m/s²", outcome.most_shaken().study().limits.acceleration));
  const auto speed = appraisal.passing_kmh;
  add_tile("Permitted line speed",
           speed                           ? fmt::format("{:.0f} km/h", line_speed_for(*speed))
           : appraisal.samples_passing_kmh ? "not known"
                                           : "none",
           !speed ? ""
           : appraisal.scope.not_checked.empty()
               ? fmt::format("checks met up to {:.0f} km/h", whole_kmh(*speed))
               : "only by the checks that were made");
  add_tile("First frequency", figure(appraisal.first_frequency_hz) + " Hz",
           !outcome.as_given().study().variables.empty() ? "of the mean bridge"
           : outcome.has_scenarios()                     ? "of the deck as given"
                                                         : "");
  if (!appraisal.deciding_probability) {
    add_tile("Peak displacement",
             figure(1000 * appraisal.extremes.at(Effect::displacement).value) + " mm", "");
  } else {
    const auto [probability, low, high] = *appraisal.deciding_probability;
    add_tile(
        "Probability of failure",
        probability > 0 ? fmt::format("{:.2g}", probability) : fmt::format("under {:.2g}", high),
        fmt::format("{:.2g} to {:.2g}, 95 % sure", low, high));
  }
  page.close();
}

void add_verdict(const BridgeOutcome& outcome, Page& page) {
  constexpr std::array headings{"The bridge passes", "The bridge fails", "The check is incomplete"};
  const Appraisal& appraisal = outcome.appraisal;
  const Check& governing = appraisal.governing;
  const std::string reason = reason_text(outcome);
  const std::string worst = utilisation_text(governing) + outcome.in_scenario(governing.scenario);
  page.open(fmt::format("section.verdict {}", name_of(appraisal.verdict, verdict_names)));
  page.add("h2", headings.at(static_cast<std::size_t>(appraisal.verdict)));
  if (reason != worst) page.add("p", capitalised(reason) + ".");
  page.add("p", fmt::format("{}: {}. Checks met: {}.", capitalised(worst),
                            occasion_text(outcome.governing().study(), governing.crossing,
                                          governing.location),
                            passing_text(outcome)));
  add_remarks(remarks_on(outcome), page);
  page.close();
  add_tiles(outcome, page);
  add_warnings(appraisal.warnings, page);
}

void add_signatures(const Project& project, Page& page) {
  page.table("table.signatures", {"", "Name", "Date", "Signature"},
             {{"Prepared by", project.prepared_by, "", ""},
              {"Checked by", project.checked_by, "", ""},
              {"Approved by", project.approved_by, "", ""}});
}

void add_scenarios(const BridgeOutcome& outcome, Page& page) {
  const bool by_probability = outcome.appraisal.deciding_probability.has_value();
  const auto measure_of = [&](const Appraisal& own) {
    if (!by_probability) return fmt::format("{:.2f}", rounded_utilisation(own.governing));
    return own.deciding_probability ? fmt::format("{:.2g}", own.deciding_probability->front()) : "";
  };
  std::vector<Cells> rows;
  for (const ScenarioOutcome& scenario : outcome.scenarios) {
    const Appraisal& own = scenario.appraisal;
    rows.push_back(
        {{scenario.name(), "name"},
         {changes_in_words(*scenario.input), "where"},
         verdict_cell(own.verdict),
         number(figure(own.first_frequency_hz)),
         number(figure(own.extremes.at(Effect::acceleration).value)),
         number(measure_of(own)),
         number(own.passing_kmh ? fmt::format("{}", line_speed_for(*own.passing_kmh)) : "none"),
         {checks_governed_by(outcome, rows.size(), true), "where"}});
  }
  page.add("h2", "Scenarios");
  page.table("table.scenarios",
             {"Scenario", "Changes", "Verdict", number("n₀, Hz"), number("Peak, m/s²"),
              number(by_probability ? "Probability" : "Utilisation"), number("Permitted, km/h"),
              "Governs"},
             rows);
  if (outcome.scenarios.back().study().ballast == Ballast::as_given) return;
  page.add(
      "p.note",
      "These are the two mass cases of EN 1991-2, 6.4.6.3.2. Their default densities and depths "
      "are from memory, and no source confirms them.");
}

}  // namespace

std::string title_of(const BridgeCase& input) {
  return input.project.structure.empty() ? input.name : input.project.structure;
}

Cell verdict_cell(Verdict verdict) {
  constexpr std::array styles{"met", "failed", "beyond"};
  return {std::string(name_of(verdict, verdict_names)),
          styles.at(static_cast<std::size_t>(verdict))};
}

void add_front_page(const BridgeOutcome& outcome, Page& page) {
  add_title_block(outcome, page);
  add_verdict(outcome, page);
  add_signatures(outcome.as_given().input->project, page);
  if (outcome.has_scenarios()) add_scenarios(outcome, page);
}

}  // namespace viaduct::bridge
