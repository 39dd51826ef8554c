// Runs the bridges of a line on the rank pool.
#include "bridge/parallel/line_driver.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>

#include "base/stop.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/summary.hpp"
#include "bridge/output/verdict_text.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/parallel/format_1_state.hpp"
#include "bridge/parallel/messages.hpp"
#include "bridge/parallel/placement.hpp"

namespace viaduct::bridge {
namespace {

void appraise_the_rest(const LineCase& input, Appraisals& done, CaseRun& run) {
  const std::vector<LineBridge>& bridges = input.bridges;
  Progress progress{.total = 0};
  for (const LineBridge& bridge : bridges) progress.total += bridge.study.crossings();
  for (const auto& [row, appraisal] : done) progress.done += bridges.at(row).study.crossings();
  run.facts.resumed_crossings = progress.resumed = progress.done;
  if (bridges.front().study.envelope_samples) progress.note = "screening";
  run.announce(input, counted(std::ssize(bridges), "bridge"));

  std::size_t next = 0;
  std::map<int, std::size_t> row_of;
  const auto hand_to = [&](int worker) {
    while (done.contains(next)) ++next;
    if (next == bridges.size() || stop_requested()) return;
    run.pool.send(worker,
                  Appraise{bridges[next].study, bridges[next].place, run.facts.sweep_on_servers});
    row_of[worker] = next++;
  };
  for (const int worker : run.pool.workers()) hand_to(worker);
  const Stopwatch watch;
  for (Stopwatch stopping; !row_of.empty() && stopping.seconds() < stopping_seconds;
       run.show(progress)) {
    if (!stop_requested()) stopping = {};
    progress.seconds = watch.seconds();
    const auto arrival = run.pool.listen();
    if (!arrival) continue;
    Appraisal appraisal = run.pool.read<Appraised>(*arrival).appraisal;
    const std::size_t row = row_of.extract(arrival->from).mapped();
    hand_to(arrival->from);
    done[row] = std::move(appraisal);
    progress.done += bridges[row].study.crossings();
    if (run.checkpoints.due()) run.checkpoints.save(done, {});
  }
  if (done.size() == bridges.size()) return;
  run.checkpoints.save(done, {});
  run.stop(progress);
}

}  // namespace

std::string drive(const LineCase& input, CaseRun& run) {
  const Stopwatch watch;
  run.facts.sweep_on_servers = is_sent_to_servers(input.bridges.front().study, run.options);
  Appraisals appraisals = run.checkpoints.format() == 1
                              ? load_format_1(input, run.checkpoints)
                              : run.checkpoints.load<Appraisals>().value_or(Appraisals());
  if (!run.pool.servers().empty() && !run.facts.sweep_on_servers)
    spdlog::info("the servers will have nothing to do, since a line is faster on the workers");
  share_solver(input.bridges.front().study, run.pool);
  appraise_the_rest(input, appraisals, run);

  if (input.bridges.front().study.solver) input.require_unchanged();
  LineOutcome outcome{run.facts, {}};
  for (auto& [row, appraisal] : appraisals)
    outcome.ranking.push_back({&input.bridges[row], std::move(appraisal)});
  std::ranges::stable_sort(outcome.ranking, std::greater(), [](const RankedBridge& ranked) {
    return ranked.appraisal.governing.utilisation();
  });
  run.passes = outcome.verdict() == Verdict::passes;
  run.folder.write("ranking.csv", ranking_table(outcome));
  run.folder.write("report.html", report_html(input, outcome));
  outcome.run = run.close(watch.seconds());
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

}  // namespace viaduct::bridge
