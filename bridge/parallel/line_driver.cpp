// Runs the bridges of a line on the rank pool.
#include "bridge/parallel/line_driver.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/stop.hpp"
#include "bridge/line/line_bridge.hpp"
#include "bridge/line/line_outcome.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/parallel/format_1_state.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/parallel/placement.hpp"

namespace viaduct::bridge {
namespace {

/// Hands the rows that are left to the workers, in batches that take a moment each. The next ones
/// are read while the workers are busy. Its arguments must outlive it.
class LineLoop {
 public:
  LineLoop(const LineCase& input, RecordIndex& index, CaseRun& run)
      : input_(&input), index_(&index), run_(&run) {}

  void run() {
    RankPool& pool = run_->pool;
    Progress progress{.total = std::ssize(input_->rows)};
    progress.done = progress.resumed = static_cast<std::int64_t>(index_->done);
    if (input_->typical.envelope_samples) progress.note = "screening";
    for (const int worker : pool.workers()) hand_to(worker);
    const Stopwatch watch;
    for (Stopwatch stopping; !busy_.empty() && stopping.seconds() < stopping_seconds;
         run_->show(progress)) {
      if (!stop_requested()) stopping = {};
      progress.seconds = watch.seconds();
      const auto arrival = pool.listen(ready_.size() >= 2 * batch_size() || !read_next());
      if (!arrival) continue;
      const auto [records] = pool.read<Appraised>(*arrival);
      seconds_per_bridge_ =
          busy_.extract(arrival->from).mapped().seconds() / static_cast<double>(records.size());
      hand_to(arrival->from);
      for (const BridgeRecord& record : records) index_->add(record, run_->folder);
      progress.done = static_cast<std::int64_t>(index_->done);
      if (run_->checkpoints.due()) run_->checkpoints.save(*index_, run_->folder.marks());
    }
    if (index_->done == input_->rows.size()) return;
    run_->checkpoints.save(*index_, run_->folder.marks());
    run_->stop(progress);
  }

 private:
  // The last batches are small, so that all workers end together.
  [[nodiscard]] std::size_t batch_size() const {
    constexpr double batch_seconds = 0.1;
    constexpr std::size_t largest = 16;
    const std::size_t share = (input_->rows.size() - next_) / run_->pool.workers().size() / 2;
    return std::clamp<std::size_t>(
        std::min(share, static_cast<std::size_t>(batch_seconds / seconds_per_bridge_)), 1, largest);
  }

  /// Says whether a row was left.
  bool read_next() {
    while (next_ < input_->rows.size() && index_->has(next_)) ++next_;
    if (next_ == input_->rows.size() || stop_requested()) return false;
    try {
      const Study& study = ready_.emplace_back(line_bridge(*input_, next_)).variants.front().study;
      if (study.solver && shared_.insert(study.solver->library).second)
        share_solver(study, run_->pool);
    } catch (const InputError& error) {
      index_->add(faulty_record(next_, error.what()), run_->folder);
    }
    ++next_;
    return true;
  }

  void hand_to(int worker) {
    while (ready_.size() < batch_size() && read_next()) {
    }
    if (ready_.empty() || stop_requested()) return;
    Appraise order{{}, run_->facts.sweep_on_servers};
    for (; !ready_.empty() && order.bridges.size() < batch_size(); ready_.pop_front())
      order.bridges.push_back(std::move(ready_.front()));
    run_->pool.send(worker, order);
    busy_[worker] = {};
  }

  const LineCase* input_;
  RecordIndex* index_;
  CaseRun* run_;
  std::size_t next_ = 0;
  std::deque<LineBridge> ready_;
  std::map<int, Stopwatch> busy_;
  std::set<std::string> shared_;  // the solvers' libraries
  double seconds_per_bridge_ = 1;
};

}  // namespace

std::string drive(const LineCase& input, CaseRun& run) {
  const Stopwatch watch;
  run.facts.sweep_on_servers = is_sent_to_servers(input.typical, run.options);
  RecordIndex index = run.checkpoints.format() == 1
                          ? load_format_1(input, run.checkpoints, run.folder)
                          : run.checkpoints.load<RecordIndex>().value_or(RecordIndex());
  index.entries.resize(input.rows.size());
  run.facts.resumed_crossings = index.crossings;
  if (!run.pool.servers().empty() && !run.facts.sweep_on_servers)
    spdlog::info("the servers will have nothing to do, since a line is faster on the workers");
  run.announce(input, counted(std::ssize(input.rows), "bridge"));
  LineLoop(input, index, run).run();

  if (input.typical.solver) input.require_unchanged();
  LineOutcome outcome = write_line(input, index, run.facts, run.folder);
  run.passes = outcome.verdict() == Verdict::passes;
  outcome.run = run.close(watch.seconds());
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

}  // namespace viaduct::bridge
