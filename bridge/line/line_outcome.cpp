// What the bridges of a line come to: in a few lines, and in the summary.
#include "bridge/line/line_outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/summary.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_leaders = 5, max_omissions = 1000, max_assumptions = 40;
/// Of one label: those that the summary lists, and those that are said.
constexpr std::ptrdiff_t max_kept = 100, max_said = 5;

std::string bridges_text(const LineCase& input, Tally tally) {
  return quote(input.rows[tally.first_row].name) +
         (tally.bridges > 1 ? " and " + grouped(tally.bridges - 1) + " more" : "");
}

/// The routes under the trains that the question is about: the new ones, or else all together.
void add_routes(const LineCase& input, const LineOutcome& outcome,
                std::vector<LabelledText>& findings) {
  const std::vector<FleetTrain>& fleet = input.typical.fleet;
  std::ptrdiff_t said = 0;
  for (const RouteProfile& own : outcome.routes) {
    const auto is_it = [&](const FleetTrain& member) {
      return member.is_new && member.train.name == own.train;
    };
    if (fleet.empty() ? own.train != all_trains_name : std::ranges::none_of(fleet, is_it)) continue;
    if (said++ == max_said) {
      findings.emplace_back("route", "and more, which the report shows");
      return;
    }
    std::string text =
        fmt::format("{}{} under {}: ", own.route.empty() ? "the line" : "", own.route, own.train);
    if (own.barring > 0)
      text += fmt::format("no speed is shown for {}; elsewhere ",
                          bridges_text(input, {own.barring, own.bottlenecks.front().row}));
    text += own.holding == 0 ? "no bridge holds it back"
                             : fmt::format("{:.1f} min are lost at {}", own.minutes_lost,
                                           counted(own.holding, "bridge"));
    if (own.holding > 0) {
      const RouteBottleneck& worst =
          *std::ranges::max_element(own.bottlenecks, {}, &RouteBottleneck::minutes_won);
      text += fmt::format(", and curing {} wins {:.1f}", quote(input.rows[worst.row].name),
                          worst.minutes_won);
    }
    findings.emplace_back("route", std::move(text));
  }
}

void add_fleet(const LineCase& input, const LineOutcome& outcome,
               std::vector<LabelledText>& findings) {
  for (const FleetTrain& member : input.typical.fleet) {
    if (!member.is_new) continue;
    std::vector<std::string> counts;
    for (const auto& [key, tally] : outcome.worse) {
      if (key.first == member.train.name)
        counts.push_back(fmt::format("{} on {}", key.second, counted(tally.bridges, "bridge")));
    }
    findings.emplace_back(
        "new train",
        counts.empty() ? member.train.name +
                             " does no more than the present fleet, on any bridge that was assessed"
                       : fmt::format("{} is worse than the present fleet in {}", member.train.name,
                                     fmt::join(counts, ", ")));
  }
}

void add_remarks(const LineCase& input, const LineOutcome& outcome,
                 std::vector<LabelledText>& findings) {
  const std::int64_t assessed = std::ssize(input.rows) - outcome.faulty.bridges;
  for (const std::string_view label :
       {not_checked_label, {"waived"}, narrowed_label, {"assumed"}, {"never checked"}}) {
    std::ptrdiff_t said = 0;
    for (const auto& [remark, tally] : outcome.remarks) {
      if (remark.first != label || ++said > max_said + 1) continue;
      const bool is_of_all =
          tally.bridges == assessed && !remark.second.starts_with(input_fault_name);
      findings.emplace_back(
          label, said > max_said ? "and more, which ranking.csv lists"
                 : is_of_all     ? remark.second
                             : fmt::format("{} ({})", remark.second, bridges_text(input, tally)));
    }
  }
  if (outcome.beyond_lm71.bridges > 0)
    findings.emplace_back(beyond_lm71_label,
                          fmt::format("some effects, at the places that ranking.csv gives ({})",
                                      bridges_text(input, outcome.beyond_lm71)));
}

Json remarks_json(const LineCase& input, const LineOutcome& outcome) {
  Json json{{"not_checked", Json::array()},
            {"waived", Json::array()},
            {"narrowed", Json::array()},
            {"assumed", Json::array()},
            {"never_checked", never_checked(input.typical)}};
  for (const auto& [row, omission] : outcome.not_checked)
    json["not_checked"].push_back(
        {{"name", omission.name}, {"reason", omission.reason}, {"bridge", input.rows[row].name}});
  for (const auto& [remark, tally] : outcome.remarks) {
    if (json.contains(remark.first))
      json[remark.first].push_back({{"text", remark.second},
                                    {"bridge", input.rows[tally.first_row].name},
                                    {"bridges", tally.bridges}});
  }
  return json;
}

}  // namespace

