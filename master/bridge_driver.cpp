// Runs one bridge study on the crew.
#include "master/bridge_driver.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <deque>
#include <map>

#include "compute/host.hpp"
#include "master/task_cutter.hpp"
#include "reports/bridge_tables.hpp"
#include "reports/report.hpp"
#include "reports/summary.hpp"
#include "reports/verdict.hpp"
#include "reports/wording.hpp"
#include "simulation/appraisal.hpp"
#include "simulation/direct_solver.hpp"
#include "simulation/replay.hpp"
#include "simulation/state_space.hpp"

namespace viaduct {
namespace {

/// A GPU runs a quarter of a million crossings at once, each far slower than a core would. The
/// sweep of a bridge with shapes of its own is too small, and its tables cost more to send than
/// use.
bool suits_a_gpu(const BridgeCase& input) {
  const std::int64_t least_crossings = input.study.has_vehicles() ? 50'000 : 500'000;
  return input.study.crossings() >= least_crossings && Deck(input.study).samples_share_shapes();
}

/// Of the dense matrices that the study multiplies, if it has any.
std::optional<int> largest_order(const BridgeCase& input) {
  constexpr int any_order = 8192;
  const ModalModel& model = *input.mean_bridge.model;
  if (input.study.solver) return any_order;
  if (input.study.analysis.method == Method::state_space)
    return state_space_order(input.mean_bridge);
  if (model.full && storage_of(*model.full) == viaduct_storage::dense)
    return model.full->mass.order;
  return std::nullopt;
}

Placement place_work(const BridgeCase& input, const Options& options, const Crew& crew) {
  const Study& study = input.study;
  Placement placement;
  if (study.analysis.method == Method::modal) {
    placement.sweep_on_servers = options.sweep_on == Options::SweepOn::automatic
                                     ? crew.has_gpus() && suits_a_gpu(input)
                                     : options.sweep_on == Options::SweepOn::servers;
  }
  const std::optional<int> order = largest_order(input);
  if (!order) return placement;
  // Few tasks share out the cores. The number of workers has no say, since BLAS may round
  // differently on another number of threads.
  placement.blas_threads =
      static_cast<int>(std::max<std::int64_t>(1, available_cores() / most_tasks(study)));
  if (crew.servers().empty()) return placement;
  if (const auto given = options.offload_threshold) {
    placement.offload = {*given, *given};
  } else {
    crew.send(Roles::worker_rank(0), Calibrate{*order, placement.blas_threads});
    placement.offload = crew.receive<Calibration>().second.thresholds;
  }
  if (placement.offload) {
    spdlog::info("products go to a server from order {}, or from {} if their matrices stay there",
                 placement.offload->travelling, placement.offload->resident);
  }
  return placement;
}

/// Gives each worker a task whenever it has none, and writes the results in the tasks' order.
void run_tasks(const BridgeCase& input, const Crew& crew, bool for_gpus, BridgeTables& tables,
               Findings& findings, Console& console) {
  struct Slot {
    Task task;
    Stopwatch age;
    std::optional<TaskResult> result;
  };
  TaskCutter cutter(input, crew.roles().workers, for_gpus);
  std::deque<Slot> slots;
  std::map<int, Slot*> slot_of;
  std::deque<int> idle;
  for (int i = 0; i < crew.roles().workers; ++i) idle.push_back(Roles::worker_rank(i));

  const auto hand_out = [&] {
    for (; !idle.empty() && slots.size() < cutter.window(); idle.pop_front()) {
      const std::optional<Task> task = cutter.next();
      if (!task) return;
      crew.send(idle.front(), TaskOrder{*task});
      slot_of[idle.front()] = &slots.emplace_back(Slot{*task, {}, {}});
    }
  };
  const Stopwatch watch;
  std::int64_t done = 0;
  const auto show_progress = [&] {
    console.progress(done, input.study.crossings(), watch.seconds());
  };

  for (hand_out(); !slots.empty(); hand_out()) {
    auto [worker, message] = crew.receive<TaskDone>(show_progress);
    Slot& slot = *slot_of.at(worker);
    slot.result = std::move(message.result);
    if (slot.task.first_sample != mean_sample) {
      cutter.learn(slot.task, slot.age.seconds());
      done += std::ssize(input.study.speeds_kmh) * slot.task.trains * slot.task.samples;
    }
    idle.push_back(worker);
    hand_out();  // before the writing, which the worker need not wait for
    for (; !slots.empty() && slots.front().result; slots.pop_front()) {
      tables.add(slots.front().task, *slots.front().result, findings);
    }
  }
}

void replay_on_worker(const Study& study, const Crew& crew, BridgeOutcome& outcome) {
  const auto& [worst, sample, values] = outcome.findings.acceleration;
  crew.send(Roles::worker_rank(0),
            Replay{crossing_of(study, sample, worst), with_values(study, values)});
  outcome.history = crew.receive<Replayed>().second.history;
}

void gather_envelope(const Crew& crew, BridgeOutcome& outcome) {
  crew.send_to_workers(FinishStudy{});
  for (int i = 0; i < crew.roles().workers; ++i) {
    const StudyDone part = crew.receive<StudyDone>().second;
    outcome.envelope.resize(part.envelope.size());
    for (std::size_t cell = 0; cell < part.envelope.size(); ++cell) {
      outcome.envelope[cell].merge(part.envelope[cell]);
    }
    outcome.run.offloaded_products += part.offloaded_products;
    outcome.run.offloaded_factorisations += part.offloaded_factorisations;
  }
}

void appraise_findings(const BridgeCase& input, BridgeOutcome& outcome) {
  const Study& study = input.study;
  Deck deck(study, input.mean_bridge.model, true);
  outcome.appraisal = conclude(study, deck, outcome.findings, outcome.envelope);
  auto& warnings = outcome.appraisal.warnings;
  warnings.insert(warnings.begin(), input.warnings.begin(), input.warnings.end());
  for (const std::string& warning : warnings) spdlog::info("warning: {}", warning);

  const Crossing crossing = outcome.appraisal.extremes.at(Effect::acceleration).crossing;
  const Dynamics bridge = deck.analyse(with_values(study, outcome.findings.acceleration.values));
  if (outcome.history.signals.empty()) outcome.history = history_of(study, bridge, crossing);
  for (std::size_t m = 0; m < bridge.model->modes(); ++m)
    outcome.history_hz.push_back(bridge.frequency(m) / hertz);
}

}  // namespace

void run_case(const BridgeCase& input, const std::filesystem::path& folder, const Options& options,
              const Crew& crew, Console& console) {
  const Stopwatch watch;
  spdlog::info("{}: {}", input.name, crossings_text(input.study));
  const OutputFolder output(folder);
  BridgeTables tables(input, output);
  const Placement placement = place_work(input, options, crew);
  BridgeOutcome outcome;
  outcome.run = crew.facts();
  outcome.run.sweep_on_servers = placement.sweep_on_servers;
  if (placement.offload) outcome.run.offload_threshold = placement.offload->travelling;

  crew.send_to_workers(
      StartStudy{input.study, *input.mean_bridge.model, placement, input.write_crossings});
  const bool for_gpus = placement.sweep_on_servers && crew.has_gpus() && suits_a_gpu(input);
  run_tasks(input, crew, for_gpus, tables, outcome.findings, console);
  if (input.study.analysis.method == Method::direct) replay_on_worker(input.study, crew, outcome);
  gather_envelope(crew, outcome);
  appraise_findings(input, outcome);

  tables.finish(outcome);
  output.write("report.html", report_html(input, outcome));
  outcome.run.seconds = input.solving_seconds + watch.seconds();
  output.write("summary.json", summary_json(input, outcome));
  output.commit(result_files);
  console.result(verdict_text(input, outcome) + folder_text(folder));
}

}  // namespace viaduct
