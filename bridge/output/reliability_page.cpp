// The part of a bridge's report that tells of its reliability.
#include <fmt/format.h>

#include "bridge/output/reliability.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

Cell four_digits(double value) { return number(fmt::format("{:.4g}", value)); }

void add_design_points(const Study& study, const std::vector<DesignPoint>& points, Page& page) {
  Cells head{"Input", number("Mean")};
  std::vector<Cells> rows{{"Reliability index by FORM", ""}};
  for (const Variable& variable : study.variables)
    rows.push_back(
        {{study.name_of(variable.parameter), "key"}, four_digits(*study.mean[variable.parameter])});
  for (const DesignPoint& point : points) {
    head.push_back(number(fmt::format("Point {}", head.size() - 1)));
    rows.front().push_back(number(fmt::format("{:.2f}", point.index)));
    for (auto row = rows.begin(); const double value : values_at(study, point))
      (++row)->push_back(four_digits(value));
  }
  page.add("h3", "The likeliest bridges that just fail").table("table", head, rows);
}

void add_remedies(const Reliability& found, Page& page) {
  page.add("h3", "What to change").open("ul");
  for (const RemedySearch& search : found.remedies)
    page.add("li", capitalised(remedy_text(search, found.impossible)) + ".");
  page.close();
  add_figure(
      "remedies",
      "The probability of failure with each amount that was tried, and its 95 % interval. A "
      "triangle is an upper bound, and the ring marks the least amount that meets the target.",
      page);
}

}  // namespace

void add_reliability(const BridgeCase& input, const Reliability& found, Page& page) {
  const Study& study = input.study;
  std::string text = fmt::format("A bridge fails by {}. The probability of that is {}, {}.",
                                 limit_state_text(study),
                                 probability_text(exceedance_of(study, found)), scheme_text(found));
  if (study.reliability_options.target_index) {
    text += fmt::format(" The target index of {:g} is met {}.",
                        *study.reliability_options.target_index, target_speed_text(study, found));
  }
  page.add("p", text);
  add_figure(
      "fragility",
      "The probability of failing at a speed or at any lower one, with its 95 % interval shaded. "
      "Where no bridge failed, only the interval's top is known.",
      page);
  if (!found.failures.levels.empty()) {
    add_figure("levels",
               "The probability of passing each utilisation, the highest of a bridge's crossings. "
               "Each colour is one level of the simulation, and the black bar is the result.",
               page);
  }
  if (!found.failures.design_points.empty())
    add_design_points(study, found.failures.design_points, page);
  if (const auto& record = found.failures.surrogate; record && record->unseen_samples > 0) {
    page.add("h3", "The surrogate");
    add_figure(
        "surrogate",
        fmt::format("Trained on {}, it is off by {:.2g} % on {} more that it had not seen. It "
                    "only chose those: whether each fails was simulated. No other figure "
                    "here shows a predicted value.",
                    counted(record->training_samples, "simulated bridge"), 100 * record->error(),
                    grouped(record->unseen_samples)),
        page);
  }
  if (found.surrogate_model) {
    page.add("p.note", fmt::format("{} holds a network that was fitted to these simulations. "
                                   "It estimates other bridges, and has no part in the verdict.",
                                   surrogate_file));
  }
  if (!found.influences.empty()) {
    page.add("h3", "What drives it");
    add_figure(
        "influences",
        "Sobol's indices, with their 95 % intervals: the share of the utilisation's variance "
        "that each input causes alone, and with the others. Inputs that depend on each other "
        "count as one.",
        page);
  }
  if (!found.remedies.empty()) add_remedies(found, page);
}

}  // namespace viaduct::bridge
