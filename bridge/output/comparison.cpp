// The part of a report that sets a study's peaks beside the moving-load peaks.
#include <fmt/format.h>

#include <algorithm>

#include "bridge/output/report.hpp"
#include "bridge/output/wording.hpp"

namespace viaduct::bridge {
namespace {

Cells train_row(const Study& study, std::size_t train, const Envelope& envelope) {
  const auto cells =
      std::span(envelope).subspan(train * study.speeds_kmh.size(), study.speeds_kmh.size());
  const auto largest = [&](Quantity peak) {
    return std::ranges::max_element(
        cells, {}, [peak](const EnvelopeCell& cell) { return cell[peak].maximum(); });
  };
  Cells row{{study.trains[train].name, "name"}};
  const auto add = [&](Quantity peak, double factor) {
    const Histogram& histogram = (*largest(peak))[peak];
    row.push_back(number(histogram.empty() ? "" : figure(factor * histogram.maximum())));
    return histogram.maximum();
  };
  const auto add_both = [&](Quantity plain, Quantity own, double factor) {
    const double before = add(plain, factor);
    const double after = add(own, factor);
    row.push_back(number(after > 0 ? fmt::format("{:+.0f} %", 100 * (after / before - 1)) : ""));
  };
  add_both(Quantity::plain_acceleration, Quantity::acceleration, 1);
  add_both(Quantity::plain_displacement, Quantity::displacement, 1000);
  if (study.has_vehicles()) {
    add(Quantity::vehicle_acceleration, 1);
    add(Quantity::wheel_unloading, 1);
  }
  return row;
}

void add_failures(const Study& study, const StudyOutcome& outcome, Page& page) {
  std::vector<Cells> rows;
  rows.reserve(outcome.results.first_failures.size());
  for (const auto& [crossing, time] : outcome.results.first_failures) {
    rows.push_back({number(std::to_string(crossing.sample)),
                    {study.trains[crossing.train].name, "name"},
                    number(fmt::format("{:.4g}", crossing.speed_kmh)),
                    number(fmt::format("{:.4g}", time))});
  }
  page.add("h3", "Crossings that did not converge");
  page.add(
      "p.note",
      fmt::format(
          "They count as over the limit, and are left out of the charts. failures.csv has all {}.",
          grouped(outcome.appraisal.failed_crossings)));
  page.table("table", {number("Sample"), "Train", number("Speed, km/h"), number("Time, s")}, rows);
}

}  // namespace

void add_comparison(const Study& study, const StudyOutcome& outcome, Page& page) {
  const auto [plain, own] = comparison_names(study);
  const std::string_view worst = study.samples > 1 ? ", of the worst sample at each speed" : "";
  page.add("h2", fmt::format("{} beside {}", capitalised(own), plain));
  add_figure(
      "comparison",
      fmt::format("Peaks on the deck{}. Dashes are {}: the trains' mean axle loads, constant, on "
                  "the deck's modes{}.",
                  worst, plain, study.attachments.empty() ? "" : ", with no bearings or dampers"),
      page);
  Cells head{
      "Train",          number(capitalised(plain) + ", m/s²"), number(capitalised(own) + ", m/s²"),
      number("Change"), number(capitalised(plain) + ", mm"),   number(capitalised(own) + ", mm"),
      number("Change")};
  if (study.has_vehicles())
    head.insert(head.end(), {number("In a body, m/s²"), number("Unloading")});
  std::vector<Cells> rows;
  for (std::size_t train = 0; train < study.trains.size(); ++train) {
    if (!study.is_linear() || study.trains[train].rides())
      rows.push_back(train_row(study, train, outcome.envelope));
  }
  page.table("table.comparison", head, rows);
  if (study.analysis.refine_speeds) {
    page.add("p.note", "Both are at the given speeds, without the crests between them.");
  } else if (study.samples > 1) {
    page.add("p.note", fmt::format("Of {}, {} are over the limit with {}, and {} with {}.",
                                   counted(study.samples, "bridge"),
                                   grouped(outcome.results.plainly_exceeding), plain,
                                   grouped(outcome.appraisal.exceeding), own));
  }
  if (study.has_vehicles()) {
    add_figure(
        "vehicles",
        fmt::format("The largest acceleration of any body, over its bogies, and the largest share "
                    "of its load that any wheel loses{}. At 1 it would leave the rail.",
                    worst),
        page);
  }
  if (outcome.appraisal.failed_crossings > 0) add_failures(study, outcome, page);
}

}  // namespace viaduct::bridge
