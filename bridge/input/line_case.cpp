// A line. Each row is laid over the case, and the two are read as the case of one bridge.
#include "bridge/input/line_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/input/bridge_document.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/changes.hpp"
#include "bridge/input/gaps.hpp"
#include "bridge/input/overlay.hpp"
#include "bridge/input/row_document.hpp"
#include "bridge/input/scenario_table.hpp"

namespace viaduct::bridge {
namespace {

/// A ranking has no place for what only a bridge's own report shows.
void refuse_single_bridge_options(const toml::table& given) {
  if (value_at(given, {"measured"}) || value_at(given, {"scenarios"}) ||
      value_at(given, {"sampling", "file"}) ||
      value_at(given, {"reliability", "sensitivity_samples"}) ||
      value_at(given, {"reliability", "remedies"})) {
    throw InputError(
        "a line takes no [measured], [[scenarios]], file of samples, sensitivity_samples or "
        "remedies for all its bridges; give that bridge a case of its own, and name it in "
        "case_file");
  }
}

void keep_to_ranking(BridgeCase& bridge) {
  ReliabilityOptions& options = bridge.study.reliability_options;
  if (options.scheme == Scheme::surrogate)
    throw InputError(
        R"(a line trains no surrogate; set method = "subset", or run this bridge with --bridge)");
  options.sensitivity_samples = 0;
  options.remedies.clear();
  std::ranges::for_each(bridge.scenarios, keep_to_ranking);
}

BridgeCase read_guess(toml::table document, const Guess& guess, const CaseSource& source,
                      const std::string& place) {
  std::string text;
  for (const auto& [key, value] : guess.keys) text += fmt::format("{} = {}\n", key, value);
  toml::table keys = toml::parse(text, place + ":");
  lay_over(keys, document);
  BridgeCase bridge = read_bridge_document(std::move(document), source);
  bridge.changed_keys.values = guess.keys;
  return bridge;
}

/// The first guess stands as the deck that was given, and the others as its scenarios.
BridgeCase read_with_gaps(const Gaps& gaps, const DocumentMaker& make, const CaseSource& source,
                          const std::string& place) {
  std::vector<BridgeCase> cases;
  const std::string ranges = fmt::to_string(fmt::join(gaps.ranges, ", "));
  for (const Guess& guess : gaps.guesses) {
    BridgeCase& own = cases.emplace_back(read_guess(make(), guess, source, place));
    if (cases.size() > 1) own.scenario = guess.name;
    own.unsurveyed = gaps.missing;
    // One sweep of the frequency finds the worst fatigue of all.
    if (gaps.frequencies)
      own.study.fatigue.unknown_frequency =
          cases.size() == 1 ? *gaps.frequencies : UsualRange{1, 1};
    omit(own.study,
         {std::string(survey_name),
          fmt::format("the register has gaps, so the usual ranges are taken: {}", ranges)},
         own.scope);
    if (own.study.waives(survey_name))
      own.scope.assumed.push_back("the bridge lies in the usual ranges: " + ranges);
  }
  BridgeCase given = std::move(cases.front());
  given.scenarios.assign(std::make_move_iterator(cases.begin() + 1),
                         std::make_move_iterator(cases.end()));
  return given;
}

BridgeCase read_without_gaps(toml::table document, const DocumentMaker& make,
                             const CaseSource& source) {
  const bool has_scenarios(value_at(document, {"scenarios"}));
  BridgeCase bridge = read_bridge_document(std::move(document), source);
  if (has_scenarios) read_scenarios(bridge, make);
  return bridge;
}

BridgeCase read_as_case(const CaseSource& source, const RegisterRow& row) try {
  if (!row.error.empty()) throw InputError("{}", row.error);
  CaseSource own = source;
  const DocumentMaker make = row_document_maker(row, own);
  toml::table document = make();
  const Gaps gaps = row.own_case.empty() ? gaps_of(document, row.tracks) : Gaps();
  if (!row.own_case.empty() && lacks_age(document))
    throw InputError("its fatigue needs built_year; give it in the row or in a case");
  if (!gaps.guesses.empty() &&
      (value_at(document, {"scenarios"}) || value_at(document, {"measured"})))
    throw InputError("scenarios and measurements need a whole deck; give it {}",
                     fmt::join(gaps.missing, ", "));
  BridgeCase bridge = gaps.guesses.empty() ? read_without_gaps(std::move(document), make, own)
                                           : read_with_gaps(gaps, make, own, row.place);
  if (bridge.study.layout.tracks < row.tracks)
    throw InputError(
        "it has {} tracks, and its deck has {}; give track_offsets_m, or write 1 if each track has "
        "a deck of its own",
        row.tracks, bridge.study.layout.tracks);
  if (bridge.study.solver && row.own_case.empty())
    bridge.cells = keys_set_by(toml::parse(row.toml));
  return bridge;
} catch (const InputError& error) {
  if (!row.error.empty()) throw;  // which names its row
  throw in_row(error, row.place);
}

LineCase read_table(const toml::table& document, CaseSource source) {
  const CaseValue root(document, "");
  const CaseTable keys = root.table(root.keys()).table("line", keys_of("line"));
  TableFile file = source.text.empty() ? TableFile{source.files.front()}
                                       : keys.at("bridges", "\"bridges.csv\"").table_file(source);
  if (const auto sheet = keys.find("sheet")) file.sheet = sheet->text();
  LineCase line{source, {}, source};
  static_cast<Register&>(line) = read_register(file, document, line);
  if (const auto rate = keys.find("accelerating_ms2"))
    line.traction.accelerating = rate->number_within(0.01, 3);
  if (const auto rate = keys.find("braking_ms2"))
    line.traction.braking = rate->number_within(0.01, 3);
  return line;
}

const RegisterRow& row_named(const CaseValue& wanted, const std::vector<RegisterRow>& rows) {
  const std::string name = wanted.as_typed();
  std::vector<const RegisterRow*> found;
  const auto find = [&](const auto& is_it) {
    for (const RegisterRow& row :
         found.empty() ? std::span(rows) : std::span<const RegisterRow>()) {
      if (is_it(row)) found.push_back(&row);
    }
  };
  find([&](const RegisterRow& row) { return row.name == name; });
  find([&](const RegisterRow& row) { return folded(row.name) == folded(name); });
  find([&](const RegisterRow& row) {
    return "row " + row.place.substr(row.place.rfind(':') + 1) == name;
  });
  if (found.size() == 1) return *found.front();
  if (found.size() > 1) {
    throw InputError(
        R"(the bridges at {} and {} are both named {}; pick one by its row, as in --bridge "row {}")",
        found[0]->place, found[1]->place, quote(name),
        found[1]->place.substr(found[1]->place.rfind(':') + 1));
  }
  std::vector<std::string_view> names(rows.size());
  std::ranges::transform(rows, names.begin(), &RegisterRow::name);
  constexpr std::size_t max_listed = 12;
  throw InputError(
      "the line has no bridge named {}; {}", quote(name),
      names.size() > max_listed ? "ranking.csv has their names" : suggestion(name, names));
}

}  // namespace

BridgeCase read_row(const LineCase& line, const RegisterRow& row) {
  BridgeCase bridge = read_as_case(line.for_rows, row);
  try {
    keep_to_ranking(bridge);
  } catch (const InputError& error) {
    throw in_row(error, row.place);
  }
  for (std::string& reason : lost_changes(line.for_rows.changes, row))
    bridge.scope.not_checked.push_back({"command line", std::move(reason)});
  return bridge;
}

// Only a row with a case of its own can name files that the first has not, and a run must know all
// its files before it starts.
LineCase read_line_document(const toml::table& document, CaseSource source) {
  refuse_single_bridge_options(document);
  LineCase line = read_table(document, std::move(source));
  bool has_plain_bridge = false;
  for (RegisterRow& row : line.rows) {
    if (has_plain_bridge && row.own_case.empty()) continue;
    try {
      BridgeCase bridge = read_row(line, row);
      if (row.own_case.empty()) {
        has_plain_bridge = true;
        line.for_rows.already_read = bridge.already_read;
      } else {
        bridge.warnings.clear();  // which its own row will have
      }
      line.add_notes_of(bridge);
      if (!row.own_case.empty() && !line.trains.empty()) continue;
      line.typical = std::move(bridge.study);
      line.trains = std::move(bridge.trains);
    } catch (const InputError& error) {
      row.error = error.what();
    }
  }
  if (line.trains.empty()) throw InputError("{}", line.rows.front().error);
  return line;
}

bool picks_a_bridge(const toml::table& document) {
  return static_cast<bool>(value_at(document, {"line", "bridge"}));
}

BridgeCase read_picked_bridge(const toml::table& document, CaseSource source) {
  constexpr std::size_t max_name = 100;
  LineCase line = read_table(document, std::move(source));
  const RegisterRow& row =
      row_named(CaseValue(*value_at(document, {"line", "bridge"}).node(), "--bridge"), line.rows);
  BridgeCase bridge = read_as_case(line.for_rows, row);
  bridge.add_notes_of(line);
  std::string name = row.name.substr(0, max_name);
  std::ranges::replace_if(
      name,
      [](unsigned char letter) {
        return letter < 0x80 && std::isalnum(letter) == 0 && letter != '.';
      },
      '_');
  bridge.name += "-" + name;
  if (bridge.project.structure.empty()) bridge.project.structure = row.name;
  return bridge;
}

}  // namespace viaduct::bridge
