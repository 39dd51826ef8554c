// Dense algebra on the crew's servers or in the master.
#include "master/matrix_driver.hpp"

#include "algebra/once.hpp"
#include "algebra/remote.hpp"
#include "base/environment.hpp"
#include "base/names.hpp"
#include "formats/npy.hpp"
#include "master/own_devices.hpp"
#include "protocol/server_algebra.hpp"
#include "reports/matrix_report.hpp"

namespace viaduct {
namespace {

// A tile is as wide as a product needs to run at full rate. Wider ones would share less evenly.
ServerAlgebra on_servers(const Crew& crew) {
  const auto shortest = named<Transport>(environment("VIADUCT_TRANSPORT").value_or("nccl"),
                                         transport_names, "VIADUCT_TRANSPORT");
  return {crew.link(), {crew.servers(), crew.has_gpus() ? 1024 : 256, shortest}};
}

}  // namespace

std::string drive(const MatrixCase& input, CaseRun& run) {
  const Stopwatch watch;
  run.announce(input, work_text(input));
  OwnDevices own(run);
  std::optional<ServerAlgebra> servers;
  if (!run.crew.servers().empty()) servers.emplace(on_servers(run.crew));
  Algebra& algebra = servers ? static_cast<Algebra&>(*servers) : own.get();
  const bool stream = input.stream.value_or(!servers && input.command.operation == Operation::dot);
  const Sink result = input.shape.empty()
                          ? Sink()
                          : write_npy(run.folder.staged("result.npy"), input.shape, input.is_flat);
  std::function<Pipeline&()> pipeline;
  if (!servers) pipeline = [&]() -> Pipeline& { return own.get().all_devices(); };
  MatrixOutcome outcome;
  try {
    outcome.answer = perform_once(algebra, pipeline, stream, input.command,
                                  heeding_signals(input.operands), result);
  } catch (const InputError& error) {
    throw InputError("{}: {}", input.files.front().string(), error.what());
  }
  input.require_unchanged();
  if (input.command.operation == Operation::lu)
    write_npy(run.folder.staged("pivots.npy"), outcome.answer.pivots);
  outcome.own_device = own.used();
  if (!outcome.own_device) run.facts.offloaded_products = outcome.answer.products;
  outcome.run = run.close(watch.seconds());
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

void serve_client(const Options& options, Crew& crew) {
  crew.open_case();
  ServerAlgebra servers = on_servers(crew);
  answer_remote(connect_to(options.client), servers);
  RunFacts unread;
  crew.close_case(unread);
}

}  // namespace viaduct
