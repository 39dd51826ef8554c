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
#include "bridge/parallel/shared_tasks.hpp"
#include "bridge/parallel/task_loop.hpp"
#include "bridge/parallel/trials.hpp"
#include "bridge/solvers/replay.hpp"

namespace viaduct::bridge {
namespace {

/// Runs a study on the workers, from where its state stands, and saves checkpoints on the way. Its
/// arguments must outlive it.
class PoolExecutor : public Executor {
 public:
  /// `study` is the case's own, or one that stands in for it.
  PoolExecutor(BridgeCase& input, const Study& study, StudyState& state, BridgeTables& tables,
               CaseRun& run)
      : input_(&input),
        study_(&study),
        state_(&state),
        tables_(&tables),
        run_(&run),
        for_gpus_(start_study(input, run)) {}

  const SampleTotals& run_samples() override {
    state_->samples = input_->study.samples = std::max(state_->samples, study_->samples);
    if (can_share_tasks(*input_) &&
        2 * max_tasks(input_->study) <= std::ssize(run_->pool.workers())) {
      run_shared_tasks(*input_, *tables_, *state_, *run_);
    } else {
      run_tasks(*input_, for_gpus_, *tables_, *state_, *run_);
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
  [[nodiscard]] bool is_finished() const { return is_finished_; }

 private:
  BridgeCase* input_;
  const Study* study_;
  StudyState* state_;
  BridgeTables* tables_;
  CaseRun* run_;
  bool for_gpus_, is_finished_ = false;
  std::optional<Trials> trials_;
};

/// What a second study needs of its own. Its folder is thrown away, so it starts again if stopped.
struct ScratchRun {
  ScratchRun(BridgeCase its_input, const CaseRun& whole)
      : input(std::move(its_input)),
        folder(whole.folder.staged("slower")),
        none(folder, input.name, {}, std::numeric_limits<double>::infinity()),
        run{whole.options, whole.pool, folder, none, whole.show, whole.facts},
        tables(input, folder) {}

  BridgeCase input;
  OutputFolder folder;
  Checkpoints none;
  CaseRun run;
  BridgeTables tables;
  StudyState state;
};

/// An executor with such a run of its own.
struct ScratchExecutor final : ScratchRun, PoolExecutor {
  ScratchExecutor(BridgeCase its_input, const Study& slower, const CaseRun& whole)
      : ScratchRun(std::move(its_input), whole), PoolExecutor(input, slower, state, tables, run) {}
};

std::unique_ptr<Executor> PoolExecutor::for_speeds_of(const Study& slower) {
  is_finished_ = true;
  spdlog::info("confirming the permitted speed from {:g} km/h", slower.speeds_kmh.front());
  BridgeCase input = *input_;
  input.study = slower;
  input.rows = {.crossings = false, .samples = false, .resonances = false};
  remove_all(run_->folder.staged("slower"));
  return std::make_unique<ScratchExecutor>(std::move(input), slower, *run_);
}

StudyOutcome run_on_workers(BridgeCase& input, StudyState& state, BridgeTables& tables,
                            CaseRun& run) {
  PoolExecutor executor(input, input.study, state, tables, run);
  try {
    return run_study(input.study, input.mean_bridge, input.scope, executor, WithHistory::yes);
  } catch (const Stopped&) {
    if (!executor.is_finished()) throw;
  }
  run.checkpoints.save(state, run.folder.marks());
  run.stop({99, 100});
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
  BridgeOutcome outcome{run_on_workers(input, *state, tables, run), run.facts};
  auto& warnings = outcome.appraisal.warnings;
  warnings.insert(warnings.begin(), input.warnings.begin(), input.warnings.end());
  std::ranges::copy(warnings_of(study, outcome.reliability), std::back_inserter(warnings));
  for (const std::string& warning : warnings) spdlog::info("warning: {}", warning);
  if (study.solver) input.require_unchanged();  // which each worker loads for itself
  run.passes = outcome.appraisal.passed();
  tables.finish(outcome);
  run.folder.write("report.html", report_html(input, outcome));
  outcome.run = run.close(input.solving_seconds + watch.seconds());
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

}  // namespace viaduct::bridge
