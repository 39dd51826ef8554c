// The figures that report.js draws, cut down to what a page can show.
#include "bridge/output/chart_data.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/reliability_json.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/spectrum.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_intervals = 1500;

ChartJson trains_json(const Study& study, const StudyOutcome& outcome) {
  ChartJson trains;
  // A speed with no result leaves a gap.
  const auto most = [](const Histogram& counts) {
    return counts.empty() ? ChartJson() : ChartJson(counts.maximum());
  };
  for (auto cell = outcome.envelope.begin(); const Train& train : study.trains) {
    ChartJson json{{"name", train.name}, {"crests", ChartJson::array()}};
    for (std::size_t i = 0; i < study.speeds_kmh.size(); ++i, ++cell) {
      json["acceleration"].push_back(most((*cell)[Quantity::acceleration]));
      json["displacement"].push_back(most((*cell)[Quantity::displacement]));
      if (train.rides() || !study.is_linear()) {
        json["plain"]["acceleration"].push_back(most((*cell)[Quantity::plain_acceleration]));
        json["plain"]["displacement"].push_back(most((*cell)[Quantity::plain_displacement]));
      }
      if (train.rides()) {
        json["comfort"].push_back(most((*cell)[Quantity::vehicle_acceleration]));
        json["unloading"].push_back(most((*cell)[Quantity::wheel_unloading]));
      }
      if (study.samples == 1) continue;
      json["low"].push_back((*cell)[Quantity::acceleration].quantile(0.05));
      json["median"].push_back((*cell)[Quantity::acceleration].quantile(0.5));
      json["high"].push_back((*cell)[Quantity::acceleration].quantile(0.95));
    }
    trains.push_back(json);
  }
  for (const auto& [place, resonance_peak] : outcome.results.resonances) {
    // The samples' resonance peaks would hide the curves, so a train shows only its highest.
    ChartJson& resonance_peaks = trains[place.first]["crests"];
    if (study.samples > 1 && !resonance_peaks.empty()) {
      if (resonance_peaks[0]["y"] >= resonance_peak.acceleration) continue;
      resonance_peaks.clear();
    }
    resonance_peaks.push_back(
        {{"x", resonance_peak.crossing.speed_kmh}, {"y", resonance_peak.acceleration}});
  }
  return trains;
}

/// A curve for each line along the deck.
ChartJson profiles_json(const BridgeCase& input, const Profiles& profiles, bool with_forces) {
  const double lm71 =
      input.study.limits.lm71_factor * code_factors(input.study, input.mean_bridge).lm71;
  ChartJson all = ChartJson::object();
  for (const Effect effect :
       {Effect::acceleration, Effect::displacement, Effect::moment, Effect::shear}) {
    if (!profiles.contains(effect) || (is_force(effect) && !with_forces)) continue;
    const OutputChannels& channels = *input.mean_bridge.model->channels_of(effect);
    ChartJson& lines = all[std::string(definition_of(effect).name)];
    for (std::size_t i = 0; const auto [low, high] : profiles.at(effect)) {
      if (i == 0 || channels.locations[i].offset != channels.locations[i - 1].offset)
        lines.push_back(ChartJson::array());
      ChartJson& point = lines.back().emplace_back(ChartJson{channels.locations[i].x, low, high});
      if (is_force(effect)) {
        const Range own = channels.lm71.ranges[i].on_one_track;
        point.insert(point.end(), {lm71 * own.low, lm71 * own.high});
      }
      ++i;
    }
  }
  return all;
}

ChartJson design_json(std::span<const DesignValue> values) {
  ChartJson all = ChartJson::object();
  for (const DesignValue& value : values) {
    if (value.effect == Effect::reaction) continue;
    ChartJson& effect = all[std::string(definition_of(value.effect).name)];
    effect["x"].push_back(value.x);
    Range at_rest = value.with_sw0;
    at_rest.widen(value.sw2);
    for (const auto& [name, load] : {std::pair{"permanent", Range()},
                                     {"+ static load models", at_rest},
                                     {"+ trains", value.trains}}) {
      effect["loads"][name][0].push_back(value.permanent.low + load.low);
      effect["loads"][name][1].push_back(value.permanent.high + load.high);
    }
  }
  return all;
}

/// The largest acceleration at each speed.
ChartJson scenario_json(const ScenarioOutcome& scenario) {
  const Study& study = scenario.study();
  std::vector<float> peaks(study.speeds_kmh.size());
  for (std::size_t cell = 0; cell < scenario.envelope.size(); ++cell) {
    float& peak = peaks[cell % peaks.size()];
    peak = std::max(peak, scenario.envelope[cell][Quantity::acceleration].maximum());
  }
  return {{"name", scenario.name()}, {"x", study.speeds_kmh}, {"y", peaks}};
}

