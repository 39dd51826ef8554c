// Options as a command line again, for the ranks.
#include "master/options.hpp"

#include <fmt/core.h>

#include "base/environment.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct {

std::vector<std::string> command_line(const Options& options) {
  const bool serves = options.command == Options::Command::serve;
  std::vector<std::string> words{own_executable(), serves                   ? "serve"
                                                   : options.client.empty() ? "run"
                                                                            : "algebra"};
  for (const auto& path : serves ? std::vector{options.spool} : options.cases)
    words.push_back(path.string().starts_with('-') || path == ":" ? "." / path : path);
  const auto add = [&](std::string_view option, const auto& value) {
    words.push_back(fmt::format("--{}={}", option, value));
  };
  const auto add_if_changed = [&](std::string_view option, auto member) {
    if (options.*member != Options().*member) add(option, options.*member);
  };
  for (const std::string& change : options.changes) words.push_back(as_option(change));
  for (const std::string& solver : options.solvers) add("allow-solver", solver);
  for (const std::string& job : options.jobs) add("job", job);
  add_if_changed("client", &Options::client);
  if (options.out) add("out", options.out->string());
  if (options.workers) add("workers", *options.workers);
  if (options.servers) add("servers", *options.servers);
  add_if_changed("device", &Options::device);
  if (const auto who = static_cast<int>(options.sweep_on)) add("sweep-on", sweeper_names.at(who));
  if (options.offload_threshold) add("offload-threshold", *options.offload_threshold);
  if (options.host_file) add("hostfile", options.host_file->string());
  if (const auto how = static_cast<int>(options.launch)) add("launch", launch_names.at(how));
  add_if_changed("restarts", &Options::restarts);
  add_if_changed("checkpoint-every-s", &Options::checkpoint_seconds);
  add_if_changed("rank-timeout-s", &Options::rank_timeout_seconds);
  if (options.resume && !serves) words.emplace_back("--resume");
  if (options.require_pass) words.emplace_back("--require-pass");
  return words;
}

}  // namespace viaduct