void LineOutcome::add(const BridgeRecord& record) {
  const std::size_t row = record.row;
  ++counts.at(static_cast<std::size_t>(record.verdict));
  passing_kmh = std::min(passing_kmh, record.passing_kmh);
  acceleration = std::max(acceleration, record.acceleration);
  displacement = std::max(displacement, record.displacement);
  if (record.is_assessed && leaders.size() < max_leaders) leaders.push_back(record);
  for (const Omission& omission : record.not_checked) {
    if (not_checked.size() < max_omissions) not_checked.emplace_back(row, omission);
  }
  bool is_beyond = false;
  for (const LabelledText& remark : record.remarks) {
    const auto known = std::ranges::find(remarks, remark, &std::pair<LabelledText, Tally>::first);
    if (remark.first == beyond_lm71_label) {
      is_beyond = true;
    } else if (known != remarks.end()) {
      known->second.add(row);
    } else if (std::ranges::count(remarks, remark.first, [](const auto& one) -> const std::string& {
                 return one.first.first;
               }) < max_kept) {
      remarks.emplace_back(remark, Tally{1, row});
    }
  }
  if (assumptions.size() < max_assumptions) add_new(record.assumptions, assumptions);
  if (warned.bridges == 0) first_warning = record.warning;
  const auto fatigue =
      std::ranges::find(record.utilisations, Rule::fatigue, &std::pair<Rule, float>::first);
  for (const auto& [applies, tally] :
       {std::pair{!record.is_assessed, &faulty},
        {!record.survey.empty(), &unsurveyed},
        {!record.warning.empty(), &warned},
        {is_beyond, &beyond_lm71},
        {fatigue != record.utilisations.end() && fatigue->second > 1, &fatigued}}) {
    if (applies) tally->add(row);
  }
  if (record.life_years && (!shortest_life || *record.life_years < shortest_life->first))
    shortest_life = {*record.life_years, row};
  for (const LabelledText& key : record.worse) worse[key].add(row);
}

std::string counts_text(const LineOutcome& outcome) {
  const std::int64_t incomplete = outcome.count(Verdict::incomplete);
  return fmt::format("{} pass, {} fail{}", grouped(outcome.count(Verdict::passes)),
                     grouped(outcome.count(Verdict::fails)),
                     incomplete > 0 ? ", " + grouped(incomplete) + " incomplete" : "");
}

std::vector<LabelledText> findings_of(const LineCase& input, const LineOutcome& outcome) {
  std::vector<LabelledText> findings;
  if (outcome.faulty.bridges > 0)
    findings.emplace_back("not assessed", fmt::format("{}, for a fault in the input",
                                                      bridges_text(input, outcome.faulty)));
  add_routes(input, outcome, findings);
  add_fleet(input, outcome, findings);
  if (const auto& life = outcome.shortest_life) {
    findings.emplace_back(
        "fatigue",
        fmt::format("the damage is over 1 on {}; the shortest life is that of {}: {}",
                    outcome.fatigued.bridges == 0 ? "no bridge"
                                                  : counted(outcome.fatigued.bridges, "bridge"),
                    quote(input.rows[life->second].name), life_text(life->first)));
  }
  if (outcome.unsurveyed.bridges > 0)
    findings.emplace_back("survey", fmt::format("is needed for {}; ranking.csv says of what",
                                                bridges_text(input, outcome.unsurveyed)));
  add_remarks(input, outcome, findings);
  return findings;
}

std::string verdict_text(const LineCase& input, const LineOutcome& outcome) {
  std::string text =
      fmt::format("{}: {} of {} in {}\n", input.name, counted(outcome.crossings, "crossing"),
                  counted(std::ssize(input.rows), "bridge"), duration(outcome.run.seconds));
  text += labelled("verdict", counts_text(outcome));
  for (const auto& [label, words] : findings_of(input, outcome)) text += labelled(label, words);
  for (std::int64_t rank = outcome.faulty.bridges; const BridgeRecord& record : outcome.leaders) {
    text += labelled(fmt::format("rank {}", ++rank),
                     fmt::format("{} {}{}: {}", quote(input.rows[record.row].name),
                                 record.verdict == Verdict::incomplete ? "is " : "",
                                 name_of(record.verdict, verdict_names), record.headline));
  }
  if (outcome.warned.bridges > 0) {
    text += labelled("warning", fmt::format("ranking.csv has one for {}; for {}, {}",
                                            counted(outcome.warned.bridges, "bridge"),
                                            quote(input.rows[outcome.warned.first_row].name),
                                            outcome.first_warning));
  }
  return text + warning_lines(input.warnings);
}

std::string summary_json(const LineCase& input, const LineOutcome& outcome) {
  Json summary = bridge_run_json("line", outcome.run);
  summary.update({{"crossings", outcome.crossings},
                  {"bridges", input.rows.size()},
                  {"failing_bridges", outcome.count(Verdict::fails)},
                  {"incomplete_bridges", outcome.count(Verdict::incomplete)},
                  {"faulty_rows", outcome.faulty.bridges},
                  {"bridges_to_survey", outcome.unsurveyed.bridges}});
  summary.update(speeds_json(outcome.verdict(), outcome.passing_kmh));
  summary.update(remarks_json(input, outcome));
  summary.update({{"warnings", input.warnings},
                  {"max_displacement_m", as_written(outcome.displacement)},
                  {"max_acceleration_ms2", as_written(outcome.acceleration)},
                  {"trains", Json::array()},
                  {"routes", Json::array()}});
  for (const TrainOutcome& train : outcome.trains) {
    summary["trains"].push_back(
        {{"name", train.name},
         {"restricting_bridges", train.restricting},
         {"lowest_line_speed_kmh", train.lowest_kmh > 0 ? Json(train.lowest_kmh) : Json()},
         {"slowest_bridge", input.rows[train.slowest_row].name},
         {"line_category", train.category}});
  }
  for (const RouteProfile& own : outcome.routes) {
    summary["routes"].push_back({{"route", own.route},
                                 {"train", own.train},
                                 {"barring_bridges", own.barring},
                                 {"holding_bridges", own.holding},
                                 {"minutes_lost", as_written(own.minutes_lost)}});
  }
  for (const auto& file : input.files) summary["inputs"]["files"].push_back(file.string());
  summary["inputs"].update({{"text", input.text}, {"changes", input.changes}});
  summary["ranks"] = ranks_json(outcome.run);
  return text_of(summary) + "\n";
}

}  // namespace viaduct::bridge
