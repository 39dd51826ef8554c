// The report of one bridge.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bridge/checks/definitions.hpp"
#include "bridge/output/bridge_inputs.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "texts/bridge_script.hpp"

namespace viaduct::bridge {
namespace {

std::string occasion_text(const Study& study, const Crossing& crossing,
                          const std::optional<Location>& location) {
  const std::string when = crossing_text(study, crossing);
  return location && location->is_known()
             ? when + (when.empty() ? "" : ", ") + location_text(study, *location)
             : when;
}

void add_verdict(const Study& study, const BridgeOutcome& outcome, Page& page) {
  const Appraisal& appraisal = outcome.appraisal;
  constexpr std::array headings{"The bridge passes", "The bridge fails", "The check is incomplete"};
  const Check& governing = appraisal.governing;
  const std::string reason = reason_text(study, appraisal);
  const std::string worst = utilisation_text(governing);
  page.open(fmt::format("section.verdict {}", name_of(appraisal.verdict, verdict_names)));
  page.add("h2", headings.at(static_cast<std::size_t>(appraisal.verdict)));
  if (reason != worst) page.add("p", capitalised(reason) + ".");
  page.add("p", fmt::format("{}: {}. Checks met: {}.", capitalised(worst),
                            occasion_text(study, governing.crossing, governing.location),
                            passing_text(study, appraisal)));
  add_remarks(remarks_on(study, appraisal), page);
  page.close().open("div.tiles");
  const auto add_tile = [&](std::string_view label, const std::string& value,
                            const std::string& note) {
    page.open("div").add("span", label).add("strong", value).add("span", note).close();
  };
  add_tile("Peak acceleration", figure(appraisal.extremes.at(Effect::acceleration).value) + " m/s²",
           fmt::format("the limit is {:g} m/s²", study.limits.acceleration));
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
           study.variables.empty() ? "" : "of the mean bridge");
  if (!appraisal.deciding_probability) {
    add_tile("Peak displacement",
             figure(1000 * appraisal.extremes.at(Effect::displacement).value) + " mm", "");
  } else {
    const auto [probability, low, high, index] = exceedance_of(study, outcome.reliability);
    add_tile(
        "Probability of failure",
        probability > 0 ? fmt::format("{:.2g}", probability) : fmt::format("under {:.2g}", high),
        fmt::format("{:.2g} to {:.2g}, 95 % sure", low, high));
  }
  page.close();
  add_warnings(appraisal.warnings, page);
}

void add_deck(const BridgeCase& input, Page& page) {
  const BridgeSample& mean = input.mean_bridge;
  const ModalModel& model = *mean.model;
  std::vector<std::string> frequencies;
  frequencies.reserve(model.modes());
  for (std::size_t m = 0; m < model.modes(); ++m)
    frequencies.push_back(figure(mean.frequency(m) / two_pi));
  page.add("h2", "The deck and its modes");
  add_figure(
      "deck",
      fmt::format("The {}, {:g} m long. Distances are in metres.",
                  input.study.variables.empty() ? "deck" : "mean deck", mean.structure->length()),
      page);
  add_figure("modes",
             fmt::format("{} kept, at {} Hz, with {}{:.3g} % damping.",
                         counted(std::ssize(frequencies), "mode"), fmt::join(frequencies, ", "),
                         std::ranges::max(model.extra_damping) > 0 ? "at least " : "",
                         100 * mean.damping_ratio),
             page);
}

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

void add_charts(const Study& study, const BridgeOutcome& outcome, Page& page) {
  const bool sampled = study.samples > 1;
  const std::string_view dots =
      study.analysis.refine_speeds ? " Dots mark the crests found between the speeds." : "";
  page.add("h2", "Peaks against speed");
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
                "each train.",
      page);
}

Cells check_row(const Study& study, const Check& check) {
  const CheckDefinition& rule = definition_of(check.rule);
  const auto amount = [&](double value) {
    if (rule.unit == "N") return number(figure(value / 1000) + " kN");
    if (rule.unit == "m") return number(figure(1000 * value) + " mm");
    return number(fmt::format("{} {}", figure(value), rule.unit == "m/s2" ? "m/s²" : rule.unit));
  };
  const Cell result = is_waived(study, check.rule)             ? Cell("waived", "beyond")
                      : check.open && check.utilisation() <= 1 ? Cell("not shown", "failed")
                      : check.passed() ? Cell(rule.required ? "met" : "within", "met")
                      : rule.required  ? Cell("fails", "failed")
                                       : Cell("beyond", "beyond");
  return {capitalised(definition_of(check.rule).title),
          amount(check.value),
          amount(check.limit),
          number(fmt::format("{:.2f}", rounded_utilisation(check))),
          result,
          {std::string(rule.clause), "clause"},
          {occasion_text(study, check.crossing, check.location), "where"}};
}

