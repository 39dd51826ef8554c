// Runs one bridge study on the crew.
#include "master/bridge_driver.hpp"

#include <spdlog/spdlog.h>

#include "master/format_1_state.hpp"
#include "master/placement.hpp"
#include "master/task_loop.hpp"
#include "master/trials.hpp"
#include "protocol/study_messages.hpp"
#include "reports/reliability.hpp"
#include "reports/report.hpp"
#include "reports/summary.hpp"
#include "reports/verdict.hpp"
#include "reports/wording.hpp"
#include "simulation/appraisal.hpp"
#include "simulation/replay.hpp"

namespace viaduct {
namespace {

History replay_on_worker(const Study& study, const Governing& governing, Crew& crew) {
  const auto& [worst, sample, values] = governing;
  crew.send(crew.workers().front(),
            Replay{crossing_of(study, sample, worst), with_values(study, values)});
  return crew.receive<Replayed>().history;
}

void appraise_findings(const BridgeCase& input, BridgeOutcome& outcome) {
  const Study& study = input.study;
  Deck deck(study, input.mean_bridge.model, Gauged::all);
  outcome.appraisal =
      conclude(study, deck, outcome.findings, outcome.envelope, outcome.reliability, input.scope);
  auto& warnings = outcome.appraisal.warnings;
  warnings.insert(warnings.begin(), input.warnings.begin(), input.warnings.end());
  std::ranges::copy(warnings_of(study, outcome.reliability), std::back_inserter(warnings));
  for (const std::string& warning : warnings) spdlog::info("warning: {}", warning);

  const Crossing crossing = outcome.appraisal.extremes.at(Effect::acceleration).crossing;
  const Dynamics bridge = deck.analyse(with_values(study, outcome.findings.acceleration.values));
  if (outcome.history.signals.empty()) outcome.history = history_of(study, bridge, crossing);
  for (std::size_t m = 0; m < bridge.model->modes(); ++m)
    outcome.history_hz.push_back(bridge.frequency(m) / hertz);
}

}  // namespace

std::string drive(const BridgeCase& given, CaseRun& run) {
  const Stopwatch watch;
  BridgeCase input = given;
  Study& study = input.study;  // whose samples may grow

  BridgeTables tables(input, run.folder);
  std::optional<StudyState> state = run.checkpoints.format() == 1
                                        ? load_format_1(input, run.checkpoints)
                                        : run.checkpoints.load<StudyState>();
  if (state) {
    run.facts.resumed_crossings = state->position.crossings(study);
  } else {
    tables.write_headers();
    state.emplace().samples = study.samples;
  }
  run.announce(input, plan_text(study));
  const bool for_gpus = start_study(input, run);
  do {
    study.samples = state->samples;
    run_tasks(input, for_gpus, tables, *state, run);
    if (!study.inquiry.seeks_rare_failures())
      state->samples =
          study.inquiry.next_goal(study.samples, state->findings.fragility(study).back());
  } while (state->samples > study.samples);
  Trials trials(input, for_gpus, *state, run);
  Reliability reliability =
      study_reliability(study, input.mean_bridge, state->findings.fragility(study), trials);

  BridgeOutcome outcome{run.facts, std::move(state->findings), std::move(state->envelope), {}, {},
                        {},        std::move(reliability)};
  if (study.analysis.method == Method::direct)
    outcome.history = replay_on_worker(study, outcome.findings.acceleration, run.crew);
  appraise_findings(input, outcome);
  run.passes = outcome.appraisal.passed();
  tables.finish(outcome);
  run.folder.write("report.html", report_html(input, outcome));
  outcome.run = run.close(input.solving_seconds + watch.seconds());
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

}  // namespace viaduct
