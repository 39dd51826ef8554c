// The tables of a line, and its workbook.
#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/names.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/line/line_outcome.hpp"
#include "bridge/output/fatigue_tables.hpp"
#include "bridge/output/wording.hpp"
#include "formats/csv_writer.hpp"
#include "formats/workbook_writer.hpp"

namespace viaduct::bridge {
namespace {

constexpr const char* register_sheet = "sheet";

/// A table that is made with its first row.
class LazyTable {
 public:
  LazyTable(std::filesystem::path path, std::string_view header)
      : path_(std::move(path)), header_(header) {}

  void add(std::string_view rows) {
    if (rows.empty()) return;
    if (!file_) file_.emplace(path_).write(fmt::format("name,{}", header_));
    file_->write(rows);
  }
  void close() {
    if (file_) file_->close();
  }

 private:
  std::filesystem::path path_;
  std::string_view header_;
  std::optional<OutputFile> file_;
};

std::string speed_rows(const RegisterRow& row, std::span<const TrainRecord> trains) {
  CsvWriter csv;
  for (const TrainRecord& train : trains) {
    csv.text(row.name).number(row.chainage_km);
    csv.text(train.name).number(permitted_line_speed(train.passing_kmh));
    csv.text(train.check).text(name_of(train.verdict, verdict_names));
    csv.number(train.passing_kmh);
    csv.text(train.bands).text(row.route).end_row();
  }
  return csv.take_rows();
}

std::string register_row(const RegisterRow& row, const BridgeRecord& record,
                         std::span<const TrainRecord* const> trains) {
  CsvWriter csv;
  csv.cells(row.cells).cells(record.register_cells);
  for (const TrainRecord* train : trains) {
    if (train == nullptr || !record.is_assessed) {
      csv.text("");
    } else {
      train->passing_kmh ? csv.number(line_speed_for(*train->passing_kmh)) : csv.text("none");
    }
  }
  return csv.end_row().take_rows();
}

void add_train(const TrainRecord& train, std::size_t row, TrainOutcome& outcome) {
  ++outcome.bridges;
  if (train.is_restricted) ++outcome.restricting;
  const double permitted = line_speed_for(train.passing_kmh.value_or(0));
  if (permitted < outcome.lowest_kmh)
    std::tie(outcome.lowest_kmh, outcome.slowest_row) = std::pair(permitted, row);
}

/// The tables in the register's order. A bridge with a fault has a row for each train of the line.
void write_by_row(const LineCase& input, const RecordIndex& index, const OutputFolder& folder,
                  RouteTable& routes, std::vector<TrainOutcome>& trains) {
  LazyTable speeds(folder.staged("permitted_speeds.csv"),
                   "chainage_km,train,permitted_line_speed_kmh,governing_check,verdict,highest_"
                   "passing_speed_kmh,failing_bands_kmh,route\n");
  LazyTable fatigue(folder.staged("fatigue.csv"), fatigue_header);
  LazyTable lives(folder.staged("fatigue_life.csv"), life_header);
  LazyTable fleet(folder.staged("fleet.csv"), fleet_header);
  OutputFile sheet(folder.staged(register_sheet));
  CsvWriter header;
  header.cells(input.headings).cells(register_columns);
  for (const TrainOutcome& train : trains) header.text(train.name + ", km/h");
  sheet.write(header.end_row().take_rows());
  RecordReader reader(index, folder);
  std::vector<const TrainRecord*> own(trains.size());
  for (std::size_t row = 0; row < input.rows.size(); ++row) {
    BridgeRecord record = reader.read(row);
    for (const Train& train : record.is_assessed ? std::span<const Train>() : input.trains)
      record.trains.push_back({.name = train.name, .check = std::string(input_fault_name)});
    for (std::size_t i = 0; i < trains.size(); ++i) {
      const auto found = std::ranges::find(record.trains, trains[i].name, &TrainRecord::name);
      own[i] = found == record.trains.end() || !record.is_assessed ? nullptr : &*found;
      if (own[i] != nullptr) add_train(*own[i], row, trains[i]);
    }
    routes.add(record, own);
    speeds.add(speed_rows(input.rows[row], record.trains));
    sheet.write(register_row(input.rows[row], record, own));
    fatigue.add(record.fatigue_rows);
    lives.add(record.life_rows);
    fleet.add(record.fleet_rows);
  }
  for (LazyTable* table : {&speeds, &fatigue, &lives, &fleet}) table->close();
  sheet.close();
}

void write_ranking(const LineCase& input, const RecordIndex& index, const OutputFolder& folder,
                   LineOutcome& outcome) {
  // A check that only a key asks for has a column only if some bridge has that key.
  std::vector<Rule> rules = all_rules();
  std::erase_if(rules,
                [&](Rule rule) { return rule > Rule::lm71_uplift && !index.rules.contains(rule); });
  OutputFile file(folder.staged("ranking.csv"));
  CsvWriter csv;
  csv.cells("rank,name").cells(first_ranking_columns);
  for (const Rule rule : rules) csv.text(fmt::format("{}_utilisation", definition_of(rule).name));
  csv.cells(last_ranking_columns).cells("route,chainage_km").end_row();
  RecordReader reader(index, folder);
  for (int rank = 1; const std::size_t row : index.ranking()) {
    const BridgeRecord record = reader.read(row);
    csv.number(rank++).text(input.rows[row].name).cells(record.first_cells);
    for (const Rule rule : rules) {
      const auto found =
          std::ranges::find(record.utilisations, rule, &std::pair<Rule, float>::first);
      found == record.utilisations.end() ? csv.text("") : csv.number(found->second);
    }
    csv.cells(record.last_cells).text(input.rows[row].route).number(input.rows[row].chainage_km);
    file.write(csv.end_row().take_rows());
    outcome.add(record);
  }
  file.close();
}

void write_line_workbook(const LineCase& input, const LineOutcome& outcome,
                         const OutputFolder& folder) {
  constexpr std::uintmax_t max_table_bytes = 1'000'000;
  std::vector<Sheet> sheets{{"register", {}, folder.staged(register_sheet)}, {"verdict", {}}};
  std::vector<std::string> too_long;
  for (const std::string table : {"permitted_speeds", "bottlenecks", "speed_profile", "fleet",
                                  "fatigue_life", "fatigue", "ranking"}) {
    const std::filesystem::path file = folder.staged(table + ".csv");
    if (!exists(file)) continue;
    file_size(file) > max_table_bytes ? too_long.push_back(file.filename())
                                      : sheets.push_back({table, {}, file});
  }
  CsvWriter csv;
  csv.cells("item,text").end_row().text("Case").text(input.name).end_row();
  csv.text("Verdict")
      .text(fmt::format("{}: {}", name_of(outcome.verdict(), verdict_names), counts_text(outcome)))
      .end_row();
  for (const auto& [label, text] : findings_of(input, outcome))
    csv.text(capitalised(label)).text(text).end_row();
  if (!too_long.empty())
    csv.text("Only in CSV, for their size")
        .text(fmt::to_string(fmt::join(too_long, ", ")))
        .end_row();
  csv.text("Program")
      .text(fmt::format("viaduct {}, case {}", outcome.run.version, outcome.run.fingerprint))
      .end_row();
  sheets[1].csv = csv.take_rows();
  write_workbook(folder.staged("results.xlsx"), sheets, [](std::string_view heading) {
    return heading.ends_with("train") || heading == "text" || heading == "name" ||
           heading == "detail" || heading == "route";
  });
}

}  // namespace

LineOutcome write_line(const LineCase& input, const RecordIndex& index, const RunFacts& run,
                       OutputFolder& folder) {
  folder.marks();  // so that the records are whole on the disk
  LineOutcome outcome{.run = run, .crossings = index.crossings};
  auto ranking =
      std::async(std::launch::async, [&] { write_ranking(input, index, folder, outcome); });
  const std::vector<std::string> names = index.train_names();
  for (const std::string& name : names) {
    const auto known = std::ranges::find(input.trains, name, &Train::name);
    outcome.trains.push_back(
        {.name = name,
         .category = known == input.trains.end() ? "" : needed_categories_text(*known)});
  }
  RouteTable routes(input, names);
  write_by_row(input, index, folder, routes, outcome.trains);
  outcome.routes = routes.write(folder);
  ranking.get();
  auto workbook =
      std::async(std::launch::async, [&] { write_line_workbook(input, outcome, folder); });
  write_line_report(input, index, outcome, folder);
  workbook.get();
  return outcome;
}

}  // namespace viaduct::bridge
