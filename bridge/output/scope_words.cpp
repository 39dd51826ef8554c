// What stands beside a verdict.
#include "bridge/output/scope_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

/// With the checks that a waiver of theirs covers.
std::vector<std::string_view> waived_names(const Study& study) {
  std::vector<std::string_view> names(study.waived.begin(), study.waived.end());
  for (const CheckDefinition& rule : check_definitions()) {
    if (study.waives(rule.variant_of) && !study.waives(rule.name)) names.push_back(rule.name);
  }
  return names;
}

std::string_view excess_name(const Lm71Excess& excess) {
  const bool is_positive = excess.trains > 0;
  if (excess.effect == Effect::moment) return is_positive ? "sagging moment" : "hogging moment";
  if (excess.effect == Effect::shear) return is_positive ? "positive shear" : "negative shear";
  if (excess.effect == Effect::reaction) return is_positive ? "reaction" : "negative reaction";
  return is_positive ? "downward deflection" : "upward deflection";
}

const Lm71Excess& largest_excess(std::span<const Lm71Excess> places) {
  return *std::ranges::max_element(
      places, {}, [](const Lm71Excess& one) { return std::abs(one.trains - one.lm71); });
}

/// Of one effect in one sign.
std::string excess_text(std::span<const Lm71Excess> places) {
  constexpr std::size_t max_shown = 4;
  std::vector<std::string> where;
  for (const Lm71Excess& place : places) {
    add_new({place.to > place.from ? fmt::format("{:.3g} to {:.3g}", place.from, place.to)
                                   : fmt::format("{:.3g}", place.from)},
            where);  // two tracks may have the same
    if (where.size() > max_shown) break;
  }
  const bool has_more = where.size() > max_shown;
  where.resize(std::min(where.size(), max_shown));
  const Lm71Excess& worst = largest_excess(places);
  const bool of_force = is_force(worst.effect);
  const auto amount = [&](double value) {
    constexpr double rounding = 1e-4;
    const bool is_nothing = std::abs(value) < rounding * std::abs(worst.trains);
    return figure(is_nothing ? 0 : std::abs(value) * (of_force ? 1e-3 : 1e3));
  };
  const char* unit = worst.effect == Effect::moment ? "kN·m" : "kN";
  return fmt::format("{} at x = {} m{}: trains {}, LM71 {} {}", excess_name(worst),
                     fmt::join(where, ", "), has_more ? " and beyond" : "", amount(worst.trains),
                     amount(worst.lm71), of_force ? unit : "‰ of the span");
}

/// Calls `take` for each run of excesses of one effect in one sign.
void for_each_kind(std::span<const Lm71Excess> all, const auto& take) {
  while (!all.empty()) {
    const auto end = std::ranges::find_if(
        all, [&](const Lm71Excess& one) { return excess_name(one) != excess_name(all.front()); });
    take(std::span(all.begin(), end));
    all = {end, all.end()};
  }
}

}  // namespace

Json speeds_json(Verdict verdict, std::optional<double> passing_kmh) {
  return {{"verdict", name_of(verdict, verdict_names)},
          {"passed", verdict == Verdict::passes},
          {"highest_passing_speed_kmh", or_null(passing_kmh)},
          {"permitted_line_speed_kmh", or_null(permitted_line_speed(passing_kmh))}};
}

std::vector<Remark> remarks_on(const Study& study, const Scope& scope) {
  std::vector<Remark> remarks;
  remarks.reserve(scope.not_checked.size());
  for (const auto& [name, reason] : scope.not_checked)
    remarks.push_back({not_checked_label, fmt::format("{}: {}", name, reason)});
  if (!study.waived.empty())
    remarks.push_back({"waived", fmt::to_string(fmt::join(waived_names(study), ", "))});
  for (const std::string& text : scope.narrowed) remarks.push_back({narrowed_label, text});
  for (const std::string& text : scope.assumed) remarks.push_back({"assumed", text});
  remarks.push_back({"never checked", never_checked_text(study)});
  return remarks;
}

