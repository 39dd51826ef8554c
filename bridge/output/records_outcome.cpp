// What a case of records has to report.
#include "bridge/output/records_outcome.hpp"

#include "formats/report/wording.hpp"

namespace viaduct::bridge {

RecordsOutcome::RecordsOutcome(const RecordsCase& input)
    : input_(&input), measured_(&input.present->get()), warnings_(input.warnings) {
  if (input.earlier) comparison_ = compare(input.earlier->get().found, measured_->found);
  for (const RecordSet* set : input.sets()) add_new(set->get().warnings, warnings_);
  input.require_unchanged();
}

void RecordsOutcome::write_tables(ResultFiles& files) const {
  if (comparison_) files.write("changes.csv", changes_csv(*comparison_));
  write_records_tables(*measured_, input_->limit_ms2, files);
}

std::string RecordsOutcome::report(const RunFacts& run) const {
  return records_html(*input_, comparison_, warnings_, run);
}

std::string RecordsOutcome::summary(const RunFacts& run) const {
  const Identification& found = measured_->found;
  Json json = run_json("records", run);
  json.update({{"sensors", found.sensors},
               {"passages", found.decays.size()},
               {"ambient_s", as_written(found.ambient_s)},
               {"modes", modes_json(*measured_, input_->limit_ms2)},
               {"warnings", warnings_}});
  if (comparison_)
    json["changed"] = std::ranges::any_of(comparison_->changes, &ModeChange::is_significant);
  for (const auto& file : input_->files) json["inputs"]["files"].push_back(file.string());
  json["inputs"].update({{"text", input_->text}, {"changes", input_->changes}});
  json["ranks"] = ranks_json(run);
  return text_of(json) + "\n";
}

std::string RecordsOutcome::text(const RunFacts& run) const {
  return fmt::format("{}: {}, in {}\n", input_->name, contents_text(*measured_),
                     duration(run.seconds)) +
         records_lines(*measured_, input_->limit_ms2) +
         (comparison_ ? changes_lines(*comparison_) : "") + warning_lines(warnings_);
}

}  // namespace viaduct::bridge
