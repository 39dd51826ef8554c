// What `viaduct check` says of a bridge or a line.
#include "bridge/parallel/description.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "bridge/checks/plausibility.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/input/scenario_table.hpp"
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
  const auto& given = input.given_samples;
  const StudyTime time =
      time_study(study, input.mean_bridge, given ? given->values : std::span<const double>());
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

/// From a few of the bridges, in proportion to their steps. Those are known of the rows in `steps`.
std::string work_of(const LineCase& input, std::vector<std::pair<double, std::size_t>> steps) {
  constexpr std::size_t max_timed = 3;
  const std::size_t count = std::min(max_timed, steps.size());
  std::ranges::sort(steps);
  double seconds = 0;
  double timed_steps = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [own_steps, row] = steps[(2 * i + 1) * steps.size() / (2 * count)];
    const Study& study = input.bridges[row].study;
    if (study.solver) return fmt::format("one call of {} for each crossing", study.solver->routine);
    const Stopwatch watch;
    const BridgeSample mean =
        ModalModelCache(study, nullptr, ChannelChoice::all).analyse(study.mean);
    seconds += watch.seconds();
    const StudyTime time = time_study(study, mean);
    seconds +=
        time.samples + time.trial * static_cast<double>(study.expected_bridges() - study.samples);
    timed_steps += own_steps;
  }
  double usual_steps = 0;
  for (const auto& [own_steps, row] : steps)
    usual_steps += own_steps / static_cast<double>(steps.size());
  return time_text(seconds / timed_steps * usual_steps * static_cast<double>(input.bridges.size()),
                   std::ssize(input.bridges));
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
         updating_lines(input) + labelled("work", work_of(input)) + remark_lines(remarks);
}

std::string description(LineCase& input) {
  constexpr std::size_t max_solved = 200;
  const std::size_t stride = (input.bridges.size() + max_solved - 1) / max_solved;
  std::vector<std::pair<double, std::size_t>> steps;
  std::int64_t crossings = 0;
  std::string bridges;
  for (std::size_t row = 0; row < input.bridges.size(); ++row) {
    const auto& [name, place, study] = input.bridges[row];
    crossings += study.crossings();
    if (row % stride != 0) {
      bridges += labelled("bridge", fmt::format("{}: {}, up to {:.4g} km/h", quote(name),
                                                given_text(study), study.speeds_kmh.back()));
      continue;
    }
    try {
      const BridgeSample mean = ModalModelCache(study).analyse(study.mean);
      steps.emplace_back(time_steps(study, mean) * static_cast<double>(study.expected_bridges()),
                         row);
      bridges += labelled("bridge", fmt::format("{}: {}, up to {:.4g} km/h", quote(name),
                                                deck_text(study, mean), study.speeds_kmh.back()));
      Scope scope;
      add_scope(study, mean, scope);
      for (const auto& [check, reason] : scope.not_checked)
        bridges += labelled(not_checked_label, fmt::format("{}: {}", check, reason));
      for (const std::string& warning : input_warnings(study, mean))
        input.warnings.push_back(fmt::format("{}: {}", place, warning));
    } catch (const InputError& error) {
      throw in_row(error, place);
    }
  }
  return fmt::format("{} of {}\n{}", counted(crossings, "crossing"),
                     counted(std::ssize(input.bridges), "bridge"), bridges) +
         labelled("work", work_of(input, steps) +
                              "; more for bridges that must be slowed to under 160 km/h");
}

}  // namespace viaduct::bridge
