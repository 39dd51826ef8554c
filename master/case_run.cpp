// One case on the rank pool, whatever its kind.
#include "master/case_run.hpp"

#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/report/wording.hpp"
#include "master/folder_record.hpp"

namespace viaduct {

void CaseRun::announce(const CaseSource& source, std::string_view work) const {
  const std::int64_t resumed = facts.resumed_crossings;
  spdlog::info("{}: {}{}", source.name, work,
               resumed > 0 ? ", resumed after " + counted(resumed, "crossing") : "");
}

RunFacts CaseRun::close(double seconds) {
  checkpoints.settle();
  pool.close_case(facts);
  facts.checkpoints = checkpoints.count();
  facts.seconds = seconds;
  return facts;
}

void CaseRun::stop(const Progress& saved) const {
  checkpoints.settle();
  throw Stopped(fmt::format("stopped with {} % of the work saved in {}; go on with --resume",
                            100 * saved.done / std::max<std::int64_t>(saved.total, 1),
                            folder.path().string()));
}

CaseResult run_case(const Case& input, const std::string& fingerprint,
                    const std::filesystem::path& path, const Options& options, RankPool& pool,
                    const ShowProgress& show) {
  const CaseSource& source = input.source();
  OutputFolder folder(path, lock_patience(options.resume));
  RunFacts facts = pool.facts();
  facts.fingerprint = fingerprint;
  if (options.resume && !folder.has_checkpoint() && holds_results_of(path, facts))
    return {fmt::format("{}: finished already\n", source.name), stored_results_pass(path)};

  Checkpoints checkpoints(folder, source.name, facts.fingerprint, options.checkpoint_seconds);
  CaseRun run{options, pool, folder, checkpoints, show, std::move(facts)};
  pool.open_case();
  std::string text = input.run(run);
  // A run that was too short for a checkpoint does not wait for the disk.
  const auto notice =
      commit_results(source, input.kind(), folder,
                     folder.has_checkpoint() ? Durability::host : Durability::process);
  text += servers_text(run.facts);
  if (notice) text += labelled("moved", *notice);
  checkpoints.remove_outdated();
  return {std::move(text), run.passes};
}

}  // namespace viaduct