void add_checks(const BridgeCase& input, const Appraisal& appraisal, Page& page) {
  const auto add_table = [&](bool required) {
    std::vector<Cells> rows;
    for (const Check& check : appraisal.checks.all()) {
      if (definition_of(check.rule).required == required)
        rows.push_back(check_row(input.study, check));
    }
    page.table("table.checks",
               {required ? "Required" : "For information", number("Value"), number("Limit"),
                number("Utilisation"), "Result", "Clause", "Where"},
               rows);
  };
  page.add("h2", "Checks");
  add_table(true);
  add_table(false);
  const CodeFactors code = code_factors(input.study, input.mean_bridge);
  page.add("p.note", fmt::format("With a determinant length of {} m, LM71's factor Φ is {:.3f} and "
                                 "the factor for track defects "
                                 "is {:.3f}. Where the trains' ratio to LM71 is beyond Φ, design "
                                 "for the trains' effects. Outside "
                                 "the frequency band, a static analysis with Φ does not suffice. "
                                 "The ratio of dynamic to static "
                                 "deflection is set against 1 + φ′.",
                                 figure(code.determinant_length), code.lm71, code.track_defects));
}

void add_effects(const Study& study, const Appraisal& appraisal, Page& page) {
  struct Shown {
    const char* title;
    double factor;
    const char* unit;
  };
  constexpr std::array<Shown, 8> shown{{{"Displacement", 1e3, "mm"},
                                        {"Acceleration", 1, "m/s²"},
                                        {"Deflection over span", 1e3, "‰"},
                                        {"Bending moment", 1e-3, "kN·m"},
                                        {"Shear", 1e-3, "kN"},
                                        {"Reaction", 1e-3, "kN"},
                                        {"End rotation", 1e3, "mrad"},
                                        {"Twist over 3 m", 1e3, "mm"}}};
  std::vector<Cells> rows;
  for (const auto& [effect, most] : appraisal.extremes) {
    const auto [title, factor, unit] = shown.at(static_cast<std::size_t>(effect));
    rows.push_back({title, number(figure(factor * most.value)), unit,
                    crossing_text(study, most.crossing), location_text(study, most.location)});
  }
  page.add("h3", "The largest effects of the trains, with no permanent load");
  page.table("table.effects", {"Effect", number("Largest"), "", "Under", "At"}, rows);
}

void add_trains(const std::vector<Train>& trains, Page& page) {
  std::vector<Cells> rows;
  for (const Train& train : trains) {
    const std::vector<Train> known = built_in_trains(train.name);
    std::vector<std::string> axles;
    axles.reserve(train.loads.size());
    for (std::size_t i = 0; i < train.loads.size(); ++i) {
      axles.push_back(fmt::format("{:.8g}: {:.8g}", train.positions[i], train.loads[i] / 1000));
    }
    const bool built_in =
        !known.empty() && known[0].positions == train.positions && known[0].loads == train.loads;
    rows.push_back(
        {{train.name, "name"},
         number(grouped(std::ssize(train.loads))),
         number(fmt::format("{:.1f} m", train.length())),
         number(figure(std::reduce(train.loads.begin(), train.loads.end()) / 1000) + " kN"),
         {built_in ? "built in" : fmt::to_string(fmt::join(axles, "; ")), "where"}});
  }
  page.add("h3", "Trains");
  page.table("table",
             {"Name", number("Axles"), number("Length"), number("Weight"), "Each axle, as m: kN"},
             rows);
}

}  // namespace

std::string report_html(const BridgeCase& input, const BridgeOutcome& outcome) {
  const Study& study = input.study;
  Page page;
  add_heading(input, outcome.run, "Dynamic analysis of " + work_text(study, outcome.reliability),
              page);
  add_verdict(study, outcome, page);
  if (study.is_random()) add_reliability(input, outcome.reliability, page);
  add_deck(input, page);
  add_charts(study, outcome, page);
  add_checks(input, outcome.appraisal, page);
  add_effects(study, outcome.appraisal, page);
  if (!outcome.results.profiles.empty()) {
    add_figure(
        "profiles",
        fmt::format("The range of each effect along the {}deck, over all trains and speeds.{}",
                    study.variables.empty() ? "" : "mean ",
                    input.imported
                        ? ""
                        : " Dashes are Φ × LM71 on one track. A sagging moment is positive."),
        page);
  }
  page.add("h2", "Inputs and assumptions");
  add_assumptions(assumptions_of(study), page);
  std::vector<Cells> inputs;
  for (const auto& [key, value] : resolved_inputs(input)) inputs.push_back({{key, "key"}, value});
  page.add("h3", "Every input, with its defaults filled in").table("table.inputs", {}, inputs);
  add_trains(input.trains, page);
  add_source(input, page);
  return page.finish(input.name, chart_data(input, outcome), bridge_script);
}

}  // namespace viaduct::bridge
