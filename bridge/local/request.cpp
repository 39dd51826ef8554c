// What Python and Octave ask of viaduct.
#include "bridge/local/request.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "bridge/input/overlay.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/local/local_study.hpp"
#include "bridge/local/one_crossing.hpp"
#include "bridge/local/script_case.hpp"
#include "bridge/output/history_table.hpp"
#include "bridge/output/mode_tables.hpp"
#include "compute/cores.hpp"
#include "formats/casefile/document.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::bridge {
namespace {

using Request = std::shared_ptr<Json>;

/// A request's case, with its text read.
struct OpenedCase {
  explicit OpenedCase(const Request& request) : source(source_of_request(request)) {
    refuse_solvers(source);
    document = source.text.empty()
                   ? load_document(source, is_table_of_bridges(source.files.front()))
                   : parse_document(source.text, source.files.front(), source.changes);
  }

  /// Modes and a single crossing need no speeds, and a line has its own.
  void complete_traffic() {
    const auto has = [&](const char* key) { return value_at(document, {"traffic", key}); };
    if (picks_a_bridge(document)) return;
    if (!has("trains")) source.changes.emplace_back("traffic.trains=HSLM-A1");
    if (!has("speeds_kmh") && !has("line_speed_kmh"))
      source.changes.emplace_back("traffic.speeds_kmh=200");
  }

