// The kind of case "records", which the master runs on its own threads.
#include "bridge/output/records_outcome.hpp"
#include "bridge/parallel/kinds.hpp"
#include "compute/host.hpp"
#include "master/case_run.hpp"

namespace viaduct::bridge {
namespace {

/// A case of records that has been read, ready to be described or run.
class LoadedRecords final : public CaseOf<RecordsCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override {
    return {.workers = 0, .uses_servers = false};
  }
  [[nodiscard]] bool writes(std::string_view file) const override {
    return file != "changes.csv" || input_.earlier;
  }

  std::string describe() override {
    for (const RecordSet* set : input_.sets()) {
      add_new(set->get().readings, input_.readings);
      add_new(set->get().warnings, input_.warnings);
    }
    return contents_text(input_.present->get()) + "\n";
  }

  std::string run(CaseRun& run) const override {
    const Stopwatch watch;
    run.announce(input_, "reading its records");
    set_blas_threads(1);
    const RecordsOutcome outcome(input_);
    outcome.write_tables(run.folder);
    run.folder.write("report.html", outcome.report(run.facts));
    const RunFacts facts = run.close(watch.seconds());
    run.folder.write("summary.json", outcome.summary(facts));
    return outcome.text(facts);
  }
};

std::unique_ptr<Case> read_records_case(const toml::table& document, CaseSource source) {
  return std::make_unique<LoadedRecords>("records",
                                         read_records_document(document, std::move(source)));
}

}  // namespace

CaseKind records_kind() {
  CaseKind kind{"records", {"changes.csv", "report.html"}, read_records_case, "files"};
  kind.result_files.insert(kind.result_files.begin(), records_files.begin(), records_files.end());
  return kind;
}

}  // namespace viaduct::bridge
