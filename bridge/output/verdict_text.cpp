// The outcome of a run in a few lines.
#include "bridge/output/verdict_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include "base/names.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/output/calibration.hpp"
#include "bridge/output/fatigue_words.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

std::string limit_text(const Study& study, const Appraisal& appraisal) {
  const std::string limit =
      fmt::format("{:g} m/s²{}", study.limits.acceleration,
                  study.varies(Property::acceleration_limit) ? ", its mean," : "");
  const bool many = study.samples > 1;
  if (appraisal.exceeding == 0)
    return limit + (!many ? " is met"
                    : study.reliability_options.seeks_rare_failures()
                        ? " is met by the first " + counted(study.samples, "bridge")
                        : " is met by every bridge");
  const std::string by =
      fmt::format(" by {} of {}", grouped(appraisal.exceeding), counted(study.samples, "bridge"));
  return fmt::format("{} is exceeded{}{}", limit,
                     appraisal.failed_crossings > 0 ? ", or not shown to be met," : "",
                     many                             ? by
                     : appraisal.failed_crossings > 0 ? " by the bridge"
                                                      : "");
}

/// Where that limit is met only by the moving-load peaks.
std::string with_defects_text(const Appraisal& appraisal) {
  const Check check = *appraisal.checks.find(Rule::track_defects);
  if (appraisal.exceeding > 0 || check.utilisation() <= 1) return {};
  return fmt::format(", but not with track defects, which give {:.2f}", check.value);
}

std::string_view grade_of(double comfort) {
  if (comfort <= very_good_comfort) return "very good";
  if (comfort <= good_comfort) return "good";
  return comfort <= acceptable_comfort ? "acceptable" : "not acceptable";
}

std::string comparison_lines(const Study& study, const StudyOutcome& outcome) {
  const MovingLoadPeaks plain = plain_peaks(outcome.envelope);
  std::string words = fmt::format("{:.2f} m/s² and {:.2f} mm with {}", plain.acceleration,
                                  1000 * plain.displacement, comparison_names(study).first);
  if (study.analysis.refine_speeds) {
    double own = 0;
    for (const EnvelopeCell& cell : outcome.envelope)
      own = std::max<double>(own, cell[Quantity::acceleration].maximum());
    words += fmt::format(", at the given speeds alone, against {:.2f} m/s²", own);
  }
  std::string text = labelled("compared", words);
  if (!outcome.results.first_failures.empty()) return text;  // whose vehicles' peaks are not known
  if (const auto check = outcome.appraisal.checks.find(Rule::comfort)) {
    text += labelled("comfort", fmt::format("{}: {:.2f} m/s² in {}", grade_of(check->value),
                                            check->value, crossing_text(study, check->crossing)));
  }
  if (const auto check = outcome.appraisal.checks.find(Rule::wheel_unloading)) {
    text +=
        labelled("unloading", fmt::format("{:.0f} % of a wheel's load, in {}", 100 * check->value,
                                          crossing_text(study, check->crossing)));
  }
  return text;
}

std::string scenario_lines(const BridgeOutcome& outcome) {
  std::string text;
  for (const ScenarioOutcome& scenario : outcome.scenarios) {
    const Appraisal& own = scenario.appraisal;
    text += labelled(
        "scenario",
        fmt::format("{} {}{}: {:.3g} Hz, {:.2f} m/s²; {}", quote(scenario.name()),
                    own.verdict == Verdict::incomplete ? "is " : "",
                    name_of(own.verdict, verdict_names), own.first_frequency_hz,
                    own.extremes.at(Effect::acceleration).value, reason_of(scenario.study(), own)));
  }
  return text;
}

}  // namespace