/// The limit lies on an edge, so that no bar is on both sides of it.
ChartJson histogram_json(const Histogram& counts, const Study& study) {
  const double limit = study.limits.acceleration;
  const double bars = std::clamp(2 * std::sqrt(static_cast<double>(study.samples)), 8.0, 50.0);
  const double width = std::max<double>((counts.maximum() - counts.minimum()) / bars,
                                        0.005 * counts.maximum() + 1e-9);
  const double first = limit + width * std::floor((counts.minimum() - limit) / width);
  ChartJson histogram{{"first", first}, {"width", width}};
  for (int i = 0; first + i * width <= counts.maximum(); ++i) {
    const auto below = [&](int edge) {
      return counts.count_below(static_cast<float>(first + edge * width));
    };
    histogram["shares"].push_back((below(i + 1) - below(i)) / static_cast<double>(study.samples));
  }
  return histogram;
}

/// Each attachment's stroke and force, through the part of the crossing around its largest stroke.
ChartJson loops_json(const History& history) {
  constexpr std::size_t max_loops = 9;
  constexpr std::ptrdiff_t steps_each_side = 1500;
  constexpr std::string_view suffix = "_stroke_m";
  ChartJson loops = ChartJson::array();
  for (auto series = history.series.begin();
       series != history.series.end() && loops.size() < max_loops; ++series) {
    const auto& [column, strokes] = *series;
    if (!column.ends_with(suffix)) continue;
    const auto resonance_peak =
        std::ranges::max_element(strokes, {}, [](float x) { return std::abs(x); }) -
        strokes.begin();
    ChartJson loop{{"name", column.substr(0, column.size() - suffix.size())}};
    for (auto i = std::max<std::ptrdiff_t>(0, resonance_peak - steps_each_side);
         i < std::min(std::ssize(strokes), resonance_peak + steps_each_side); i += 2) {
      loop["x"].push_back(strokes[i]);
      loop["y"].push_back(std::next(series)->values[i]);
    }
    loops.push_back(loop);
  }
  return loops;
}

void add_history(const StudyOutcome& outcome, ChartJson& data) {
  const History& history = outcome.history;
  const std::vector<float>& acceleration = history.of(Effect::acceleration).values;
  const Spectrum spectrum =
      amplitude_spectrum(acceleration, history.time_step, 1.15 * outcome.history_hz.back());
  data.update(
      {{"displacement", thinned(history.of(Effect::displacement).values, history.time_step)},
       {"acceleration", thinned(acceleration, history.time_step)},
       {"spectrum", thinned(spectrum.amplitudes, spectrum.step_hz)},
       {"frequencies", outcome.history_hz},
       {"loops", loops_json(history)}});
}

}  // namespace

ChartJson thinned(std::span<const float> values, double step) {
  const std::size_t size = (values.size() + max_intervals - 1) / max_intervals;
  std::vector<float> x;
  std::vector<float> y;
  for (std::size_t first = 0; first < values.size(); first += size) {
    const auto [low, high] =
        std::ranges::minmax_element(values.subspan(first, std::min(size, values.size() - first)));
    for (const float* point : std::set{&*low, &*high}) {
      x.push_back(static_cast<float>(static_cast<double>(point - values.data()) * step));
      y.push_back(*point);
    }
  }
  return {{"x", x}, {"y", y}};
}

std::string chart_text(const ChartJson& json) {
  return json.dump(-1, ' ', false, ChartJson::error_handler_t::replace);
}

ChartJson peaks_json(const BridgeOutcome& all) {
  const ScenarioOutcome& outcome = all.most_shaken();
  const Study& study = outcome.study();
  const auto with_defects = outcome.appraisal.checks.find(Rule::track_defects);
  const double defects =
      is_waived(study, Rule::track_defects)
          ? 1
          : defect_factor(study, outcome.input->mean_bridge, with_defects->crossing.train);
  return {{"limit", study.limits.acceleration},
          {"defects", defects},
          {"speeds", study.speeds_kmh},
          {"trains", trains_json(study, outcome)}};
}

std::string chart_data(const BridgeOutcome& all) {
  const BridgeCase& given = *all.as_given().input;
  const ScenarioOutcome& outcome = all.most_shaken();
  const BridgeCase& input = *outcome.input;
  const Study& study = input.study;
  ChartJson data{
      {"comfort", study.limits.comfort},
      {"unloading", study.limits.wheel_unloading},
      {"compared", comparison_names(study)},
      {"deck", drawing_json(given.study, given.mean_bridge)},
      {"design", design_json(all.design_values)},
      {"footer",
       title_of(given) +
           (given.project.revision.empty() ? "" : ", revision " + given.project.revision)},
      {"profiles", profiles_json(input, outcome.results.profiles, all.design_values.empty())}};
  data.update(peaks_json(all));
  if (const ScenarioOutcome& governing = all.governing(); governing.study().is_random())
    data["reliability"] = ChartJson(reliability_charts(governing.study(), governing.reliability));
  for (const ScenarioOutcome& scenario : all.scenarios) {
    if (all.has_scenarios()) data["scenarios"].push_back(scenario_json(scenario));
  }
  if (!outcome.history.signals.empty()) add_history(outcome, data);
  if (const ScenarioOutcome* worst = all.most_fatigued();
      worst != nullptr && worst->fatigue.shortest_lived().design_life().total > 0)
    data["fatigue"] = fatigue_charts(all);
  if (study.samples > 1 && !outcome.results.worst_accelerations.empty())
    data["histogram"] = histogram_json(outcome.results.worst_accelerations, study);
  return chart_text(data);
}

}  // namespace viaduct::bridge
