// What `viaduct check` says of a bridge or a line.
#include "bridge/parallel/description.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "bridge/checks/plausibility.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/line/line_bridge.hpp"
#include "bridge/output/calibration.hpp"
#include "bridge/output/model_facts.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/parallel/task_cutter.hpp"
#include "bridge/solvers/effort.hpp"
#include "bridge/study/timing.hpp"
#include "compute/cores.hpp"

namespace viaduct::bridge {
namespace {

/// "about 3 s on this machine's 2 cores", of work that so many workers can share.
std::string time_text(double core_seconds, std::int64_t max_workers) {
  const std::int64_t cores = std::min<std::int64_t>(available_cores(), max_workers);
  return fmt::format("about {} on {} of this machine",
                     duration(core_seconds / static_cast<double>(cores)), counted(cores, "core"));
}

/// The samples may settle a target alone, or leave it to a number of trials that is not known yet.
std::string work_of(const BridgeCase& input) {
  const Study& study = input.study;
  if (study.solver) {
    const double calls = static_cast<double>(study.crossings_per_sample()) *
                         static_cast<double>(study.expected_bridges());
    return fmt::format(
        "{}, by one call of {} for each",
        time_text(calls * time_user_routine(study, input.mean_bridge), max_tasks(study)),
        study.solver->routine);
  }
  const StudyTime time = time_study(study, input.mean_bridge, input.rows_of_samples());
  const auto trials = static_cast<double>(
      study.reliability_options.settles ? 0 : study.expected_bridges() - study.samples);
  std::string text = fmt::format("{}, by the {} method",
                                 time_text(static_cast<double>(1 + input.scenarios.size()) *
                                               (time.samples + trials * time.trial),
                                           max_tasks(study)),
                                 name_of(study.analysis.method, method_names));
  if (study.reliability_options.settles || study.reliability_options.precision)
    text += fmt::format("; {} more for each 1,000 bridges that the {} then needs",
                        duration(1000 * time.trial / available_cores()),
                        study.reliability_options.settles ? "target" : "precision");
  return text;
}

/// The seconds of one bridge of a line. One with nothing random is simply studied.
double seconds_of(LineBridge bridge) {
  const Stopwatch watch;
  const Variant& given = bridge.variants.front();
  const Study& study = given.study;
  if (study.envelope_samples && !study.is_random()) {
    assess(std::move(bridge));
    return watch.seconds();
  }
  const SharedModel solved = given.mean ? std::make_shared<const ModalModel>(*given.mean) : nullptr;
  const BridgeSample mean = ModalModelCache(study, solved, ChannelChoice::all).analyse(study.mean);
  const double solving = watch.seconds();
  const StudyTime time = time_study(study, mean, given.given);
  return static_cast<double>(bridge.variants.size()) *
         (solving + time.samples +
          time.trial * static_cast<double>(study.expected_bridges() - study.samples));
}

/// From a few of the bridges, in proportion to their steps. Those are known of the rows in `steps`.
std::string work_of(const LineCase& input, std::vector<std::pair<double, std::size_t>> steps) {
  constexpr std::size_t max_timed = 3;
  const std::size_t count = std::min(max_timed, steps.size());
  std::ranges::sort(steps);
  double seconds = 0;
  double timed_steps = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [own_steps, row] = steps[(2 * i + 1) * steps.size() / (2 * count)];
    LineBridge bridge = line_bridge(input, row);
    if (const auto& solver = bridge.variants.front().study.solver)
      return fmt::format("one call of {} for each crossing", solver->routine);
    seconds += seconds_of(std::move(bridge));
    timed_steps += own_steps;
  }
  double usual_steps = 0;
  for (const auto& [own_steps, row] : steps)
    usual_steps += own_steps / static_cast<double>(steps.size());
  return time_text(seconds / timed_steps * usual_steps * static_cast<double>(input.rows.size()),
                   std::ssize(input.rows));
}

/// What is said of one bridge of a line that is solved, and its number of time steps.
std::pair<std::string, double> solved_text(LineBridge bridge,
                                           std::vector<std::string>& warnings) try {
  auto& [name, study, scope, solved, given, varied] = bridge.variants.front();
  const BridgeSample mean =
      ModalModelCache(study, solved ? std::make_shared<const ModalModel>(*solved) : nullptr)
          .analyse(study.mean);
  if (!solved) add_scope(study, mean, scope, given);
  std::string text =
      labelled("bridge", fmt::format("{}: {}, up to {:.4g} km/h", quote(bridge.name),
                                     deck_text(study, mean), study.speeds_kmh.back()));
  for (const auto& [check, reason] : scope.not_checked)
    text += labelled(not_checked_label, fmt::format("{}: {}", check, reason));
  add_new(input_warnings(study, mean), bridge.warnings);
  for (const std::string& warning : bridge.warnings)
    warnings.push_back(fmt::format("{}: {}", bridge.place, warning));
  return {text, time_steps(study, mean) *
                    static_cast<double>(study.expected_bridges() * std::ssize(bridge.variants))};
} catch (const InputError& error) {
  throw in_row(error, bridge.place);
}

/// Of a bridge that is not solved.
std::string given_text(const Study& study) {
  std::vector<std::string> values;
  for (const auto& [parameter, value] : study.mean.all())
    values.push_back(fmt::format("{} {:g}", study.name_of(parameter), value));
  return fmt::to_string(fmt::join(values, ", "));
}

}  // namespace