std::string deck_text(const Study& study, const BridgeSample& mean) {
  std::string text =
      fmt::format("{:g} m in {}", mean.structure->length(), counted(study.layout.spans, "span"));
  if (study.layout.traits().is_imported) {
    text += ", imported";
  } else {
    const std::vector<Stretch>& stretches = mean.structure->stretches;
    const bool varies = std::ranges::adjacent_find(stretches, std::not_equal_to(),
                                                   &Stretch::section) != stretches.end();
    text += fmt::format(", {}{:.6g} kg/m, EI {:.4g} N·m²", varies ? "at most " : "", mean.mass,
                        mean.stiffness());
  }
  return text + fmt::format(", {:.3g} Hz, {:.3g} % damping", mean.first_frequency() / two_pi,
                            100 * mean.damping_of(mean.model->fundamental));
}

std::string deck_line(const Study& study, const BridgeSample& mean) {
  return labelled(study.variables.empty() ? "bridge" : "mean bridge", deck_text(study, mean));
}

std::string utilisation_text(const Check& check) {
  if (definition_of(check.rule).bound == Bound::uplift && check.limit <= 0)
    return "the permanent load alone lifts a bearing";
  return fmt::format("{} is at {:.0f} % of its limit", definition_of(check.rule).title,
                     100 * rounded_utilisation(check));
}

std::string reason_of(const Study& study, const Appraisal& appraisal) {
  const auto& probability = appraisal.deciding_probability;
  if (!probability ||
      (!appraisal.passed() && (*probability)[1] <= study.reliability_options.target()))
    return utilisation_text(appraisal.governing);
  const auto [estimate, low, high] = *probability;
  const double target = *study.reliability_options.target_index;
  if (appraisal.passed()) {
    return fmt::format("the reliability index is over {:.2f}, and meets its target of {:g}",
                       std::floor(-100 * normal_quantile(std::max(high, 1e-12))) / 100, target);
  }
  return fmt::format("the reliability index is {}under its target of {:g}",
                     estimate < 1 ? fmt::format("{:.2f}, ", -normal_quantile(estimate)) : "far ",
                     target);
}

std::string reason_text(const BridgeOutcome& outcome) {
  const Appraisal& appraisal = outcome.appraisal;
  if (appraisal.verdict != Verdict::incomplete)
    return reason_of(outcome.governing().study(), appraisal) +
           outcome.in_scenario(appraisal.governing.scenario);
  std::vector<std::string_view> names;
  for (const Omission& omission : appraisal.scope.not_checked) {
    if (std::ranges::count(names, omission.name) == 0) names.push_back(omission.name);
  }
  return fmt::format("nothing is shown to fail, but not all was checked ({})",
                     fmt::join(names, ", "));
}

std::string passing_text(const BridgeOutcome& outcome) {
  const std::size_t slowest = outcome.appraisal.slowest_scenario;
  const Study& study = outcome.scenarios[slowest].study();
  const auto runs_as_fast = [&](const ScenarioOutcome& other) {
    return other.study().speeds_kmh.back() == study.speeds_kmh.back();
  };
  return passing_text(
      study, outcome.appraisal,
      std::ranges::all_of(outcome.scenarios, runs_as_fast) ? "" : outcome.in_scenario(slowest));
}

std::string alone_text(const ScenarioOutcome& scenario) {
  return fmt::format("the figures below are those of the scenario {} alone",
                     quote(scenario.name()));
}

std::string scenarios_text(const BridgeCase& given) {
  if (given.scenarios.empty()) return {};
  return fmt::format(
      ", and again for {}",
      counted(
          std::ssize(given.scenarios),
          given.scenarios.front().study.ballast == Ballast::as_given ? "scenario" : "mass case"));
}