  CaseSource source;
  toml::table document;
};

/// Absent if the request does not have it.
std::optional<double> number_in(const Json& request, const char* key, double least, double most) {
  const Json given = request.value(key, Json());
  if (given.is_null()) return std::nullopt;
  if (!given.is_number() || given < least || given > most)
    throw InputError("{} is {}, but must be a number from {:g} to {:g}", key, text_of(given), least,
                     most);
  return given.get<double>();
}

std::int64_t sample_asked(const Json& request) {
  const double sample = number_in(request, "sample", 0, max_samples).value_or(mean_sample);
  if (sample != std::floor(sample)) throw InputError("sample is {}, but must be whole", sample);
  return static_cast<std::int64_t>(sample);
}

BridgeCase read_asked_bridge(const Request& request) {
  OpenedCase opened(request);
  opened.complete_traffic();
  return read_one_bridge(opened.document, opened.source);
}

std::string scenario_asked(const Json& request) {
  const Json name = request.value("scenario", Json());
  return name.is_null() ? "" : name.get<std::string>();
}

HistoryForm form_asked(const Json& request) {
  return request.value("binary", false) ? HistoryForm::floats : HistoryForm::text;
}

void refuse_endless_tables(const BridgeCase& input) {
  constexpr std::int64_t max_rows = 50'000'000;
  const Study& study = input.study;
  const bool lists_crossings = input.rows.crossings || study.analysis.examined == Examined::all;
  const std::int64_t rows = lists_crossings      ? study.crossings()
                            : input.rows.samples ? study.samples
                                                 : 0;
  if (rows <= max_rows) return;
  throw InputError(
      "its tables would have {} rows, and at most {} are held in memory; set samples and crossings "
      "to false in output, or use run",
      grouped(rows), grouped(max_rows));
}

HeldFiles analyse_request(const Request& request) {
  const auto threads =
      static_cast<int>(number_in(*request, "threads", 1, 4096).value_or(available_cores()));
  const OpenedCase opened(request);
  AnyCase input = read_any_case(opened.document, opened.source);
  if (const auto* records = std::get_if<RecordsCase>(&input)) return study_records(*records, false);
  if (const auto* line = std::get_if<LineCase>(&input)) {
    HeldFiles files = study_line(*line, threads, std::filesystem::temp_directory_path());
    for (const char* name : {"report.html", "results.xlsx"}) files.erase(name);
    return files;
  }
  auto& bridge = std::get<BridgeCase>(input);
  refuse_endless_tables(bridge);
  solve_scenarios(bridge);
  return StudiedBridge(std::move(bridge), {.threads = threads}).files(form_asked(*request));
}

void add_summary(std::string_view kind, const BridgeCase& input, const Json& own,
                 HeldFiles& files) {
  Json summary{{"format", summary_format}, {"kind", kind}, {"version", version}};
  summary.update(own);
  summary["warnings"] = input.warnings;
  files.write("summary.json", text_of(summary));
}

HeldFiles modes_request(const Request& request) {
  const BridgeCase input = solved(read_asked_bridge(request), scenario_asked(*request));
  const BridgeSample bridge = sample_of(input, sample_asked(*request));
  HeldFiles files;
  write_mode_tables(bridge, files);
  add_summary("modes", input,
              {{"first_frequency_hz", as_written(bridge.first_frequency() / two_pi)}}, files);
  return files;
}

/// A train that the case lacks takes the place of the case's own.
HeldFiles history_request(const Request& request) {
  const auto speed_kmh = number_in(*request, "speed_kmh", 1e-3, highest_speed_kmh);
  const Json train = request->value("train", Json());
  if (!speed_kmh || train.is_null()) throw InputError("a history needs a train and speed_kmh");
  std::optional<BridgeCase> given;
  if (train.is_string()) given = read_asked_bridge(request);
  const std::string name = train.is_string() ? train.get<std::string>() : "";
  const auto is_named = [&](const Train& own) { return folded(own.name) == folded(name); };
  const auto has_it = [&](const BridgeCase* own) {
    return std::ranges::any_of(own->trains, is_named);
  };
  const bool is_own = given && std::ranges::any_of(scenarios_of(*given), has_it);
  if (!is_own) {
    (*request)["changes"]["traffic.trains"] = Json::array({train});
    try {
      given = read_asked_bridge(request);
    } catch (const InputError& error) {
      throw InputError("{}", boost::replace_first_copy(std::string(error.what()),
                                                       "--set: traffic.trains has", "train is"));
    }
    if (given->trains.size() > 1 + given->study.fleet.size())
      throw InputError(R"({} is a family of trains; name one, such as {})", quote(name),
                       quote(given->trains.front().name));
  }
  const std::string chosen = is_own ? name : given->trains.front().name;
  const BridgeCase input = solved(std::move(*given), scenario_asked(*request));
  const OneCrossing one(
      input, {chosen, *speed_kmh, sample_asked(*request), number_in(*request, "x_m", 0, 1e6)});
  one.require_whole();
  Json own{{"train", one.study.trains[one.history.crossing.train].name}, {"speed_kmh", *speed_kmh}};
  for (const Signal& signal : one.history.signals)
    own["x_m"][std::string(definition_of(signal.effect).column)] = as_written(signal.location.x);
  HeldFiles files;
  write_history(one.history, form_asked(*request), files);
  add_summary("history", input, own, files);
  return files;
}

HeldFiles files_for(const Request& request) {
  const std::string ask = request->at("ask");
  if (ask == "write") {
    HeldFiles files;
    files.write("arguments", text_of(write_request(request)));
    return files;
  }
  const SerialBlas serial;
  if (ask == "analyse") return analyse_request(request);
  if (ask == "modes") return modes_request(request);
  if (ask == "history") return history_request(request);
  throw InputError("{} is no request that this version knows", quote(ask));
}

Reply refusal(Reply::Status status, std::string message) {
  if (constexpr std::string_view option = "--set"; message.starts_with(option))
    message.replace(0, option.size(), "changes");
  Reply reply{status};
  reply.files.write("error", message);
  return reply;
}

}  // namespace

Reply reply_to(std::string_view request, Watch& watch) {
  using enum Reply::Status;
  const Watched watched(&watch);
  try {
    return {done, files_for(std::make_shared<Json>(Json::parse(request)))};
  } catch (const Stopped& error) {
    return refusal(stopped, error.what());
  } catch (const InputError& error) {
    return refusal(bad_input, error.what());
  } catch (const Json::exception& error) {
    return refusal(bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return refusal(no_room, "out of memory");
  } catch (const std::exception& error) {
    return refusal(failed, error.what());
  }
}

}  // namespace viaduct::bridge
