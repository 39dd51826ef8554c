// The results at the named points, outputs and bearings of a finite-element model.
#include "bridge/output/model_outputs.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "bridge/checks/check_evaluator.hpp"
#include "bridge/input/importers/fe_importer.hpp"
#include "bridge/output/wording.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

/// Absent if the study has not found it at every crossing.
std::optional<Range> trains_range(const ScenarioOutcome& scenario, Effect effect, std::size_t i) {
  const auto profile = scenario.results.profiles.find(effect);
  if (profile == scenario.results.profiles.end() || scenario.appraisal.failed_crossings > 0)
    return std::nullopt;
  return profile->second[i];
}

OutputRow row_of(const ScenarioOutcome& scenario, const Output& output, std::size_t i) {
  Study study = scenario.study();
  if (output.determinant_length) study.limits.determinant_length = output.determinant_length;
  const BridgeSample& mean = scenario.input->mean_bridge;
  const OutputChannels& channels = *mean.model->channels_of(Effect::output);
  const CodeFactors code = factors_at(study, mean, channels.locations[i].x);
  OutputRow row{.name = output.name,
                .quantity = output.quantity,
                .site = output.site,
                .lm71 = output.unit * channels.lm71.ranges[i].with_sw0,
                .has_statics = output.has_statics,
                .change = output.change};
  const auto of_trains = trains_range(scenario, Effect::output, i);
  const DesignValue value = design_value(study, mean, channels, i, of_trains.value_or(Range()));
  if (output.permanent) row.permanent = output.unit * value.permanent;
  if (of_trains) row.trains = output.unit * *of_trains;
  // The main girders' factors hold for a bearing, but are too low for a slab or a cross girder.
  const bool is_bearing = i < fe_files_of(*scenario.input)->model()->bearings().size();
  if (!is_bearing && !output.determinant_length) return row;
  row.lm71_factor = study.limits.lm71_factor * code.lm71;
  row.track_defects = code.track_defects;
  if (!of_trains) return row;
  row.traffic = output.unit * value.traffic();
  row.governing = {value.governing(&Range::low), value.governing(&Range::high)};
  if (output.permanent) row.total = output.unit * value.total;
  return row;
}

std::vector<OutputRow> rows_of(const ScenarioOutcome& scenario) {
  const FeModel& model = *fe_files_of(*scenario.input)->model();
  std::vector<OutputRow> rows;
  std::size_t point =
      scenario.input->mean_bridge.model->points.locations.size() - model.points().size();
  for (const auto& [name, node] : model.points()) {
    for (const Effect effect : {Effect::acceleration, Effect::displacement}) {
      rows.push_back({.name = name,
                      .quantity = std::string(definition_of(effect).column),
                      .site = model.placed().node_text(node),
                      .trains = trains_range(scenario, effect, point)});
    }
    ++point;
  }
  for (std::size_t i = 0; i < model.outputs().size(); ++i)
    rows.push_back(row_of(scenario, model.outputs()[i], i));
  std::rotate(rows.end() - std::ssize(model.outputs()),
              rows.end() - std::ssize(model.outputs()) + std::ssize(model.bearings()), rows.end());
  return rows;
}

void widen(OutputRow& row, const OutputRow& other) {
  if (row.traffic && other.traffic) {
    if (other.traffic->low < row.traffic->low) row.governing[0] = other.governing[0];
    if (other.traffic->high > row.traffic->high) row.governing[1] = other.governing[1];
  }
  for (const auto column : {&OutputRow::permanent, &OutputRow::lm71, &OutputRow::trains,
                            &OutputRow::traffic, &OutputRow::total}) {
    if (!(other.*column)) (row.*column).reset();
    if (row.*column) (row.*column)->widen(*(other.*column));
  }
  row.lm71_factor = row.lm71_factor ? std::max(row.lm71_factor, other.lm71_factor) : std::nullopt;
  row.track_defects = std::max(row.track_defects, other.track_defects);
  if (!other.lm71_factor) row.lm71_factor = row.track_defects = std::nullopt;
  row.has_statics = row.has_statics && other.has_statics;
  row.change = std::max(row.change, other.change);
}

std::string_view basis_name(const OutputRow& row) {
  if (!row.lm71) return "";
  return row.has_statics ? "modes and statics" : "modes";
}

/// The ending of a quantity's name, and the unit in which the report shows it.
struct ShownUnit {
  std::string_view ending, name;
  double factor;
};

