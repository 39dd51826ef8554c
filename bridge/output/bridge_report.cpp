// The report of one bridge.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bridge/model/train_catalogue.hpp"
#include "bridge/output/calibration.hpp"
#include "bridge/output/chart_data.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/inputs_in_words.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scene_data.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "texts/bridge_script.hpp"
#include "texts/records_script.hpp"
#include "texts/scene_script.hpp"

namespace viaduct::bridge {
namespace {

void add_history(const Study& study, const History& history, Page& page) {
  page.add("h2", "The governing crossing");
  add_figure("history",
             fmt::format("{}. Acceleration at {}, and displacement at {}, both positive downwards.",
                         crossing_text(study, history.crossing),
                         location_text(study, history.of(Effect::acceleration).location),
                         location_text(study, history.of(Effect::displacement).location)),
             page);
  add_figure("spectrum",
             "The amplitude spectrum of that acceleration. Dashes mark that bridge's frequencies.",
             page);

  if (study.attachments.empty()) return;
  add_figure("loops", "Each bearing's and damper's force against its stroke, in that crossing.",
             page);
}

void add_charts(const BridgeOutcome& all, Page& page) {
  const ScenarioOutcome& outcome = all.most_shaken();
  const Study& study = outcome.study();
  const bool sampled = study.samples > 1;
  const std::string_view dots =
      study.analysis.refine_speeds ? " Dots mark the crests found between the speeds." : "";
  page.add("h2", "Peaks against speed");
  if (all.has_scenarios()) {
    add_figure(
        "scenarios",
        fmt::format("Peak acceleration under the worst train, in each scenario. The largest is "
                    "that of \"{}\", and the charts that follow are of that scenario.",
                    outcome.name()),
        page);
  }
  if (study.samples_in_envelope() < study.samples) {
    page.add("p.note",
             fmt::format("The curves are of the first {} of {}. The dots, the verdict and all "
                         "other results are of every sample.",
                         grouped(study.samples_in_envelope()), counted(study.samples, "sample")));
  }
  add_figure("acceleration",
             fmt::format("Peak acceleration under each train{}, and the limit. Any lower line is "
                         "the limit divided by the factor for track defects.{}",
                         sampled ? ", of the worst sample at each speed" : "", dots),
             page);
  if (sampled) {
    add_figure(
        "trains",
        fmt::format("Peak acceleration in m/s² against speed in km/h, over {}: the median, a "
                    "band from the 5th to the 95th percentile, and the largest.",
                    counted(study.samples_in_envelope(), "sample")),
        page);
  }
  add_figure("displacement",
             fmt::format("Peak displacement under each train{}.",
                         sampled ? ", of the worst sample at each speed" : ""),
             page);

  if (study.has_plain_peaks()) add_comparison(study, outcome, page);
  if (!outcome.history.signals.empty()) add_history(study, outcome.history, page);

  page.add("h2", "The worst peak");
  add_figure(
      "distribution",
      sampled ? fmt::format("The largest acceleration of each of {}, under any train at any speed.",
                            counted(study.samples, "sample"))
              : "There is one bridge, and so no spread. This is its largest acceleration under "
                "each train. The line is the limit, divided by any factor for track defects.",
      page);
}

void add_trains(const std::vector<Train>& trains, Page& page) {
  constexpr int max_compared = 30;
  int compared = 0;
  std::vector<Cells> rows;
  for (const Train& train : trains) {
    std::vector<std::string> axles;
    for (std::size_t i = 0; train.source.empty() && i < train.loads.size(); ++i)
      axles.push_back(fmt::format("{:.8g}: {:.8g}", train.positions[i], train.loads[i] / 1000));
    const bool is_compared = !train.name.starts_with("HSLM") && compared++ < max_compared;
    rows.push_back(
        {{train.name, "name"},
         number(grouped(std::ssize(train.loads))),
         number(fmt::format("{:.1f} m", train.length())),
         number(figure(std::reduce(train.loads.begin(), train.loads.end()) / 1000) + " kN"),
         {is_compared ? coverage_text(train) : "", "where"},
         {axles.empty() ? train.source : fmt::to_string(fmt::join(axles, "; ")),
          train.is_from_memory ? "where beyond" : "where"}});
  }
  page.add("h3", "Trains");
  page.table("table.design",
             {"Name", number("Axles"), number("Length"), number("Weight"), "Covered by HSLM-A",
              "Source, or each axle as m: kN"},
             rows);
}

void add_inputs(const BridgeOutcome& outcome, Page& page) {
  const BridgeCase& input = *outcome.as_given().input;
  page.add("h2", "Inputs and assumptions");
  add_assumptions(assumptions_of(input.study), page);
  page.add("h3", "Every input, with its defaults filled in");
  for (const auto& [title, inputs] : inputs_in_words(input)) {
    std::vector<Cells> rows;
    rows.reserve(inputs.size());
    for (const auto& [label, value] : inputs) rows.push_back({label, value});
    page.add("h4", title).table("table.inputs", {}, rows);
  }
  std::vector<Train> trains;
  for (const ScenarioOutcome& scenario : outcome.scenarios) {
    const auto add = [&](const Train& train) {
      if (std::ranges::count(trains, train.name, &Train::name) == 0) trains.push_back(train);
    };
    std::ranges::for_each(scenario.input->trains, add);
    std::ranges::for_each(scenario.study().fatigue.traffic, add, &Service::train);
    std::ranges::for_each(scenario.study().fleet, add, &FleetTrain::train);
  }
  add_trains(trains, page);
  if (input.annex) page.add("h3", "The national annex").add("pre", input.annex->text);
  add_source(input, page);
}

}  // namespace

std::string report_html(const BridgeOutcome& outcome, const std::optional<Scene>& scene) {
  const BridgeCase& input = *outcome.as_given().input;
  const ScenarioOutcome& governing = outcome.governing();
  Page page;
  add_front_page(outcome, page);
  if (governing.study().is_random()) {
    page.add("h2", "Reliability");
    if (outcome.has_scenarios()) page.add("p", capitalised(alone_text(governing)) + ".");
    add_reliability(*governing.input, governing.reliability, page);
  }
  const Json records = add_calibration(outcome, page);
  scene ? add_model(outcome, *scene, page) : add_deck(input, page);
  add_checks(outcome, page);
  add_load_effects(outcome, page);
  add_fatigue(outcome, page);
  add_fleet(outcome, page);
  add_modes(outcome, page);
  add_charts(outcome, page);
  add_inputs(outcome, page);
  std::string data = chart_data(outcome);
  if (scene) data.insert(1, fmt::format(R"("scene":{},)", scene_json(*scene)));
  if (!records.is_null()) data.insert(1, fmt::format(R"("records":{},)", text_of(records, -1)));
  return page.finish(title_of(input), std::move(data),
                     fmt::format("{}{}{}", scene ? scene_script : "", bridge_script,
                                 records.is_null() ? "" : records_script));
}

}  // namespace viaduct::bridge
