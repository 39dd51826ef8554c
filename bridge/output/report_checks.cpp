// The report's checks, each with its formula, and those that were not made.
#include <fmt/format.h>

#include <numeric>

#include "bridge/output/report.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

void add_check(const BridgeOutcome& outcome, const Check& check, Page& page) {
  const CheckDefinition& rule = definition_of(check.rule);
  const ScenarioOutcome& scenario = outcome.scenarios[check.scenario];
  const Study& study = scenario.study();
  const auto amount = [&](double value) {
    if (rule.unit == "N") return figure(value / 1000) + " kN";
    if (rule.unit == "m" || rule.unit == "rad")
      return fmt::format("{} m{}", figure(1000 * value), rule.unit);
    return fmt::format("{} {}", figure(value), rule.unit == "m/s2" ? "m/s²" : rule.unit);
  };
  const std::string_view result = result_text(study, check);
  const char* style = result == "waived" || result == "beyond" ? "td.beyond"
                      : check.passed()                         ? "td.met"
                                                               : "td.failed";
  std::string where = occasion_text(study, check.crossing, check.location);
  if (outcome.is_governed_by(check, check.scenario)) where += outcome.in_scenario(check.scenario);
  page.open("tr")
      .open("td")
      .add("b", capitalised(rule.title))
      .add("div.formula", formula_text(check));
  page.add("div.where", where.starts_with(", ") ? where.substr(2) : where).close();
  page.add("td.number", amount(check.value)).add("td.number", amount(check.limit));
  page.add("td.number", fmt::format("{:.2f}", rounded_utilisation(check))).add(style, result);
  page.open("td.clause");
  for (const Edition edition : {Edition::of_2003, Edition::of_2023})
    page.add(edition == study.limits.edition ? "div" : "div.other",
             clause_in(edition, rule.clause));
  page.close().close();
}

void add_check_table(const BridgeOutcome& outcome, bool required, Page& page) {
  page.open("table.checks").open("thead").open("tr");
  page.add("th", required ? "Required" : "For information");
  for (const char* heading : {"Value", "Limit", "Utilisation"}) page.add("th.number", heading);
  for (const char* heading : {"Result", "In 2003, in 2023"}) page.add("th", heading);
  page.close().close().open("tbody");
  for (const Check& check : outcome.appraisal.checks.all()) {
    if (is_required(outcome.as_given().study(), check.rule) == required)
      add_check(outcome, check, page);
  }
  page.close().close();
}

/// The factors of each different member, which the design values take.
std::string members_text(const BridgeCase& input) {
  std::vector<std::string> texts;
  for (const DeckPart member : input.mean_bridge.structure->members()) {
    const CodeFactors own =
        code_factors(input.study, input.mean_bridge, std::midpoint(member.from, member.to));
    std::string text =
        fmt::format("Φ = {:.3f} for L = {} m", own.lm71, figure(own.shortest_length));
    if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  if (texts.size() == 1) return {};
  return fmt::format(" The design values take each member's own factors: {}.",
                     fmt::join(texts, "; "));
}

std::string factors_text(const BridgeCase& input) {
  const Study& study = input.study;
  const CodeFactors code = code_factors(study, input.mean_bridge);
  const bool is_careful = study.maintenance == Maintenance::careful;
  return fmt::format(
      "The determinant length is L = {} m{}. With {} maintenance, {}, within its bounds, is "
      "{:.3f}. The factor for track defects is 1 + φ″{} = {:.3f}, at the frequency of the deck as "
      "given. The static loads are LM71{}{}, on {}.{}",
      figure(code.shortest_length),
      code.shortest_length < code.determinant_length ? ", that of the shortest member" : "",
      name_of(study.maintenance, maintenance_names),
      is_careful ? "Φ = 1.44 / (√L − 0.2) + 0.82" : "Φ = 2.16 / (√L − 0.2) + 0.73", code.lm71,
      is_careful ? "/2" : "", code.track_defects,
      input.mean_bridge.structure->is_continuous() ? " or SW/0" : "",
      study.has_heavy_traffic ? " or SW/2, which takes no α" : "",
      study.layout.tracks > 1 ? "both tracks, but on one for comfort" : "the track",
      members_text(input));
}

/// Why a check that some decks have was not made.
std::string_view reason_for_none(const Study& study, Rule rule) {
  if (rule == Rule::comfort_deflection)
    return "the code's chart ends at spans of 120 m and at 350 km/h";
  const bool is_lacking = rule == Rule::twist || rule == Rule::uplift;
  if (!study.layout.traits().knows_its_form() || (study.layout.traits().is_imported && is_lacking))
    return "the imported deck does not give it";
  if (rule == Rule::twist) return "the model does not twist";
  if (study.layout.portal) return "a frame is built into its legs";
  return rule == Rule::end_step ? "the deck's ends rest on rigid supports"
                                : "the case does not give the deck's depth";
}

void add_omissions(const BridgeOutcome& outcome, Page& page) {
  const Study& study = outcome.as_given().study();
  std::vector<Cells> rows;
  rows.reserve(check_definitions().size());
  for (const auto& [name, reason] : outcome.appraisal.scope.not_checked)
    rows.push_back({{capitalised(name), "failed"}, reason});
  for (const Rule rule : {Rule::twist, Rule::uplift, Rule::end_rotation, Rule::joint_rotation,
                          Rule::end_displacement, Rule::end_step, Rule::comfort_deflection}) {
    const bool has_no_limit = (rule == Rule::end_rotation || rule == Rule::joint_rotation) &&
                              !study.mean.has(*definition_of(rule).limit_key);
    const bool is_needless =
        rule == Rule::joint_rotation && has_no_limit && study.layout.articulations.empty();
    if (outcome.appraisal.checks.find(rule) || is_needless) continue;
    const std::string_view title = definition_of(rule).title;
    rows.push_back({capitalised(title.substr(0, title.find(" under"))),
                    has_no_limit ? "the Eurocode has no limit, and the case gives none"
                                 : reason_for_none(study, rule)});
  }
  rows.push_back({capitalised(never_checked_text(study)), "this run does not check these"});
  page.add("h3", "Not checked").table("table.omissions", {}, rows);
}

}  // namespace

void add_checks(const BridgeOutcome& outcome, Page& page) {
  page.add("h2", "Checks").add("p", factors_text(*outcome.as_given().input));
  add_check_table(outcome, true, page);
  add_check_table(outcome, false, page);
  page.add("p.note",
           "Where the trains' ratio to LM71 is beyond Φ, design for the trains' effects. In the "
           "deflection for comfort, R is the L/δ of the code's chart, k the factor for the number "
           "of spans, and b the acceleration allowed in a coach.");
  add_omissions(outcome, page);
}

}  // namespace viaduct::bridge