std::vector<Remark> remarks_on(const Study& study, const Appraisal& appraisal) {
  std::vector<Remark> remarks = remarks_on(study, appraisal.scope);
  // Those of which LM71 gives next to nothing are small, and come last.
  std::vector<std::span<const Lm71Excess>> kinds;
  for_each_kind(appraisal.beyond_lm71, [&](auto places) { kinds.push_back(places); });
  std::ranges::stable_sort(kinds, std::greater(), [](std::span<const Lm71Excess> places) {
    const Lm71Excess& worst = largest_excess(places);
    return std::abs(worst.lm71) > 0.1 * std::abs(worst.trains);
  });
  for (const auto places : kinds) remarks.push_back({beyond_lm71_label, excess_text(places)});
  return remarks;
}

std::vector<std::string_view> never_checked(const Study& study) {
  return {"strength", study.fatigue.is_asked ? "fatigue at other details" : "fatigue",
          "lateral effects", "stresses in the rails"};
}

std::string never_checked_text(const Study& study) {
  return fmt::to_string(fmt::join(never_checked(study), ", "));
}

Advice advice_on(const BridgeCase& given) {
  Advice advice = advice_on(given.study, given.mean_bridge);
  for (const BridgeCase& scenario : given.scenarios) {
    const Advice own = advice_on(scenario.study, scenario.mean_bridge);
    if (own.needs_analysis && !advice.needs_analysis)
      return {true, fmt::format("{} ({})", own.reason, scenario.scenario)};
  }
  return advice;
}

Remark remark_of(const Advice& advice) {
  return {"advice", fmt::format("the code asks for {} dynamic analysis: {}",
                                advice.needs_analysis ? "a" : "no", advice.reason)};
}

std::vector<Remark> remarks_on(const BridgeOutcome& outcome) {
  std::vector<Remark> remarks = remarks_on(outcome.as_given().study(), outcome.appraisal);
  const Advice advice = advice_on(*outcome.as_given().input);
  remarks.push_back(remark_of(advice));
  if (!advice.needs_analysis && outcome.appraisal.verdict == Verdict::fails)
    remarks.back().text += "; the bridge fails all the same";
  return remarks;
}

std::string remark_lines(const std::vector<Remark>& remarks) {
  std::string text;
  for (const auto& [label, words] : remarks) text += labelled(label, words);
  return text;
}

void add_remarks(const std::vector<Remark>& remarks, Page& page) {
  std::vector<Cells> rows;
  rows.reserve(remarks.size());
  for (std::string_view last; const auto& [label, text] : remarks)
    rows.push_back(
        {{std::exchange(last, label) == label ? "" : capitalised(label), "label"}, text});
  page.table("table.remarks", {}, rows);
}

Json verdict_json(const Study& study, const Appraisal& appraisal) {
  const Scope& scope = appraisal.scope;
  Json json = speeds_json(appraisal.verdict, appraisal.passing_kmh);
  json.update({{"not_checked", Json::array()},
               {"waived", waived_names(study)},
               {"narrowed", scope.narrowed},
               {"assumed", scope.assumed},
               {"never_checked", never_checked(study)},
               {"beyond_lm71", Json::array()}});
  for (const auto& [name, reason] : scope.not_checked)
    json["not_checked"].push_back({{"name", name}, {"reason", reason}});
  for (const auto& [effect, from, to, x, trains, lm71] : appraisal.beyond_lm71) {
    json["beyond_lm71"].push_back({{"effect", definition_of(effect).column},
                                   {"from_m", as_written(from)},
                                   {"to_m", as_written(to)},
                                   {"x_m", as_written(x)},
                                   {"trains", as_written(trains)},
                                   {"lm71", as_written(lm71)}});
  }
  if (appraisal.deciding_probability)
    json["samples_passing_speed_kmh"] = or_null(appraisal.samples_passing_kmh);
  return json;
}

}  // namespace viaduct::bridge
