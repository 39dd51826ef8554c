// What the summaries of all kinds of case are made of.
#include "formats/report/summary_parts.hpp"

#include <fmt/core.h>
#include <cmath>
#include <fstream>

namespace viaduct {
namespace {

Json stored_summary(const std::filesystem::path& folder) {
  return Json::parse(std::ifstream(folder / "summary.json"), nullptr, false);
}

}  // namespace

double as_written(double value) { return std::stod(fmt::format("{}", static_cast<float>(value))); }

Json run_json(std::string_view kind, const RunFacts& run) {
  Json servers = Json::array();
  for (const auto& [host, device, name] : run.servers) {
    servers.push_back({{"host", host}, {"device", device}, {"name", name}});
  }
  return {{"format", summary_format},
          {"kind", kind},
          {"version", run.version},
          {"fingerprint", run.fingerprint},
          {"launch", run.spawned ? "spawn" : "static"},
          {"workers", run.workers},
          {"servers", servers},
          {"offloaded_products", run.offloaded_products},
          {"seconds", run.seconds}};
}

Json ranks_json(const RunFacts& run) {
  const auto to_microseconds = [](double seconds) { return std::round(1e6 * seconds) / 1e6; };
  Json all = Json::array();
  for (const RunFacts::Rank& rank : run.ranks) {
    all.push_back({{"name", rank.name},
                   {"host", rank.host},
                   {"cores", rank.cores},
                   {"server", rank.server.empty() ? Json() : Json(rank.server)},
                   {"tasks", rank.tasks},
                   {"computing_seconds", to_microseconds(rank.computing)},
                   {"waiting_seconds", to_microseconds(rank.waiting)},
                   {"moving_seconds", to_microseconds(rank.moving)}});
  }
  return all;
}

std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

bool holds_results_of(const std::filesystem::path& folder, const RunFacts& run) {
  const Json summary = stored_summary(folder);
  const auto says = [&](const char* key, std::string_view value) {
    return summary.contains(key) && summary[key] == value;
  };
  return says("fingerprint", run.fingerprint) && says("version", run.version) &&
         !says("ending", "diverged");
}

bool stored_results_pass(const std::filesystem::path& folder) {
  return stored_summary(folder).value("passed", true);
}

}  // namespace viaduct
