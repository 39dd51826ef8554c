// The report of a line. Its table is drawn a page at a time, and each bridge's own part is read
// only when that bridge is picked.
#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/line/line_outcome.hpp"
#include "bridge/output/report.hpp"
#include "bridge/output/scope_words.hpp"
#include "bridge/output/wording.hpp"
#include "texts/line_script.hpp"

namespace viaduct::bridge {
namespace {

void add_verdict(const LineCase& input, const LineOutcome& outcome, Page& page) {
  const std::string bridges = counted(std::ssize(input.rows), "bridge");
  add_heading(
      input.name, outcome.run,
      fmt::format("Dynamic analysis of {} in {}", bridges, counted(outcome.crossings, "crossing")),
      page);
  const std::int64_t failing = outcome.count(Verdict::fails);
  const std::array<std::string, 3> headings{
      "Every bridge passes",
      fmt::format("{} of {} fail{}", grouped(failing), bridges, failing == 1 ? "s" : ""),
      "The check is incomplete"};
  page.open(fmt::format("section.verdict {}", name_of(outcome.verdict(), verdict_names)));
  page.add("h2", headings.at(static_cast<std::size_t>(outcome.verdict())));
  std::string text = counts_text(outcome) + ".";
  if (!outcome.leaders.empty())
    text +=
        fmt::format(" The most utilised is {}: {}.", input.rows[outcome.leaders.front().row].name,
                    outcome.leaders.front().headline);
  page.add("p", text);
  const std::vector<LabelledText> findings = findings_of(input, outcome);
  std::vector<Remark> remarks;
  remarks.reserve(findings.size());
  for (const auto& [label, words] : findings) remarks.push_back({label, words});
  add_remarks(remarks, page);
  page.close();
  add_warnings(input.warnings, page);
}

void add_trains(const LineCase& input, const LineOutcome& outcome, Page& page) {
  std::vector<Cells> rows;
  rows.reserve(outcome.trains.size());
  for (const TrainOutcome& train : outcome.trains) {
    rows.push_back({{train.name, "name"},
                    train.category,
                    {fmt::format("{} of {}", grouped(train.restricting), grouped(train.bridges)),
                     train.restricting > 0 ? "number" : "number met"},
                    number(train.lowest_kmh > 0 ? fmt::format("{}", train.lowest_kmh) : "none"),
                    {train.restricting > 0 ? input.rows[train.slowest_row].name : "", "name"}});
  }
  page.add("h2", "Trains");
  page.table("table.design",
             {"Train", "Line category", number("Bridges that restrict it"),
              number("Lowest speed, km/h"), "At"},
             rows);
}

Page page_of(const LineCase& input, const LineOutcome& outcome) {
  Page page;
  add_verdict(input, outcome, page);
  page.add("h2", "Bridges against trains");
  add_figure("map",
             "The permitted line speed of each train on each bridge, in the order of the table "
             "below. Where bridges share a column, the "
             "most restricted shows. Click a bridge to open it.",
             page);
  if (!outcome.routes.empty()) {
    page.add("h2", "Speed profile");
    add_figure("route",
               fmt::format("The fastest run of the train's middle, by rising chainage. It brakes "
                           "at {:g} m/s² and speeds up at {:g} m/s². "
                           "A bridge's line speed holds halfway to its neighbours.",
                           input.traction.braking, input.traction.accelerating),
               page);
    page.add("div#bottlenecks");
  }
  page.add("h2", "Bridges").add("div#ranking");
  page.add("p.note",
           "Click a heading to sort by it, and a bridge to open it. The permitted line speed is "
           "the highest passing speed divided by 1.2. "
           "It leaves out fatigue, and whatever was not checked.");
  page.add("section#bridge");
  add_trains(input, outcome, page);
  page.add("h2", "Inputs and assumptions");
  add_assumptions(outcome.assumptions, page);
  add_source(input, page);
  return page;
}

/// Each train's permitted speed on the bridge, or null if it did not run there.
std::string speeds_json(const BridgeRecord& record, std::span<const TrainOutcome> trains) {
  std::string text;
  for (const TrainOutcome& train : trains) {
    const auto own = std::ranges::find(record.trains, train.name, &TrainRecord::name);
    text += text.empty() ? "" : ",";
    text += own == record.trains.end()
                ? "null"
                : std::to_string(std::lround(line_speed_for(own->passing_kmh.value_or(0))));
  }
  return "[" + text + "]";
}

Json shared_data(const LineCase& input, const LineOutcome& outcome) {
  Json data{{"case", input.files.front().filename().string()},
            {"trains", Json::array()},
            {"routes", Json::array()},
            {"titles",
             {{"line_speed", "nothing but the line speed"},
              {"probability", "the probability of failure"},
              {"input", "a fault in the input"}}}};
  for (const CheckDefinition& check : check_definitions())
    data["titles"][std::string(check.name)] = check.title;
  for (const TrainOutcome& train : outcome.trains) data["trains"].push_back(train.name);
  for (const FleetTrain& member : input.typical.fleet) {
    if (member.is_new) data["newTrain"] = member.train.name;
  }
  for (const RouteProfile& own : outcome.routes) data["routes"].push_back({own.route, own.train});
  return data;
}

std::string route_part(const RouteProfile& route) {
  Json bottlenecks = Json::array();
  for (const auto& [row, permitted_kmh, won, alone] : route.bottlenecks)
    bottlenecks.push_back({row, permitted_kmh, as_written(won), as_written(alone)});
  return fmt::format(
      R"({{"minutes":{:.3f},"barring":{},"holding":{},"bottlenecks":{},"points":{}}})",
      route.minutes_lost, route.barring, route.holding, text_of(bottlenecks, -1), route.drawn);
}

}  // namespace

void write_line_report(const LineCase& input, const RecordIndex& index, const LineOutcome& outcome,
                       const OutputFolder& folder) {
  constexpr std::size_t bridges_per_block = 100;
  const Page page = page_of(input, outcome);
  OutputFile file(folder.staged("report.html"));
  file.write(page.opening(input.name));
  RecordReader reader(index, folder);
  for (std::size_t first = 0; first < input.rows.size(); first += bridges_per_block) {
    std::vector<std::string> cells;
    std::vector<std::string> parts;
    for (std::size_t row = first; row < std::min(first + bridges_per_block, input.rows.size());
         ++row) {
      BridgeRecord record = reader.read(row);
      const RegisterRow& own = input.rows[row];
      cells.push_back(fmt::format(
          "[{},{},{}]", text_of({own.name, own.route, or_null(own.chainage_km), own.place}, -1),
          record.page_cells, speeds_json(record, outcome.trains)));
      parts.push_back(std::move(record.page_part));
    }
    file.write(
        data_block(fmt::format("cells-{}", first), fmt::format("[{}]", fmt::join(cells, ","))));
    file.write(
        data_block(fmt::format("parts-{}", first), fmt::format("[{}]", fmt::join(parts, ","))));
  }
  for (std::size_t i = 0; i < outcome.routes.size(); ++i)
    file.write(data_block(fmt::format("route-{}", i), route_part(outcome.routes[i])));
  Json data = shared_data(input, outcome);
  data.update({{"bridges", input.rows.size()}, {"block", bridges_per_block}});
  file.write(Page::ending(text_of(data, -1), line_script));
  file.close();
}

}  // namespace viaduct::bridge
