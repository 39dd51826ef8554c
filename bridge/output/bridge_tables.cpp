// The CSV files of a bridge study.
#include "bridge/output/bridge_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bridge/output/calibration.hpp"
#include "bridge/output/design_tables.hpp"
#include "bridge/output/fatigue_tables.hpp"
#include "bridge/output/mode_tables.hpp"
#include "bridge/output/model_outputs.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/solvers/interaction_setup.hpp"

namespace viaduct::bridge {
BridgeTables::BridgeTables(const BridgeCase& input, ResultFiles& folder)
    : study_(&input.study),
      mean_(&input.mean_bridge),
      folder_(&folder),
      rows_(input.study, *input.mean_bridge.model, input.rows),
      keeps_rows_(input.scenario == ballast_names.front()) {}

void BridgeTables::write_headers() {
  for (const auto& [name, header] : rows_.headers()) folder_->append(name, header);
}

void BridgeTables::add(const Task& task, const TaskReport& report, StudyResults& results) {
  const auto append = [&](const std::string& name, std::string_view rows) {
    if (keeps_rows_) folder_->append(name, rows);
  };
  if (results.first_failures.empty() && !report.results.first_failures.empty())
    append("failures.csv", TaskRows::failures_header);
  for (const auto& [name, rows] : report.rows) append(name, rows);
  results.merge(report.results);
  if (report.parts.empty()) return;
  const std::string rows = rows_.sample_rows(task, report.values, report.parts, results);
  if (!rows.empty()) append("samples.csv", rows);
}

void BridgeTables::finish(const BridgeOutcome& whole) const {
  const StudyOutcome& outcome = whole.as_given();
  folder_->write("envelope.csv", envelope_table(whole));
  write_design_tables(whole, *folder_);
  write_fatigue_tables(whole, *folder_);
  write_calibration_tables(*whole.as_given().input, *folder_);
  if (const auto rows = output_rows(whole); !rows.empty())
    folder_->write("outputs.csv", output_table(rows));
  if (study_->analysis.examined != Examined::governing) write_profiles(outcome.results.profiles);
  if (study_->is_random()) write_reliability_tables(*study_, outcome.reliability, *folder_);
  write_surrogate(whole, *folder_);
  write_mode_tables(*mean_, *folder_);
  if (study_->way.irregularity) write_track(outcome);
}

// Far enough each way for another case to read it back, and repeat the governing crossing.
void BridgeTables::write_track(const StudyOutcome& outcome) const {
  const Profile profile = profile_of(*study_, outcome.history.crossing.sample);
  const double reach = study_->longest_train().length() +
                       mean_->speed(study_->speeds_kmh.back()) *
                           std::max(Suspension::longest_settling, 2 * mean_->free_seconds());
  const auto first = -static_cast<std::int64_t>(reach / profile.spacing + 1);
  const auto count =
      static_cast<std::size_t>((2 * reach + mean_->structure->length()) / profile.spacing + 3);
  CsvWriter csv;
  csv.cells("x_m,level_mm").end_row();
  for (std::int64_t cell = first; const double level : profile.levels(first, count)) {
    csv.number(static_cast<double>(cell++) * profile.spacing)
        .number(static_cast<float>(1000 * level))
        .end_row();
  }
  folder_->write("profile.csv", csv.take_rows());
}

void BridgeTables::write_profiles(const Profiles& profiles) const {
  CsvWriter csv;
  csv.cells("effect,x_m,offset_m,min,max").end_row();
  for (const auto& [effect, ranges] : profiles) {
    if (effect == Effect::output) continue;
    for (auto location = mean_->model->channels_of(effect)->locations.begin();
         const auto [low, high] : ranges) {
      csv.text(definition_of(effect).column).number(static_cast<float>(location->x));
      csv.number(static_cast<float>(location->offset)).number(low).number(high).end_row();
      ++location;
    }
  }
  folder_->write("along_deck.csv", csv.take_rows());
}

}  // namespace viaduct::bridge
