// What the page draws of a study.
#include "workbench/views.hpp"

#include <numeric>

#include "bridge/local/local_study.hpp"
#include "bridge/local/one_crossing.hpp"
#include "bridge/output/chart_data.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/solvers/replay.hpp"
#include "bridge/solvers/response_recovery.hpp"
#include "workbench/form.hpp"

namespace viaduct::workbench {
namespace {

using namespace bridge;

/// Through text, which keeps each float to its few digits.
Json from_chart(const ChartJson& json) { return Json::parse(chart_text(json)); }

Json required_checks(const BridgeOutcome& outcome) {
  Json all = Json::array();
  for (const Check& check : outcome.appraisal.checks.all()) {
    const Study& study = outcome.scenarios[check.scenario].study();
    if (!is_required(study, check.rule) && !is_waived(study, check.rule)) continue;
    all.push_back({{"title", capitalised(definition_of(check.rule).title)},
                   {"formula", formula_text(check)},
                   {"utilisation", rounded_utilisation(check)},
                   {"result", result_text(study, check)}});
  }
  return all;
}

/// A dot on a random bridge's curve is the peak of one sample. Any other place is the mean
/// bridge's.
std::int64_t sample_behind(const ScenarioOutcome& scenario, const std::string& train,
                           double speed_kmh) {
  if (!scenario.study().is_random()) return mean_sample;
  for (const auto& [place, peak] : scenario.results.resonances) {
    if (scenario.study().trains[peak.crossing.train].name == train &&
        std::abs(peak.crossing.speed_kmh - speed_kmh) < 1e-3)
      return peak.crossing.sample;
  }
  return mean_sample;
}

/// The modes' part of the deflection, in mm, at even places along the track.
void add_frames(const BridgeSample& bridge, const ModalHistory& motion, ChartJson& view) {
  constexpr std::size_t max_frames = 1200;
  const int intervals = std::clamp(24 * static_cast<int>(bridge.structure->spans()), 48, 240);
  const Curves& shapes = bridge.model->tracks[motion.route.track].shapes;
  const std::size_t modes = bridge.model->modes();
  const std::size_t steps = motion.displacements.size() / modes;
  const std::size_t stride = (steps + max_frames - 1) / max_frames;
  for (int i = 0; i <= intervals; ++i) {
    const double x = bridge.structure->length() * i / intervals;
    const std::vector<double> shape = shapes.values(std::clamp(x, shapes.start(), shapes.end()));
    view["x"].push_back(x);
    for (std::size_t step = 0; step < steps; step += stride) {
      const double metres =
          std::inner_product(shape.begin(), shape.end(), &motion.displacements[step * modes], 0.0);
      view["frames"][step / stride].push_back(std::round(1e6 * metres) / 1e3);
    }
  }
  view["frameSeconds"] = motion.time_step * static_cast<double>(stride);
}

}  // namespace

Json deck_view(const BridgeCase& input) {
  return {{"drawing", from_chart(drawing_json(input.study, input.mean_bridge))},
          {"words", deck_text(input.study, input.mean_bridge)},
          {"values", effective_values(input)},
          {"sampled", sampled_keys(input)}};
}

Json verdict_view(const Appraisal& appraisal) {
  const auto speed = appraisal.passing_kmh;
  return {{"verdict", name_of(appraisal.verdict, verdict_names)},
          {"utilisation", rounded_utilisation(appraisal.governing)},
          {"reason", utilisation_text(appraisal.governing)},
          {"acceleration", appraisal.extremes.at(Effect::acceleration).value},
          {"frequency", appraisal.first_frequency_hz},
          {"speed", speed ? Json(line_speed_for(*speed)) : Json()},
          {"speedIsUnknown", !speed && appraisal.samples_passing_kmh},
          {"probability", or_null(appraisal.deciding_probability)}};
}

Json result_view(const BridgeOutcome& outcome) {
  Json view = verdict_view(outcome.appraisal);
  Json remarks = Json::array();
  for (const std::string& warning : outcome.appraisal.warnings)
    remarks.push_back({"warning", warning});
  for (const auto& [label, text] : remarks_on(outcome)) remarks.push_back({label, text});
  const Study& study = outcome.most_shaken().study();
  view.update({{"kind", "bridge"},
               {"reason", reason_text(outcome)},
               {"passing", passing_text(outcome)},
               {"remarks", remarks},
               {"checks", required_checks(outcome)},
               {"scenario", outcome.has_scenarios() ? outcome.most_shaken().name() : ""},
               {"samples", study.is_random() ? study.samples_in_envelope() : 0},
               {"peaks", from_chart(peaks_json(outcome))}});
  return view;
}

Json text_view(const HeldFiles& files) {
  const Json summary = Json::parse(files.at("summary.json"));
  return {{"kind", summary["kind"]},
          {"verdict", summary.value("verdict", Json())},
          {"text", files.at(verdict_file)}};
}

Json crossing_view(const BridgeOutcome& outcome, const std::string& train, double speed_kmh) {
  const ScenarioOutcome& shaken = outcome.most_shaken();
  const OneCrossing one(*shaken.input, {train, speed_kmh, sample_behind(shaken, train, speed_kmh)});
  one.require_whole();
  const auto& [study, bridge, history] = one;
  const Crossing& crossing = history.crossing;
  ChartJson view{{"title", crossing_text(study, crossing) +
                               outcome.in_scenario(&shaken - outcome.scenarios.data())},
                 {"limit", study.limits.acceleration},
                 {"axles", shaken.input->trains[crossing.train].positions},
                 {"velocity", bridge.speed(speed_kmh)},
                 {"entry", 0}};
  for (const Effect effect : {Effect::acceleration, Effect::displacement}) {
    const Signal& signal = history.of(effect);
    ChartJson& own = view[std::string(definition_of(effect).name)] =
        thinned(signal.values, history.time_step);
    own["at"] = signal.location.x;
  }
  if (is_solved_directly(study, bridge, crossing)) return from_chart(view);
  const ModalHistory motion = ResponseRecovery(study, bridge.model, study.trains[crossing.train])
                                  .modal_history(bridge, crossing);
  view["entry"] = motion.entry;
  view["velocity"] = (motion.route.backwards ? -1 : 1) * bridge.speed(speed_kmh);
  add_frames(bridge, motion, view);
  return from_chart(view);
}

}  // namespace viaduct::workbench
