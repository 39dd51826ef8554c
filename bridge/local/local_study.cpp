// A whole case on this process's threads.
#include "bridge/local/local_study.hpp"

#include <deque>
#include <mutex>

#include "base/side_by_side.hpp"
#include "base/stopwatch.hpp"
#include "bridge/line/line_bridge.hpp"
#include "bridge/line/line_outcome.hpp"
#include "bridge/output/bridge_tables.hpp"
#include "bridge/output/design_tables.hpp"
#include "bridge/output/model_scene.hpp"
#include "bridge/output/records_outcome.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/summary.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/study/thread_executor.hpp"
#include "compute/host.hpp"
#include "formats/casefile/fingerprint.hpp"
#include "formats/input_file.hpp"
#include "formats/scratch_folder.hpp"

namespace viaduct::bridge {
namespace {

std::mutex blas_turn;
int serial_users = 0, own_blas_threads = 1;

RunFacts local_facts(const CaseSource& source, int threads) {
  RunFacts facts;
  facts.fingerprint = fingerprint_of(source);
  facts.workers = threads;
  return facts;
}

std::unique_ptr<Executor> on_threads(const BridgeCase& own, ThreadOptions options) {
  options.given = own.rows_of_samples();
  return std::make_unique<ThreadExecutor>(own.study, own.mean_bridge.model, std::move(options));
}

/// Rows are read on one thread, since they share what has been read.
void assess_rows(const LineCase& input, int threads, RecordIndex& index, OutputFolder& folder) {
  const std::size_t batch = 16 * static_cast<std::size_t>(threads);
  for (std::size_t row = 0; row < input.rows.size();) {
    std::vector<LineBridge> bridges;
    for (; row < input.rows.size() && bridges.size() < batch; ++row) {
      try {
        bridges.push_back(line_bridge(input, row));
      } catch (const InputError& error) {
        index.add(faulty_record(row, error.what()), folder);
      }
    }
    std::vector<BridgeRecord> records(bridges.size());
    side_by_side(bridges.size(), threads, [&](std::size_t i, int /*thread*/) {
      records[i] = assess(std::move(bridges[i]));
      show_share(static_cast<double>(records[i].row) / static_cast<double>(input.rows.size()));
    });
    for (const BridgeRecord& record : records) index.add(record, folder);
  }
}

}  // namespace

SerialBlas::SerialBlas() {
  const std::scoped_lock turn(blas_turn);
  if (serial_users++ > 0) return;
  own_blas_threads = blas_thread_count();
  set_blas_threads(1);
}

SerialBlas::~SerialBlas() {
  const std::scoped_lock turn(blas_turn);
  if (--serial_users == 0) set_blas_threads(own_blas_threads);
}

void refuse_solvers(CaseSource& source) {
  source.finder.solver =
      [](const std::filesystem::path& library,
         const std::string& /*routine*/) -> std::optional<std::filesystem::path> {
    throw InputError(
        "solver.library names {}, and only a worker loads such a library; use viaduct run",
        library.filename().string());
  };
}

StudiedBridge::StudiedBridge(BridgeCase input, const LocalOptions& options)
    : input_(std::move(input)) {
  const Stopwatch watch;
  const int threads = options.threads;
  const Thoroughness thoroughness = options.thoroughness;
  rows_.max_appended = options.max_table_bytes;
  limit_to(thoroughness, input_);
  const std::vector<BridgeCase*> cases = scenarios_of(input_);
  std::deque<BridgeTables> tables;
  const auto executor_of = [&](std::size_t number) {
    BridgeTables& rows = tables.emplace_back(*cases[number], rows_);
    if (number == 0) rows.write_headers();
    const auto show = [number, count = cases.size()](double share) {
      show_share((static_cast<double>(number) + share) / static_cast<double>(count));
    };
    return on_threads(*cases[number], {.threads = threads, .rows = &rows, .show = show});
  };
  const WithHistory history =
      thoroughness == Thoroughness::whole ? WithHistory::yes : WithHistory::no;
  outcome_ = outcome_of(cases, run_scenarios(scenarios_in(cases), executor_of, history));
  if (input_.uncalibrated) {
    outcome_.uncalibrated = appraisal_of(*input_.uncalibrated, [=](const BridgeCase& own) {
      return on_threads(own, {.threads = threads});
    });
  }
  if (thoroughness == Thoroughness::whole) outcome_.run = local_facts(input_, threads);
  input_.require_unchanged();
  outcome_.run.seconds = input_.solving_seconds + watch.seconds();
}

HeldFiles StudiedBridge::files(HistoryForm form) const {
  HeldFiles files = rows_;
  BridgeTables(input_, files).finish(outcome_);
  write_history(outcome_.as_given().history, form, files);
  files.write("summary.json", summary_json(outcome_));
  files.write(verdict_file, verdict_text(outcome_));
  return files;
}

std::string StudiedBridge::report() const { return report_html(outcome_, scene_of(outcome_)); }

std::string StudiedBridge::workbook(const std::filesystem::path& scratch) const {
  const ScratchFolder place(scratch);
  OutputFolder folder(place.path());
  for (const auto& [name, text] : files()) folder.write(name, text);
  write_results_workbook(outcome_, folder);
  return read_whole(folder.staged("results.xlsx"));
}

Appraisal verdict_of(BridgeCase input) {
  return appraisal_of(std::move(input), [](const BridgeCase& own) { return on_threads(own, {}); });
}

HeldFiles study_line(const LineCase& input, int threads, const std::filesystem::path& scratch) {
  const Stopwatch watch;
  const ScratchFolder place(scratch);
  OutputFolder folder(place.path());
  RecordIndex index;
  index.entries.resize(input.rows.size());
  assess_rows(input, threads, index, folder);
  LineOutcome outcome = write_line(input, index, local_facts(input, threads), folder);
  outcome.run.seconds = watch.seconds();
  HeldFiles files;
  for (const std::string_view name : line_files) {
    if (exists(folder.staged(name))) files.write(name, read_whole(folder.staged(name)));
  }
  files.write("summary.json", summary_json(input, outcome));
  files.write(verdict_file, verdict_text(input, outcome));
  return files;
}

HeldFiles study_records(const RecordsCase& input, bool with_report) {
  const Stopwatch watch;
  const RecordsOutcome outcome(input);
  RunFacts facts = local_facts(input, 0);
  facts.seconds = watch.seconds();
  HeldFiles files;
  outcome.write_tables(files);
  if (with_report) files.write("report.html", outcome.report(facts));
  files.write("summary.json", outcome.summary(facts));
  files.write(verdict_file, outcome.text(facts));
  return files;
}

}  // namespace viaduct::bridge
