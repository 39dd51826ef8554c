// What line.js shows of one bridge.
#include "bridge/line/page_data.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

std::string compact(const Json& json) { return text_of(json, -1); }
Json brief(double value) { return std::round(1000 * value) / 1000; }

/// One letter for each step, from ? for nothing to ~ for the highest, by the root of the value.
std::string letters_of(std::span<const float> peaks, float highest) {
  constexpr float levels = '~' - '?';
  std::string letters;
  for (const float peak : peaks)
    letters +=
        static_cast<char>('?' + (highest > 0 ? std::ceil(levels * std::sqrt(peak / highest)) : 0));
  return letters;
}

std::string spans_text(const Study& study) {
  std::vector<double> spans;
  for (int i = 1; i <= study.layout.spans; ++i) spans.push_back(*study.mean[{Property::span, i}]);
  return fmt::format("{:.4g}", fmt::join(spans, " + "));
}

/// The check that asks for the least acceleration sets the line that is drawn.
double drawn_limit(const Study& study, const Appraisal& appraisal) {
  const auto check = appraisal.checks.find(Rule::track_defects);
  return study.limits.acceleration /
         (check && !is_waived(study, Rule::track_defects) ? std::max(1.0, check->terms[0]) : 1);
}

std::string part_of(const BridgeRecord& record, Json part) {
  part["headline"] = record.headline;
  for (const auto& [label, text] : record.remarks) {
    if (label != "never checked") part["remarks"].push_back({label, text});
  }
  if (!record.warning.empty()) part["remarks"].push_back({"warning", record.warning});
  return compact(part);
}

}  // namespace

void add_page_data(const LineBridge& bridge, const ScenarioResults& results,
                   std::optional<double> best_kmh, BridgeRecord& record) {
  const Appraisal& appraisal = results.appraisal;
  const Study& study = bridge.variants.front().study;
  constexpr double highest_ratio = 999;
  const auto worst_ratio = std::ranges::max_element(results.fleet, {}, &FleetRatio::ratio);
  const bool has_fleet = !results.fleet.empty();
  record.page_cells = compact(
      {name_of(record.verdict, verdict_names), spans_text(study),
       brief(appraisal.first_frequency_hz), brief(record.acceleration),
       rounded_utilisation(appraisal.governing), definition_of(appraisal.governing.rule).name,
       record.line_speed_kmh, line_speed_for(appraisal.passing_kmh.value_or(0)), record.survey,
       best_kmh ? Json(whole_kmh(*best_kmh)) : Json(),
       record.life_years ? Json(std::floor(std::min(*record.life_years, 1001.0))) : Json(),
       results.categories ? highest_categories_text(*results.categories) : "",
       has_fleet ? brief(std::min(worst_ratio->ratio(), highest_ratio)) : Json(),
       has_fleet ? quantity_name(*worst_ratio) : "", !record.not_checked.empty()});

  Json part{{"limit", brief(drawn_limit(study, appraisal))},
            {"trains", Json::array()},
            {"remarks", Json::array()},
            {"exact", study.simulates_curves || !study.envelope_samples},
            {"mean", study.is_random()}};
  for (auto train = record.trains.begin(); const TrainLimit& limit : appraisal.trains) {
    auto [speeds, peaks] = limit.curve;
    // The last step may reach past the highest speed.
    for (float& peak : study.is_random() ? std::span<float>() : peaks)
      peak = std::min(peak, record.acceleration);
    const float highest = peaks.empty() ? 0 : std::ranges::max(peaks);
    part["trains"].push_back({train->name, line_speed_for(train->passing_kmh.value_or(0)),
                              train->check, train->bands, speeds.from_kmh, speeds.to_kmh,
                              brief(highest), letters_of(peaks, highest)});
    ++train;
  }
  if (const auto worst = shortest_lived(results.outcomes))
    part["remarks"].push_back(
        {"fatigue", fatigue_text(bridge.variants[*worst].study, results.outcomes[*worst].fatigue)});
  for (const std::string& text : fleet_texts(results.fleet))
    part["remarks"].push_back({"new train", text});
  record.page_part = part_of(record, std::move(part));
}

void add_page_data(BridgeRecord& record) {
  record.page_cells = compact({"incomplete", "", nullptr, nullptr, nullptr, input_fault_name,
                               nullptr, nullptr, "", nullptr, nullptr, "", nullptr, ""});
  record.page_part = compact(
      {{"headline", record.headline}, {"trains", Json::array()}, {"remarks", Json::array()}});
}

}  // namespace viaduct::bridge
