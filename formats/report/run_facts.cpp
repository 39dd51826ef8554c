// What any run has to say of its ranks.
#include "formats/report/run_facts.hpp"

#include <fmt/core.h>

#include "formats/report/wording.hpp"

namespace viaduct {

std::string servers_text(const RunFacts& run) {
  const std::int64_t servers = std::ssize(run.servers);
  const std::int64_t sent = run.offloaded_products + run.offloaded_factorisations;
  if (run.may_offload && sent == 0 && run.handed_back == 0) {
    return labelled("idle",
                    fmt::format("{} had nothing to do: no product was large enough to offload",
                                counted(servers, "server")));
  }
  std::string text;
  if (run.may_offload) {
    text +=
        labelled("offloaded",
                 fmt::format("{} and {}, to {} ({})", counted(run.offloaded_products, "product"),
                             counted(run.offloaded_factorisations, "factorisation"),
                             counted(servers, "server"), run.servers.front().device));
  }
  if (run.idle_servers > 0) {
    text += labelled("idle",
                     fmt::format("{} had nothing to do; this case used {}",
                                 counted(run.idle_servers, "server"), servers - run.idle_servers));
  }
  return text;
}

std::string folder_text(const std::filesystem::path& folder) {
  const std::filesystem::path report = folder / "report.html";
  return labelled("results", folder.string()) +
         (exists(report) ? labelled("report", report.string()) : "");
}

}  // namespace viaduct
