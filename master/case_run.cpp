// One case on the crew, whatever its kind.
#include "master/case_run.hpp"

#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "formats/input_file.hpp"
#include "master/bridge_driver.hpp"
#include "master/dmr_driver.hpp"
#include "master/folder_record.hpp"
#include "master/line_driver.hpp"
#include "master/matrix_driver.hpp"
#include "master/network_driver.hpp"
#include "master/wavelet_driver.hpp"
#include "protocol/study_messages.hpp"
#include "reports/summary.hpp"
#include "reports/verdict.hpp"
#include "reports/wording.hpp"

namespace viaduct {

void CaseRun::announce(const CaseSource& source, std::string_view work) const {
  const std::int64_t resumed = facts.resumed_crossings;
  spdlog::info("{}: {}{}", source.name, work,
               resumed > 0 ? ", resumed after " + counted(resumed, "crossing") : "");
}

void CaseRun::share_solver(const Study& study) const {
  std::vector<int> strangers = crew.workers();
  std::erase_if(strangers,
                [&](int rank) { return crew.roster()[rank].host == crew.roster().front().host; });
  if (study.solver && !strangers.empty())
    crew.send(strangers, Library{study.solver->library, read_whole(study.solver->library)});
}

RunFacts CaseRun::close(double seconds) {
  checkpoints.settle();
  crew.close_case(facts);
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
                    const std::filesystem::path& path, const Options& options, Crew& crew,
                    const ShowProgress& show) {
  const CaseSource& source = source_of(input);
  OutputFolder folder(path, lock_patience(options.resume));
  RunFacts facts = crew.facts();
  facts.fingerprint = fingerprint;
  if (options.resume && !folder.has_checkpoint() && holds_results_of(path, facts))
    return {fmt::format("{}: finished already\n", source.name), stored_results_pass(path)};

  Checkpoints checkpoints(folder, source.name, facts.fingerprint, options.checkpoint_seconds);
  CaseRun run{options, crew, folder, checkpoints, show, std::move(facts)};
  crew.open_case();
  std::optional<Case> as_begun;
  if (checkpoints.first_format() == 1 &&
      (std::holds_alternative<BridgeCase>(input) || std::holds_alternative<LineCase>(input)))
    as_begun = with_format_1_settings(source);
  std::string text =
      std::visit([&](const auto& own) { return drive(own, run); }, as_begun ? *as_begun : input);
  // A run that was too short for a checkpoint does not wait for the disk.
  const auto notice =
      commit_results(input, folder, folder.has_checkpoint() ? Outlasts::host : Outlasts::process);
  text += servers_text(run.facts);
  if (notice) text += labelled("moved", *notice);
  checkpoints.remove_outdated();
  return {std::move(text), run.passes};
}

}  // namespace viaduct