std::string passing_text(const Study& study, const Appraisal& appraisal,
                         std::string_view scenario) {
  const auto speed = appraisal.passing_kmh;
  const double lowest = appraisal.searched_from_kmh.value_or(study.speeds_kmh.front());
  if (!speed && appraisal.searched_from_kmh)
    return fmt::format("at no line speed, with the search taken down to {:.4g} km/h", lowest);
  if (!speed && appraisal.deciding_probability && appraisal.samples_passing_kmh) {
    return study.reliability_options.settles || study.reliability_options.seeks_rare_failures()
               ? "at no speed that is shown to meet the target"
               : "at no speed that so few samples can show; remove samples from [sampling] to find "
                 "it";
  }
  if (!speed)
    return fmt::format("not even at {:.4g} km/h, the lowest studied", study.speeds_kmh.front());
  std::string text = fmt::format("from {:.4g} {}", lowest, with_line_speed(*speed));
  if (speed == study.speeds_kmh.back()) text += "; no higher speed was studied";
  if (const auto fatigue = appraisal.checks.find(Rule::fatigue); fatigue && !fatigue->passed())
    text += "; this leaves out fatigue";
  return text + std::string(scenario) +
         (appraisal.scope.not_checked.empty() ? "" : "; this leaves out what was not checked");
}

std::string verdict_text(const BridgeOutcome& outcome) {
  const BridgeCase& input = *outcome.as_given().input;
  const Appraisal& appraisal = outcome.appraisal;
  const ScenarioOutcome& governing = outcome.governing();
  const ScenarioOutcome& shaken = outcome.most_shaken();
  const Study& study = shaken.study();
  const auto peak_text = [&](Effect effect, double factor, std::string_view unit) {
    const Extreme& peak = appraisal.extremes.at(effect);
    const Study& own = outcome.scenarios[peak.scenario].study();
    return fmt::format("{:.2f} {} under {}{}{}", factor * peak.value, unit,
                       crossing_text(own, peak.crossing),
                       peak.location.is_known() ? ", at " + location_text(own, peak.location) : "",
                       outcome.in_scenario(peak.scenario));
  };
  std::string text = fmt::format("{}: {}{} in {}\n", input.name,
                                 work_text(input.study, outcome.as_given().reliability),
                                 scenarios_text(input), duration(outcome.run.seconds));
  text += deck_line(input.study, input.mean_bridge);
  const std::string reason = reason_text(outcome);
  text +=
      labelled("verdict", fmt::format("{}: {}", name_of(appraisal.verdict, verdict_names), reason));
  text += labelled("checks met", passing_text(outcome));
  if (outcome.has_scenarios()) text += scenario_lines(outcome);
  text += remark_lines(remarks_on(outcome));
  if (const std::string worst = utilisation_text(appraisal.governing); !reason.starts_with(worst))
    text += labelled("worst check",
                     worst + (governing.study().samples > 1 ? ", among the samples" : ""));
  if (shaken.appraisal.failed_crossings < study.crossings()) {
    text += labelled("governing", peak_text(Effect::acceleration, 1, "m/s²"));
    text += labelled("displacement", peak_text(Effect::displacement, 1000, "mm"));
  }
  if (const auto comfort = appraisal.checks.find(Rule::comfort_deflection))
    text += labelled("passengers", utilisation_text(*comfort) +
                                       (study.limits.requires_comfort ? "" : ", for information"));
  text += fatigue_lines(outcome);
  if (study.samples_in_envelope() < study.samples)
    text += labelled("envelope",
                     fmt::format("the curves against speed are of {}; all else is of every sample",
                                 counted(study.samples_in_envelope(), "sample")));
  if (study.has_plain_peaks()) text += comparison_lines(study, shaken);
  const auto check = appraisal.checks.find(Rule::acceleration);  // whose limit may be a scenario's
  const ScenarioOutcome& nearest = check ? outcome.scenarios[check->scenario] : shaken;
  text += labelled("limit",
                   limit_text(nearest.study(), nearest.appraisal) + with_defects_text(appraisal));
  if (governing.study().is_random())
    text += (outcome.has_scenarios() ? labelled("reliability", alone_text(governing)) : "") +
            reliability_lines(*governing.input, governing.reliability);
  return text + calibration_lines(outcome) + warning_lines(appraisal.warnings);
}

}  // namespace viaduct::bridge
