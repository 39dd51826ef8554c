// Fatigue, the fleet and the line category in words and in the summary.
#include "bridge/output/fatigue_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

/// The train with the largest part of a detail's damage, and that part.
std::pair<std::string, double> main_cause(const Study& study, const DetailFatigue& detail) {
  const Fatigue& fatigue = study.fatigue;
  std::map<std::string, double> sums;
  for (auto passage = detail.passages.begin(); const Service& service : fatigue.traffic)
    sums[service.train.name] += damage_per_year(study, service, *passage++) *
                                service.years_within(fatigue.first_year(), fatigue.end_year());
  const auto& [train, sum] =
      *std::ranges::max_element(sums, {}, [](const auto& entry) { return entry.second; });
  return {train, sum / detail.life.total};
}

Json finite_or_null(double value) {
  return std::isfinite(value) ? Json(as_written(value)) : Json();
}

}  // namespace

std::string life_text(double remaining_years) {
  constexpr double longest = 1000;
  if (remaining_years > longest) return "over 1,000 years left";
  const auto years = static_cast<std::int64_t>(std::abs(remaining_years));
  if (years == 0) return remaining_years < 0 ? "ended within the last year" : "under a year left";
  return fmt::format(fmt::runtime(remaining_years < 0 ? "ended {} ago" : "{} left"),
                     counted(years, "year"));
}

std::string fatigue_text(const Study& study, const FatigueResults& results) {
  const DetailFatigue& worst = results.shortest_lived();
  const Life& life = worst.design_life();
  if (life.total == 0)
    return "no stress range is above the cut-off of its curve, so there is no damage";
  std::string text =
      fmt::format("{} has a damage of {:.3g} after {}; life: {}{}",
                  quote(study.fatigue.details[&worst - results.details.data()].name), life.total,
                  counted(study.fatigue.years, "more year"), life_text(life.remaining_years),
                  worst.of_samples.empty()     ? ""
                  : worst.worst_sample_decides ? ", in the worst sample"
                                               : ", with 95 % probability");
  if (const auto [train, share] = main_cause(study, worst); share > 0 && share < 0.995)
    text += fmt::format("; {} does {:.0f} % of it", train, 100 * share);
  return text;
}

std::string_view quantity_name(const FleetRatio& ratio) {
  if (ratio.quantity == definition_of(Effect::moment).column)
    return ratio.value < 0 ? "hogging moment" : "sagging moment";
  return std::string_view(ratio.quantity).substr(0, ratio.quantity.find('_'));
}

std::vector<std::string> fleet_texts(std::span<const FleetRatio> ratios) {
  std::map<std::string_view, std::vector<std::string>> of_trains;
  for (const FleetRatio& own : ratios) {
    std::vector<std::string>& worse = of_trains[own.train];
    if (!own.is_worse()) continue;
    worse.push_back(fmt::format(
        "{} ({})", quantity_name(own),
        own.present != 0 ? figure(own.ratio()) + " times" : "of which the fleet does none"));
  }
  std::vector<std::string> texts;
  texts.reserve(of_trains.size());
  for (const auto& [train, worse] : of_trains) {
    const bool has_fatigue = std::ranges::any_of(
        ratios, [](const FleetRatio& own) { return own.quantity.starts_with("fatigue"); });
    texts.push_back((worse.empty() ? fmt::format("{} does no more than the present fleet", train)
                                   : fmt::format("{} is worse than the present fleet in {}", train,
                                                 fmt::join(worse, ", "))) +
                    (has_fatigue ? "" : "; fatigue was not compared"));
  }
  return texts;
}

std::string fatigue_lines(const BridgeOutcome& outcome) {
  std::string text;
  if (const ScenarioOutcome* worst = outcome.most_fatigued())
    text += labelled("fatigue", fatigue_text(worst->study(), worst->fatigue) +
                                    outcome.in_scenario(worst - outcome.scenarios.data()));
  for (const std::string& words : fleet_texts(outcome.fleet)) text += labelled("new train", words);
  if (outcome.categories)
    text += labelled("line category", highest_categories_text(*outcome.categories));
  return text;
}

Json fatigue_json(const BridgeOutcome& outcome) {
  Json keys = Json::object();
  for (const WorstDetail& own : outcome.worst_details()) {
    const DetailFatigue& found = *own.found;
    keys["fatigue"].push_back(
        {{"detail", own.detail->name},
         {"damage", as_written(found.design_life().total)},
         {"remaining_life_years", finite_or_null(found.design_life().remaining_years)},
         {"lambda_utilisation",
          found.lambda ? Json(as_written(found.lambda->utilisation())) : Json()},
         {"scenario", own.scenario}});
  }
  for (const FleetRatio& own : outcome.fleet)
    keys["fleet"].push_back({{"train", own.train},
                             {"quantity", own.quantity},
                             {"ratio", finite_or_null(own.ratio())},
                             {"worse", own.is_worse()}});
  if (outcome.categories) keys["line_category"] = highest_categories_text(*outcome.categories);
  return keys;
}

}  // namespace viaduct::bridge
