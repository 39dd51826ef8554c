// reliability.csv, sensitivity.csv and remedies.csv.
#include "bridge/output/reliability.hpp"
#include "formats/csv_writer.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::string_view estimate_columns = "probability,low,high,reliability_index";

void end_with(const Estimate& estimate, CsvWriter& csv) {
  const auto [probability, low, high, index] = estimate.interval();
  for (const double value : {probability, low, high}) csv.number(static_cast<float>(value));
  (index ? csv.number(static_cast<float>(*index)) : csv.cells("")).end_row();
}

}  // namespace

void write_reliability_tables(const Study& study, const Reliability& found, ResultFiles& folder) {
  CsvWriter csv;
  csv.cells("speed_kmh,line_speed_kmh").cells(estimate_columns).end_row();
  for (auto speed = study.speeds_kmh.begin(); const Estimate& estimate : found.failures.fragility) {
    end_with(estimate, csv.number(*speed).number(static_cast<float>(*speed / design_speed_factor)));
    ++speed;
  }
  folder.write("reliability.csv", csv.take_rows());

  if (!found.influences.empty()) {
    csv.cells("input,first_order,first_order_low,first_order_high,total,total_low,total_high")
        .end_row();
    for (const Influence& influence : found.influences) {
      csv.text(influence_name(study, influence));
      for (const SobolIndex& index : {influence.first, influence.total}) {
        for (const double value : {index.value, index.low, index.high})
          csv.number(static_cast<float>(value));
      }
      csv.end_row();
    }
    folder.write("sensitivity.csv", csv.take_rows());
  }
  if (found.remedies.empty()) return;
  csv.cells("remedy,added_percent").cells(estimate_columns).end_row();
  for (const RemedySearch& search : found.remedies) {
    for (const auto& [percent, estimate] : search.tried)
      end_with(estimate, csv.text(name_of(search.remedy, remedy_names)).number(percent));
  }
  folder.write("remedies.csv", csv.take_rows());
}

}  // namespace viaduct::bridge