std::string description(BridgeCase& input) {
  solve_scenarios(input);
  std::string scenarios;
  for (const BridgeCase& own : input.scenarios)
    scenarios += labelled("scenario", fmt::format("{}: {}", quote(own.scenario),
                                                  deck_text(own.study, own.mean_bridge)));
  std::vector<Remark> remarks = remarks_on(input.study, input.scope);
  for (const BridgeCase& own : input.scenarios) {
    for (const Omission& omission : own.scope.not_checked) {
      if (std::ranges::count(input.scope.not_checked, omission.reason, &Omission::reason) == 0)
        remarks.push_back({not_checked_label, fmt::format("{}: {} ({})", omission.name,
                                                          omission.reason, own.scenario)});
    }
  }
  remarks.push_back(remark_of(advice_on(input)));
  const Study& study = input.study;
  const BridgeSample& mean = input.mean_bridge;
  const ModalModel& model = *mean.model;
  std::vector<std::string> random = study.variable_names();
  if (study.way.irregularity) random.emplace_back("the track's profile");
  std::string facts;
  for (const auto& [label, text] : model_facts(input)) facts += labelled(label, text);
  return plan_text(study) + scenarios_text(input) + "\n" + deck_line(study, mean) + scenarios +
         facts +
         (model.unknowns > 0
              ? labelled("model",
                         grouped(static_cast<std::int64_t>(model.unknowns)) + " degrees of freedom")
              : "") +
         labelled("modes",
                  fmt::format("{}, from {:.4g} to {:.4g} Hz, read at {}", model.modes(),
                              mean.frequency(0) / two_pi, mean.highest_frequency() / two_pi,
                              counted(std::ssize(model.points.locations), "point"))) +
         labelled("random", random.empty() ? "nothing" : fmt::to_string(fmt::join(random, ", "))) +
         (study.fatigue.is_asked
              ? labelled("fatigue",
                         fmt::format("{} under {}, for {}",
                                     counted(std::ssize(study.fatigue.details), "detail"),
                                     counted(std::ssize(study.fatigue.traffic), "train"),
                                     counted(study.fatigue.years, "more year")))
              : "") +
         calibration_lines(input) + labelled("work", work_of(input)) + remark_lines(remarks);
}

std::string description(LineCase& input) {
  constexpr std::size_t max_solved = 200;
  constexpr std::size_t max_listed = 20;
  const std::size_t stride = (input.rows.size() + max_solved - 1) / max_solved;
  std::vector<std::pair<double, std::size_t>> steps;
  std::vector<std::string> faults;
  std::int64_t crossings = 0;
  std::string bridges;
  for (std::size_t row = 0; row < input.rows.size(); ++row) {
    try {
      LineBridge bridge = line_bridge(input, row);
      const Study& study = bridge.variants.front().study;
      crossings += study.crossings();
      if (row % stride != 0) {
        bridges += labelled("bridge", fmt::format("{}: {}, up to {:.4g} km/h", quote(bridge.name),
                                                  given_text(study), study.speeds_kmh.back()));
        continue;
      }
      const auto [text, own_steps] = solved_text(std::move(bridge), input.warnings);
      bridges += text;
      steps.emplace_back(own_steps, row);
    } catch (const InputError& error) {
      faults.emplace_back(error.what());
    }
  }
  if (!faults.empty()) {
    throw InputError(
        "{}\n{} of {} cannot be assessed; viaduct run reports each, and assesses the others",
        fmt::join(std::span(faults).first(std::min(faults.size(), max_listed)), "\n"),
        grouped(std::ssize(faults)), counted(std::ssize(input.rows), "row"));
  }
  return fmt::format("{} of {}\n{}", counted(crossings, "crossing"),
                     counted(std::ssize(input.rows), "bridge"), bridges) +
         labelled("work", work_of(input, steps));
}

}  // namespace viaduct::bridge
