// The master.
#include "master/master.hpp"

#include <csignal>

#include "base/error.hpp"
#include "compute/host.hpp"
#include "formats/casefile/fingerprint.hpp"
#include "master/case_run.hpp"
#include "master/console.hpp"
#include "master/demand.hpp"
#include "master/plan.hpp"
#include "master/pool_algebra.hpp"
#include "master/roles.hpp"
#include "master/service.hpp"

namespace viaduct {
namespace {

/// Whether all pass.
bool run_cases(const std::vector<PlannedCase>& cases, const Options& options, RankPool& pool,
               Console& console) {
  const auto show = [&](const Progress& progress) { console.progress(progress); };
  bool all_pass = true;
  for (const auto& [input, folder, fingerprint] : cases) {
    const auto [text, passes] = run_case(*input, fingerprint, folder, options, pool, show);
    console.result(text + folder_text(folder));  // which looks for the report
    all_pass = all_pass && passes;
  }
  return all_pass;
}

[[nodiscard]] int report(const std::exception& error, const Console& console) {
  console.error(message_of(error));
  console.tell(LineKind::exit, std::to_string(exit_status(error)));
  return exit_status(error);
}

int command(RankPool& pool, const std::vector<PlannedCase>& cases, const Options& options,
            Console& console) {
  constexpr double patience_seconds = 0.5;
  int status = 0;
  try {
    if (options.command == Options::Command::serve) serve_jobs(options, pool, console);
    if (options.command == Options::Command::algebra) serve_client(options, pool);
    if (!run_cases(cases, options, pool, console) && options.require_pass) status = no_pass_status;
    console.tell(LineKind::exit, std::to_string(status));
  } catch (const std::exception& error) {
    status = report(error, console);
    if (!pool.abandon_case(patience_seconds)) World::abort(status);
  }
  pool.dismiss();
  return status;
}

}  // namespace

int lead(World& world, Options options) {
  Console console;

  start_logging("master", !console.on_terminal());
  try {
    set_blas_threads(1);  // so that modes have the same bits however the job was started
    std::vector<PlannedCase> cases = plan_cases(options);
    for (PlannedCase& planned : cases) {
      planned.fingerprint = fingerprint_of(planned.input->source());
      planned.input->prepare();
      planned.input->source().require_unchanged();
    }
    prepare_folders(cases, options);
    const bool alone = world.link().size() == 1;
    options.precision = precision_needed(cases, options);
    // Of ranks that have been started, those that --workers leaves over are servers.
    if ((alone || !options.workers) && would_leave_servers_idle(cases, options))
      options.servers = 0;
    RankPool pool(world, assign_roles(world, options, useful_workers(cases, options)), options,
                  alone);
    return command(pool, cases, options, console);
  } catch (const std::exception& error) {
    World::abort(report(error, console));
  }
}

}  // namespace viaduct
