// Runs one bridge study on the rank pool.
#include "bridge/parallel/bridge_driver.hpp"

#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/output/design_tables.hpp"
#include "bridge/output/history_table.hpp"
#include "bridge/output/model_scene.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/summary.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/vtk_file.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/parallel/format_1_state.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/parallel/placement.hpp"
#include "bridge/parallel/shared_tasks.hpp"
#include "bridge/parallel/task_loop.hpp"
#include "bridge/parallel/trials.hpp"
#include "bridge/solvers/replay.hpp"
#include "compute/cores.hpp"

namespace viaduct::bridge {
namespace {

/// Runs a study on the workers, from where its state stands, and saves checkpoints on the way. Its
/// arguments must outlive it.
class PoolExecutor : public Executor {
 public:
  /// `study` is the case's own, or one that stands in for it.
  PoolExecutor(BridgeCase& input, const Study& study, StudyState& state, CaseRun& run)
      : input_(&input),
        study_(&study),
        state_(&state),
        tables_(input, run.folder),
        run_(&run),
        for_gpus_(start_study(input, run)) {}

  const SampleTotals& run_samples() override {
    state_->samples = input_->study.samples = std::max(state_->samples, study_->samples);
    if (can_share_tasks(*input_) &&
        2 * max_tasks(input_->study) <= std::ssize(run_->pool.workers())) {
      run_shared_tasks(*input_, tables_, *state_, *run_);
    } else {
      run_tasks(*input_, for_gpus_, tables_, *state_, *run_);
    }
    return *state_;
  }

  TrialRunner& trials() override { return trials_.emplace(*input_, for_gpus_, *state_, *run_); }

  // The direct method may need a worker's server.
  History replay(const BridgeSample& bridge, const Crossing& crossing) override {
    if (!study_->capabilities().examines_every_crossing)
      return history_of(*study_, bridge, crossing);
    run_->pool.send(
        run_->pool.workers().front(),
        Replay{crossing,
               with_values(*study_, state_->results.governing[Quantity::acceleration].values)});
    return run_->pool.receive<Replayed>().history;
  }

  std::unique_ptr<Executor> for_speeds_of(const Study& slower) override;

  FatigueResults assess_fatigue(const BridgeSample& mean) override {
    return bridge::assess_fatigue(*study_, mean, input_->rows_of_samples(), available_cores());
  }

 private:
  BridgeCase* input_;
  const Study* study_;
  StudyState* state_;
  BridgeTables tables_;
  CaseRun* run_;
  bool for_gpus_;
  std::optional<Trials> trials_;
};

/// What a second study needs of its own. Its folder is thrown away, so it starts again if stopped.
struct ScratchRun {
  ScratchRun(BridgeCase its_input, const CaseRun& whole)
      : input(std::move(its_input)),
        folder(whole.folder.staged("slower")),
        none(folder, input.name, {}, std::numeric_limits<double>::infinity()),
        run{whole.options, whole.pool, folder, none, whole.show, whole.facts} {}

  BridgeCase input;
  OutputFolder folder;
  Checkpoints none;
  CaseRun run;
  StudyState state;
};

/// An executor with such a run of its own.
struct ScratchExecutor final : ScratchRun, PoolExecutor {
  ScratchExecutor(BridgeCase its_input, const Study& slower, const CaseRun& whole)
      : ScratchRun(std::move(its_input), whole), PoolExecutor(input, slower, state, run) {}
};

std::unique_ptr<Executor> scratch_executor(BridgeCase input, const Study& study,
                                           const CaseRun& run) {
  input.study = study;
  input.rows = {.crossings = false, .samples = false, .resonances = false};
  remove_all(run.folder.staged("slower"));
  return std::make_unique<ScratchExecutor>(std::move(input), study, run);
}

std::unique_ptr<Executor> PoolExecutor::for_speeds_of(const Study& slower) {
  spdlog::info("confirming with a further study, from {:g} km/h", slower.speeds_kmh.front());
  return scratch_executor(*input_, slower, *run_);
}

/// A stop in a second study has saved nothing, so the state of the first is saved then.
auto saving_if_stopped(const StudyState& state, CaseRun& run, const auto& work) {
  try {
    return work();
  } catch (const Stopped&) {
    if (!exists(run.folder.staged("slower"))) throw;
  }
  run.checkpoints.save(state, run.folder.marks());
  run.stop({99, 100});
}

Appraisal appraise_uncalibrated(const BridgeCase& input, const CaseRun& run) {
  spdlog::info("the same bridge without its measurements");
  return appraisal_of(input,
                      [&](const BridgeCase& own) { return scratch_executor(own, own.study, run); });
}

/// The deck as it was given, and then each scenario.
ScenarioResults run_on_workers(std::span<BridgeCase* const> cases, StudyState& state,
                               CaseRun& run) {
  const auto executor_of = [&](std::size_t number) {
    if (number > 0) spdlog::info("scenario {}", quote(cases[number]->scenario));
    state.turn_to(number);
    return std::make_unique<PoolExecutor>(*cases[number], cases[number]->study, state, run);
  };
  return saving_if_stopped(state, run, [&] {
    return run_scenarios(scenarios_in(cases), executor_of, WithHistory::yes);
  });
}

}  // namespace

std::string drive(const BridgeCase& given, CaseRun& run) {
  const Stopwatch watch;
  BridgeCase input = given;
  const std::vector<BridgeCase*> cases = scenarios_of(input);

  BridgeTables tables(input, run.folder);
  std::optional<StudyState> state = run.checkpoints.format() == 1
                                        ? load_format_1(input, run.checkpoints)
                                        : run.checkpoints.load<StudyState>();
  if (state) {
    state->turn_to(0);
    run.facts.resumed_crossings = state->position.crossings(input.study);
    for (const auto& [number, progress] : state->others)
      run.facts.resumed_crossings += progress.position.crossings(cases.at(number)->study);
  } else {
    tables.write_headers();
    state.emplace();
  }
  run.announce(input, plan_text(input.study) + scenarios_text(input));
  BridgeOutcome outcome = outcome_of(cases, run_on_workers(cases, *state, run));
  if (input.uncalibrated)
    outcome.uncalibrated = saving_if_stopped(
        *state, run, [&] { return appraise_uncalibrated(*input.uncalibrated, run); });
  outcome.run = run.facts;
  for (const std::string& warning : outcome.appraisal.warnings)
    spdlog::info("warning: {}", warning);
  if (input.study.solver) input.require_unchanged();  // which each worker loads for itself
  run.passes = outcome.appraisal.passed();
  tables.finish(outcome);
  write_history(outcome.as_given().history, HistoryForm::text, run.folder);
  auto workbook =
      std::async(std::launch::async, [&] { write_results_workbook(outcome, run.folder); });
  const std::optional<Scene> scene = scene_of(outcome);
  if (scene) write_vtk(*scene, run.folder.staged("model.vtu"));
  const std::string report = report_html(outcome, scene);
  workbook.get();
  run.folder.write("report.html", report);
  outcome.run = run.close(input.solving_seconds + watch.seconds());
  run.folder.write("summary.json", summary_json(outcome));
  return verdict_text(outcome);
}

}  // namespace viaduct::bridge