const ShownUnit& shown_unit(std::string_view quantity) {
  static constexpr auto units = std::to_array<ShownUnit>({{"_Pa", "MPa", 1e-6},
                                                          {"_N", "kN", 1e-3},
                                                          {"_Nm", "kN·m", 1e-3},
                                                          {"_N_per_m", "kN/m", 1e-3},
                                                          {"_Nm_per_m", "kN·m/m", 1e-3},
                                                          {"_ms2", "m/s²", 1},
                                                          {"_m", "mm", 1e3}});
  return *std::ranges::find_if(
      units, [=](const ShownUnit& own) { return quantity.ends_with(own.ending); });
}

}  // namespace

std::vector<OutputRow> output_rows(const BridgeOutcome& outcome) {
  if (fe_files_of(*outcome.as_given().input) == nullptr) return {};
  std::vector<OutputRow> rows;
  for (const ScenarioOutcome& scenario : outcome.scenarios) {
    for (OutputRow& own : rows_of(scenario)) {
      const auto known = std::ranges::find_if(rows, [&](const OutputRow& row) {
        return row.name == own.name && row.quantity == own.quantity;
      });
      known == rows.end() ? rows.push_back(std::move(own)) : widen(*known, own);
    }
  }
  return rows;
}

std::string output_table(std::span<const OutputRow> rows) {
  CsvWriter csv;
  csv.cells("name,quantity");
  for (const char* pair : {"permanent", "lm71", "trains", "traffic", "total", "governs"})
    csv.cells(fmt::format("{0}_min,{0}_max", pair));
  csv.cells("lm71_factor,track_defects,basis,unconverged_percent,site").end_row();
  for (const OutputRow& row : rows) {
    csv.text(row.name).text(row.quantity);
    for (const auto& range : {row.permanent, row.lm71, row.trains, row.traffic, row.total})
      range ? csv.number(range->low).number(range->high) : csv.text("").text("");
    for (const Traffic traffic : row.governing) csv.text(name_of(traffic, traffic_names));
    const auto add = [&](std::optional<double> value) {
      value&& row.lm71 ? csv.number(static_cast<float>(*value)) : csv.text("");
    };
    add(row.lm71_factor);
    add(row.track_defects);
    csv.text(basis_name(row));
    add(std::round(1e3 * row.change) / 10);
    csv.text(row.site).end_row();
  }
  return csv.take_rows();
}

void add_outputs(const BridgeOutcome& outcome, Page& page) {
  constexpr double notable_change = 0.05;
  std::vector<Cells> cells;
  for (const OutputRow& row : output_rows(outcome)) {
    const ShownUnit& shown = shown_unit(row.quantity);
    const auto amounts = [&](std::optional<Range> range, double factor = 1) {
      if (!range) return number("");
      const std::string low = figure(factor * shown.factor * range->low);
      const std::string high = figure(factor * shown.factor * range->high);
      return number(low == high ? low : fmt::format("{} to {}", low, high));
    };
    cells.push_back(
        {{row.name, "name"},
         {row.site, "where"},
         fmt::format("{}, {}", row.quantity.substr(0, row.quantity.rfind(shown.ending)),
                     shown.name),
         amounts(row.permanent),
         row.lm71_factor ? amounts(row.lm71, *row.lm71_factor) : number(""),
         amounts(row.trains),
         amounts(row.total),
         {row.lm71 ? fmt::format("{:.1f} %, {}", 100 * row.change, basis_name(row)) : "",
          row.change > notable_change ? "where beyond" : "where"}});
  }
  if (cells.empty()) return;
  page.add("h3", "Named points, stresses, forces and bearings");
  page.table("table.design",
             {"Name", "At", "Quantity", number("Permanent"), number("α·Φ·LM71"),
              number("One train"), number("Total"), "Unconverged"},
             cells);
  page.add(
      "p.note",
      "These are characteristic values, with the signs of the model. A bearing's force is positive "
      "if it presses. One train has no factor. The total is the permanent load and the worse of "
      "the static loads and the trains, which there have the factor for track defects and α·Φ·LM71 "
      "on any other track. A bearing has the factors of the main girders. An output has factored "
      "values only if it has determinant_length_m. The last column is the change under LM71 or one "
      "axle with half of the modes and static axle cases.");
}

}  // namespace viaduct::bridge
