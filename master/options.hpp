// What the command line asks for.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dense.hpp"
#include "cluster/job_script.hpp"

namespace viaduct {

constexpr std::array<std::string_view, 3> sweeper_names{"auto", "workers", "servers"};
constexpr std::array<std::string_view, 3> launch_names{"auto", "spawn", "static"};

/// The command, and all its options.
struct Options {
  enum class Command {
    none,
    run,
    check,
    init,
    schema,
    trains,
    history,
    workbench,
    answer,
    devices,
    bench,
    batch,
    serve,
    submit,
    status,
    cancel,
    rank,
    algebra,
    probe
  };
  enum class SweepOn { automatic, workers, servers };
  enum class Launch { automatic, spawned, together };

  Command command = Command::none;  ///< none: some form of help was asked for, and is printed
  std::vector<std::filesystem::path> cases;
  std::vector<std::string> changes;
  std::optional<std::filesystem::path> out;
  bool resume = false, require_pass = false;

  // Of the ranks:
  std::optional<int> workers, servers;
  std::string device = "auto";
  Precision precision = Precision::float64;  ///< that the cases need of it
  SweepOn sweep_on = SweepOn::automatic;
  std::optional<std::int64_t> offload_threshold;  ///< absent: measured
  std::optional<std::filesystem::path> host_file;
  Launch launch = Launch::automatic;
  int restarts = 3;
  double checkpoint_seconds = 3, rank_timeout_seconds = 30;

  // Of batch:
  JobRequest request;
  std::optional<std::filesystem::path> script;
  bool submit = false;

  // Of the service and its clients:
  std::filesystem::path spool;
  std::vector<std::string> solvers;  ///< each "routine=library"
  std::vector<std::string> jobs;
  bool wait = false;

  std::string client;  ///< of algebra: the socket of the library that started it

  std::filesystem::path request_file;  ///< of answer: what a script asks

  // Of the workbench:
  bool no_browser = false;
  int port = 0;

  // Of trains and history:
  std::string train, scenario;
  bool signature = false;
  double speed_kmh = 0;
  std::optional<std::int64_t> sample;  ///< absent: the mean bridge
  std::optional<double> x_m;
};

/// This program and the arguments with which it would serve, or run, by these options.
std::vector<std::string> command_line(const Options& options);

}  // namespace viaduct
