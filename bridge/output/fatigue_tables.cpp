// The tables of fatigue, and fleet.csv.
#include "bridge/output/fatigue_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

/// A row of figures, in which one that is not finite is an empty cell.
class Row {
 public:
  Row(CsvWriter& csv, std::string_view first_cells) : csv_(&csv) {
    if (!first_cells.empty()) csv.cells(first_cells);
  }
  Row& text(std::string_view text) {
    csv_->text(text);
    return *this;
  }
  Row& numbers(std::initializer_list<double> values) {
    for (const double value : values)
      std::isfinite(value) ? csv_->number(static_cast<float>(value)) : csv_->text("");
    return *this;
  }
  void end() { csv_->end_row(); }

 private:
  CsvWriter* csv_;
};

constexpr double none = HUGE_VAL;

std::string by_speed(std::span<const WorstDetail> details) {
  CsvWriter csv;
  csv.cells("detail,train,track,speed_kmh,damage_per_passage").end_row();
  for (const auto& [scenario, study, detail, found, speeds_kmh, within_tolerance] : details) {
    for (auto service = study->fatigue.traffic.begin();
         const std::vector<float>& damages : found->against_speed) {
      const double track = service->track ? static_cast<double>(*service->track + 1) : none;
      for (std::size_t i = 0; i < damages.size(); ++i)
        Row(csv, {})
            .text(detail->name)
            .text(service->train.name)
            .numbers({track, speeds_kmh[i], damages[i]})
            .end();
      ++service;
    }
  }
  return csv.take_rows();
}

std::string by_year(std::span<const WorstDetail> details) {
  CsvWriter csv;
  csv.cells("detail,year,damage_in_year,damage").end_row();
  for (const auto& [scenario, study, detail, found, speeds_kmh, within_tolerance] : details) {
    for (int year = study->fatigue.first_year(); year < study->fatigue.end_year(); ++year) {
      const double after = damage_until(*study, found->passages, year + 1);
      Row(csv, {})
          .text(detail->name)
          .numbers({static_cast<double>(year), after - damage_until(*study, found->passages, year),
                    after})
          .end();
    }
  }
  return csv.take_rows();
}

std::string by_sample(std::span<const WorstDetail> details) {
  CsvWriter csv;
  csv.cells("detail,probability,damage,remaining_life_years").end_row();
  for (const auto& [scenario, study, detail, found, speeds_kmh, within_tolerance] : details) {
    const auto count = static_cast<double>(found->of_samples.size());
    for (double rank = 0.5; const Life& life : found->of_samples)
      Row(csv, {})
          .text(detail->name)
          .numbers({rank++ / count, life.total, life.remaining_years})
          .end();
  }
  return csv.take_rows();
}

}  // namespace

std::string fatigue_rows(std::span<const WorstDetail> details, std::string_view first_cells) {
  CsvWriter csv;
  for (const auto& [scenario, study, detail, found, speeds_kmh, within_tolerance] : details) {
    const Fatigue& fatigue = study->fatigue;
    for (auto passage = found->passages.begin(); const Service& service : fatigue.traffic) {
      const double per_year = damage_per_year(*study, service, *passage);
      Row(csv, first_cells)
          .text(detail->name)
          .text(service.train.name)
          .numbers({service.speed_kmh, passage->damage, per_year, service.per_day,
                    service.track ? static_cast<double>(*service.track + 1) : none,
                    service.from_year, service.to_year,
                    per_year * service.years_within(fatigue.first_year(), fatigue.end_year()),
                    passage->largest_range_mpa})
          .end();
      ++passage;
    }
  }
  return csv.take_rows();
}

std::string life_rows(std::span<const WorstDetail> details, std::string_view first_cells) {
  CsvWriter csv;
  for (const auto& [scenario, study, detail, found, speeds_kmh, within_tolerance] : details) {
    Row row(csv, first_cells);
    row.text(detail->name)
        .numbers({found->x, found->life.past, found->life.total, found->life.remaining_years,
                  found->design_life().total, found->design_life().remaining_years,
                  within_tolerance, found->equivalent_lambda});
    const LambdaCheck own =
        found->lambda.value_or(LambdaCheck{{none, none, none, none}, none, none, none, none});
    row.numbers({own.lambda, own.factors[0], own.factors[1], own.factors[2], own.factors[3],
                 own.phi, own.lm71_range_mpa, own.utilisation()})
        .text(scenario)
        .end();
  }
  return csv.take_rows();
}

std::string fleet_rows(std::span<const FleetRatio> ratios, std::string_view first_cells) {
  CsvWriter csv;
  for (const FleetRatio& own : ratios) {
    Row(csv, first_cells)
        .text(own.train)
        .text(own.quantity)
        .numbers({own.ratio()})
        .text(own.is_worse() ? "true" : "false")
        .numbers({own.value, own.present})
        .text(own.present_train)
        .numbers({own.x})
        .text(own.scenario)
        .end();
  }
  return csv.take_rows();
}

void write_fatigue_tables(const BridgeOutcome& outcome, ResultFiles& folder) {
  if (!outcome.fleet.empty())
    folder.write("fleet.csv", std::string(fleet_header) + fleet_rows(outcome.fleet));
  const std::vector<WorstDetail> details = outcome.worst_details();
  if (details.empty()) return;
  folder.write("fatigue.csv", std::string(fatigue_header) + fatigue_rows(details));
  folder.write("fatigue_life.csv", std::string(life_header) + life_rows(details));
  folder.write("fatigue_speeds.csv", by_speed(details));
  folder.write("fatigue_years.csv", by_year(details));
  if (std::ranges::any_of(details,
                          [](const WorstDetail& own) { return !own.found->of_samples.empty(); }))
    folder.write("fatigue_samples.csv", by_sample(details));
}

}  // namespace viaduct::bridge
