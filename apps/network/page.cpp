// A network's report.html.
#include <fmt/format.h>

#include <numeric>

#include "apps/network/report.hpp"
#include "formats/report/report_parts.hpp"
#include "formats/report/wording.hpp"
#include "neural/model.hpp"
#include "texts/network_script.hpp"

namespace viaduct::network {
namespace {

void add_network_tiles(const NetworkCase& input, const NetworkOutcome& outcome, Page& page) {
  const auto tile = [&](std::string_view label, const std::string& value) {
    page.open("div").add("span", label).add("strong", value).close();
  };
  page.open("div.tiles");
  if (input.table) {
    for (const TargetScore& score : outcome.predictions.scores) {
      if (input.has_accuracy)
        tile(score.name + ", right", fmt::format("{:.1f} %", 100 * score.accuracy));
      if (!input.has_accuracy)
        tile(score.name + ", RMS error", fmt::format("{:.3g}", score.rms_error));
      if (score.r_squared) tile(score.name + ", R²", fmt::format("{:.4f}", *score.r_squared));
    }
    if (input.table->is_held_out)
      tile("Rows that trained", grouped(input.problem.count(Split::training)));
    tile(input.table->is_held_out ? "Rows held out" : "Rows predicted",
         grouped(input.problem.count(Split::test)));
    if (!input.table->is_held_out)
      tile("Rows with a caution", grouped(outcome.predictions.cautioned()));
    page.close();
    return;
  }
  if (outcome.test && input.has_accuracy)
    tile("Test accuracy", fmt::format("{:.2f} %", 100 * outcome.test->accuracy));
  if (outcome.test) tile("Test loss", fmt::format("{:.4g}", outcome.test->loss));
  if (const EpochRecord* kept = outcome.training_state.kept())
    tile("Training loss", fmt::format("{:.4g}", kept->training.loss));
  tile("Parameters", grouped(ModelLayout(input.problem.layers).parameters()));
  if (const auto rate = examples_per_second(input.problem, outcome.training_state))
    tile("Examples a second", grouped(std::llround(*rate)));
  page.close();
}

void add_confusion(const NetworkCase& input, const Confusion& confusion, Page& page) {
  constexpr int max_shown = 20;
  constexpr std::array<std::string_view, 4> wrongs{"number faint", "number", "number some",
                                                   "number many"};
  page.add("h2", "Confusion matrix");
  if (confusion.classes > max_shown) {
    page.add("p", fmt::format("With {} classes it is too large for the page; see confusion.csv.",
                              confusion.classes));
    return;
  }
  Cells head{"Class"};
  std::vector<Cells> rows;
  for (int truth = 0; truth < confusion.classes; ++truth) {
    head.push_back(number(class_name(input, truth)));
    const auto counts = confusion.row(truth);
    const auto all =
        static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
    Cells& row = rows.emplace_back(Cells{class_name(input, truth)});
    for (int guess = 0; guess < confusion.classes; ++guess) {
      const auto count = static_cast<double>(counts[guess]);
      const int shade = count == 0 ? 0 : count < 0.02 * all ? 1 : count < 0.08 * all ? 2 : 3;
      row.emplace_back(grouped(counts[guess]), guess == truth ? "number right" : wrongs.at(shade));
    }
    row.push_back(number(
        all > 0 ? fmt::format("{:.1f} %", 100 * static_cast<double>(counts[truth]) / all) : ""));
  }
  head.push_back(number("Right"));
  page.table("table.confusion", head, rows);
  page.add("p.note", "A row counts the test's examples of one class by what they were taken for.");
}

void add_layers(const TrainingProblem& problem, Page& page) {
  std::vector<Cells> rows{
      {{"input", "name"}, "", "", "", number(text_of(problem.layers.front().extent)), ""}};
  for (const NamedLayer& layer : named_layers(problem)) {
    rows.push_back({{std::string(layer.name), "name"},
                    layer.type,
                    {fmt::to_string(fmt::join(layer.inputs, ", ")), "name"},
                    layer.activation == "linear" ? "" : layer.activation,
                    number(text_of(layer.extent)),
                    number(layer.parameters > 0 ? grouped(layer.parameters) : "")});
  }
  page.add("h2", "Layers")
      .table("table",
             {"Layer", "Type", "Reads", "Activation", number("Shape"), number("Parameters")}, rows);
}

void add_times(const std::vector<StepTime>& times, Page& page) {
  const auto place_among = [](std::vector<std::string_view>& names, std::string_view name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    return std::ranges::find(names, name) - names.begin();
  };
  std::vector<std::string_view> layers;
  std::vector<std::string_view> operations;
  double total = 0;
  for (const StepTime& time : times) {
    place_among(layers, time.layer);
    place_among(operations, time.operation);
    total += time.seconds;
  }
  std::vector rows(layers.size(), Cells(operations.size() + 2, ""));
  std::vector<double> sums(layers.size());
  for (const StepTime& time : times) {
    const auto row = place_among(layers, time.layer);
    sums[row] += time.seconds;
    rows[row].front() = {time.layer, "name"};
    rows[row][1 + place_among(operations, time.operation)] =
        number(grouped(std::llround(1e6 * time.seconds)));
    rows[row].back() = number(fmt::format("{:.1f} %", 100 * sums[row] / total));
  }
  Cells head{"Layer"};
  for (const std::string_view operation : operations)
    head.push_back(number(capitalised(operation)));
  head.push_back(number("Share"));
  page.add("h2", "Time in one step, µs").table("table", head, rows);
  page.add(
      "p.note",
      "Each part was run and awaited by itself, so on a GPU their sum is more than a step takes.");
}

}  // namespace

std::string report_html(const NetworkCase& input, const NetworkOutcome& outcome) {
  const TrainingState& training_state = outcome.training_state;
  const bool diverged = training_state.ending == Conclusion::diverged;
  Page page;
  add_heading(input.name, outcome.run, "Neural network", page);
  page.open(diverged ? "section.verdict fails" : "section.verdict plain");
  page.add("h2", diverged                        ? "Training diverged"
                 : input.saved.is_surrogate      ? "A surrogate's estimates"
                 : training_state.epochs.empty() ? "Predicted"
                                                 : "Trained");
  if (input.saved.is_surrogate) page.add("p", no_verdict);
  if (training_state.epochs.empty()) {
    for (const std::string& text : {input.saved.meaning, input.saved.accuracy}) {
      if (!text.empty()) page.add("p", text);
    }
  }
  page.add("p", fmt::format("{} It took {} on {}.", ending_text(input, outcome),
                            duration(outcome.run.seconds), devices_text(outcome)));
  page.close();
  add_warnings(outcome.warnings, page);
  add_network_tiles(input, outcome, page);
  if (input.table && !outcome.predictions.values.empty() &&
      !(input.table->is_held_out && input.has_accuracy))
    add_predictions(*input.table, outcome.predictions, page);
  if (!training_state.epochs.empty()) {
    page.add("h2", "Learning curves");
    add_figure(
        "curves",
        "Training is marked as each epoch goes, with any dropout, and validation at its end.",
        page);
  }
  if (outcome.confusion.classes > 0) add_confusion(input, outcome.confusion, page);
  if (input.table) add_columns(input.table->coding, page);
  add_layers(input.problem, page);
  if (!outcome.times.empty()) add_times(outcome.times, page);
  page.add("h2", "Inputs");
  add_source(input, page);
  return page.finish(input.name, chart_data(input, outcome), network_script);
}

}  // namespace viaduct::network
