// The kind of case "records", which the master runs on its own threads.
#include "bridge/output/records.hpp"
#include "bridge/parallel/kinds.hpp"
#include "compute/host.hpp"
#include "formats/report/wording.hpp"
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
    for (const RecordSet* set : sets()) add_new(set->get().readings, input_.readings);
    input_.warnings = warnings();
    return contents_text(input_.present->get()) + "\n";
  }

  std::string run(CaseRun& run) const override {
    const Stopwatch watch;
    run.announce(input_, "reading its records");
    set_blas_threads(1);
    const MeasuredRecords& measured = input_.present->get();
    std::optional<SetComparison> comparison;
    if (input_.earlier) {
      comparison = compare(input_.earlier->get().found, measured.found);
      run.folder.write("changes.csv", changes_csv(*comparison));
    }
    input_.require_unchanged();
    write_records_tables(measured, input_.limit_ms2, run.folder);
    run.folder.write("report.html", records_html(input_, comparison, warnings(), run.facts));
    const RunFacts facts = run.close(watch.seconds());
    run.folder.write("summary.json", summary(comparison, facts));
    return fmt::format("{}: {}, in {}\n", input_.name, contents_text(measured),
                       duration(facts.seconds)) +
           records_lines(measured, input_.limit_ms2) +
           (comparison ? changes_lines(*comparison) : "") + warning_lines(warnings());
  }

 private:
  [[nodiscard]] std::vector<const RecordSet*> sets() const {
    std::vector all{input_.present.get(), input_.earlier.get()};
    std::erase(all, nullptr);
    return all;
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all = input_.warnings;
    for (const RecordSet* set : sets()) add_new(set->get().warnings, all);
    return all;
  }

  [[nodiscard]] std::string summary(const std::optional<SetComparison>& comparison,
                                    const RunFacts& facts) const {
    const MeasuredRecords& measured = input_.present->get();
    Json json = run_json("records", facts);
    json.update({{"sensors", measured.found.sensors},
                 {"passages", measured.found.decays.size()},
                 {"ambient_s", as_written(measured.found.ambient_s)},
                 {"modes", modes_json(measured, input_.limit_ms2)},
                 {"warnings", warnings()}});
    if (comparison)
      json["changed"] = std::ranges::any_of(comparison->changes, &ModeChange::is_significant);
    for (const auto& file : input_.files) json["inputs"]["files"].push_back(file.string());
    json["inputs"].update({{"text", input_.text}, {"changes", input_.changes}});
    json["ranks"] = ranks_json(facts);
    return text_of(json) + "\n";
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
