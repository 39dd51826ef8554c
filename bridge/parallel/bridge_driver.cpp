// Runs one bridge study on the rank pool.
#include "bridge/parallel/bridge_driver.hpp"

#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/summary.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/parallel/format_1_state.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/parallel/placement.hpp"
#include "bridge/parallel/task_loop.hpp"
#include "bridge/parallel/trials.hpp"
#include "bridge/solvers/replay.hpp"
#include "bridge/study/conclusion.hpp"
#include "bridge/study/lower_speeds.hpp"
#include "bridge/study/verdict.hpp"

namespace viaduct::bridge {
namespace {

History replay_on_worker(const Study& study, const Governing& governing, RankPool& pool) {
  const auto& [worst, sample, values] = governing;
  pool.send(pool.workers().front(),
            Replay{crossing_of(study, sample, worst), with_values(study, values)});
  return pool.receive<Replayed>().history;
}

void appraise_findings(const BridgeCase& input, BridgeOutcome& outcome) {
  const Study& study = input.study;
  ModalModelCache deck(study, input.mean_bridge.model, Gauged::all);
  outcome.appraisal =
      conclude(study, deck, outcome.findings, outcome.envelope, outcome.reliability, input.scope);
  auto& warnings = outcome.appraisal.warnings;
  warnings.insert(warnings.begin(), input.warnings.begin(), input.warnings.end());
  std::ranges::copy(warnings_of(study, outcome.reliability), std::back_inserter(warnings));
  for (const std::string& warning : warnings) spdlog::info("warning: {}", warning);

  const Crossing crossing = outcome.appraisal.extremes.at(Effect::acceleration).crossing;
  const BridgeSample bridge =
      deck.analyse(with_values(study, outcome.findings.acceleration.values));
  if (outcome.history.signals.empty()) outcome.history = history_of(study, bridge, crossing);
  for (std::size_t m = 0; m < bridge.model->modes(); ++m)
    outcome.history_hz.push_back(bridge.frequency(m) / two_pi);
}

/// The samples from where the state stands, and then the trials. The study's samples may grow.
BridgeOutcome run_study(BridgeCase& input, BridgeTables& tables, StudyState& state, CaseRun& run) {
  Study& study = input.study;
  const bool for_gpus = start_study(input, run);
  do {
    study.samples = state.samples;
    run_tasks(input, for_gpus, tables, state, run);
    if (!study.inquiry.seeks_rare_failures())
      state.samples =
          study.inquiry.next_goal(study.samples, state.findings.fragility(study).back());
  } while (state.samples > study.samples);
  Trials trials(input, for_gpus, state, run);
  Reliability reliability =
      study_reliability(study, input.mean_bridge, state.findings.fragility(study), trials);
  return {run.facts, state.findings, state.envelope, {}, {}, {}, std::move(reliability)};
}

/// It writes into a folder of its own, which is thrown away, and starts again if it is stopped.
std::optional<double> passing_speed_of(BridgeCase input, const Study& slower,
                                       const CaseRun& whole) {
  input.study = slower;
  input.rows = {.crossings = false, .samples = false, .resonances = false};
  spdlog::info("confirming the permitted speed from {:g} km/h", slower.speeds_kmh.front());
  remove_all(whole.folder.staged("slower"));
  OutputFolder folder(whole.folder.staged("slower"));
  Checkpoints none(folder, input.name, {}, std::numeric_limits<double>::infinity());
  CaseRun run{whole.options, whole.pool, folder, none, whole.show, whole.facts};
  BridgeTables tables(input, folder);
  StudyState state;
  state.samples = slower.samples;
  const BridgeOutcome outcome = run_study(input, tables, state, run);
  return passing_speed(slower, outcome.reliability, outcome.findings.passing_speed(slower));
}

void confirm_on_workers(const BridgeCase& input, const StudyState& state, Appraisal& appraisal,
                        const CaseRun& run) {
  try {
    confirm_permitted_speed(
        input.study, [&](const Study& slower) { return passing_speed_of(input, slower, run); },
        appraisal);
  } catch (const Stopped&) {
    run.checkpoints.save(state, run.folder.marks());
    run.stop({99, 100});
  }
}

}  // namespace

std::string drive(const BridgeCase& given, CaseRun& run) {
  const Stopwatch watch;
  BridgeCase input = given;
  const Study& study = input.study;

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
  BridgeOutcome outcome = run_study(input, tables, *state, run);
  if (study.analysis.method == Method::direct)
    outcome.history = replay_on_worker(study, outcome.findings.acceleration, run.pool);
  appraise_findings(input, outcome);
  confirm_on_workers(input, *state, outcome.appraisal, run);
  if (study.solver) input.require_unchanged();  // which each worker loads for itself
  run.passes = outcome.appraisal.passed();
  tables.finish(outcome);
  run.folder.write("report.html", report_html(input, outcome));
  outcome.run = run.close(input.solving_seconds + watch.seconds());
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

}  // namespace viaduct::bridge
