// envelope.csv: the statistics of each train's peaks at each speed.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bridge/output/bridge_tables.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::array percentiles{5, 50, 95, 99};

/// One train at one speed, in one scenario.
struct ScenarioCell {
  const ScenarioOutcome* scenario;
  const EnvelopeCell* cell;

  [[nodiscard]] double share_over_limit() const {
    return static_cast<double>(cell->over_limit) /
           static_cast<double>(scenario->study().samples_in_envelope());
  }
};

const ScenarioCell& highest(const std::vector<ScenarioCell>& cells, Quantity quantity) {
  return *std::ranges::max_element(
      cells, {}, [=](const ScenarioCell& one) { return (*one.cell)[quantity].maximum(); });
}

void add_statistics(const Histogram& histogram, CsvWriter& csv) {
  const auto add = [&](double value) {
    histogram.empty() ? csv.text("") : csv.number(static_cast<float>(value));
  };
  add(histogram.mean());
  for (const int percent : percentiles) add(histogram.quantile(percent / 100.0));
  add(histogram.maximum());
}

}  // namespace

std::string envelope_table(const BridgeOutcome& outcome) {
  const Study& study = outcome.as_given().study();
  const bool has_own =
      outcome.has_scenarios() && outcome.scenarios[1].study().ballast == Ballast::as_given;
  std::vector<std::string_view> trains;
  std::map<std::pair<std::size_t, double>, std::vector<ScenarioCell>> rows;
  for (const ScenarioOutcome& scenario :
       std::span(outcome.scenarios).first(has_own ? outcome.scenarios.size() : 1)) {
    for (std::size_t number = 0; const EnvelopeCell& cell : scenario.envelope) {
      const std::string& name = scenario.study().train_of(number).name;
      const std::size_t train = std::ranges::find(trains, name) - trains.begin();
      if (train == trains.size()) trains.emplace_back(name);
      rows[{train, scenario.study().speed_kmh_of(number++)}].push_back({&scenario, &cell});
    }
  }

  CsvWriter csv;
  csv.text("train").text("speed_kmh");
  std::vector<QuantityDefinition> columns(quantities.begin(), quantities.end());
  std::erase_if(columns, [&](const QuantityDefinition& row) { return !row.is_in(study); });
  for (const QuantityDefinition& row : columns) {
    csv.text(fmt::format("mean_{}", row.column));
    for (const int percent : percentiles) csv.text(fmt::format("p{:02}_{}", percent, row.column));
    csv.text(fmt::format("max_{}", row.column));
  }
  csv.text("share_over_limit");
  if (!study.is_linear()) csv.text("failed_crossings");
  if (has_own) csv.text("scenario");
  csv.end_row();
  for (const auto& [place, cells] : rows) {
    csv.text(trains[place.first]).number(place.second);
    for (const QuantityDefinition& row : columns)
      add_statistics((*highest(cells, row.quantity).cell)[row.quantity], csv);
    csv.number(std::ranges::max(cells, {}, &ScenarioCell::share_over_limit).share_over_limit());
    std::int64_t failed = 0;
    for (const ScenarioCell& one : cells) failed += one.cell->failed;
    if (!study.is_linear()) csv.number(failed);
    if (has_own) csv.text(highest(cells, Quantity::acceleration).scenario->name());
    csv.end_row();
  }
  return csv.take_rows();
}

}  // namespace viaduct::bridge
