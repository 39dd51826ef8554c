// Dense algebra on the pool's servers or in the master.
#include "apps/matrix/driver.hpp"

#include "algebra/once.hpp"
#include "apps/matrix/report.hpp"
#include "formats/npy.hpp"
#include "master/case_run.hpp"
#include "master/own_devices.hpp"
#include "master/pool_algebra.hpp"

namespace viaduct::matrix {
namespace {

std::string drive(const MatrixCase& input, CaseRun& run) {
  const Stopwatch watch;
  run.announce(input, work_text(input));
  OwnDevices own(run);
  std::optional<ServerAlgebra> servers;
  if (!run.pool.servers().empty()) servers.emplace(on_servers(run.pool));
  Algebra& algebra = servers ? static_cast<Algebra&>(*servers) : own.get();
  const bool stream = input.stream.value_or(!servers && input.command.operation == Operation::dot);
  const Sink result = input.shape.empty()
                          ? Sink()
                          : write_npy(run.folder.staged("result.npy"), input.shape, input.is_flat);
  MatrixOutcome outcome;
  outcome.warnings = input.warnings;
  std::function<Pipeline&()> pipeline;
  if (!servers) {
    pipeline = [&]() -> Pipeline& {
      if (input.streaming.is_chosen()) own.get().set_streaming(input.streaming);
      Pipeline& used = own.get().all_devices();
      outcome.streaming = {static_cast<double>(used.chunk_bytes()) / (1 << 20), used.streams()};
      return used;
    };
  } else if (input.streaming.is_chosen()) {
    outcome.warnings.emplace_back(
        "chunk_MiB and streams were not used, because servers did the work; run with --servers 0");
  }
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

/// A matrix case that has been read, ready to be described or run.
class LoadedMatrixCase final : public CaseOf<MatrixCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override {
    return {0, !input_.stream.value_or(false), widest_precision(input_.operands)};
  }
  std::string describe() override { return work_text(input_) + "\n"; }
  std::string run(CaseRun& run) const override { return drive(input_, run); }
};

std::unique_ptr<Case> read(const toml::table& document, CaseSource source) {
  return std::make_unique<LoadedMatrixCase>("matrix",
                                            read_matrix_document(document, std::move(source)));
}

}  // namespace

CaseKind case_kind() { return {"matrix", {"result.npy", "pivots.npy"}, read}; }

}  // namespace viaduct::matrix
