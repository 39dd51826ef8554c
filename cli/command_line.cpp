// The command line, by CLI11.
#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/version.hpp"
#include "cli/usage.hpp"
#include "formats/casefile/document.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct {
namespace {

constexpr int max_ranks = 100'000;
constexpr std::array<std::string_view, 3> scheduler_names{"slurm", "torque", "openpbs"};

/// Unlike CLI11's own range, it refuses "nan".
CLI::Validator within(double least, double most) {
  const auto fault = [=](const std::string& text) {
    double value = 0;
    const bool good = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return good ? "" : fmt::format("{} is not a number from {} to {}", quote(text), least, most);
  };
  return {fault, ""};
}

/// It sets the key line.bridge, once --set has been read.
void add_bridge(CLI::App& command, Options& options) {
  const auto take = [&options](const std::string& name) {
    options.changes.push_back("line.bridge=" + text_of(name));
  };
  command
      .add_option_function<std::string>("--bridge", take,
                                        "Take this one bridge of a line as the case")
      ->type_name("NAME");
}

void add_cases(CLI::App& command, Options& options) {
  command.add_option("CASE", options.cases, "Case files (TOML), or tables of bridges (CSV)")
      ->required()
      ->type_name("");
  const auto add_change = [&](const char* option, const char* form, const char* help,
                              std::string (*change_of)(const std::string&)) {
    const auto take = [&options, change_of](const std::string& text) {
      options.changes.push_back(change_of(text));
    };
    command.add_option_function<std::string>(option, take, help)
        ->type_name(form)
        ->trigger_on_parse();  // so that changes keep their order
  };
  add_change("--set", "table.key=value", "Override a key of every case",
             [](const std::string& text) { return text; });
  add_change("--unset", "table.key", "Remove a key from every case", removal_of);
  add_bridge(command, options);
}

void add_device(CLI::App& command, Options& options, const std::string& help) {
  command.add_option("--device", options.device, help)
      ->type_name("auto|cuda|opencl|cpu")
      ->transform(
          CLI::IsMember({"auto", "cuda", "opencl", "cpu"}, CLI::ignore_case).description(""));
}

/// The names are in the order of the enumeration.
template <class Enum>
void add_choice(CLI::App& command, const std::string& option, Enum& choice,
                std::span<const std::string_view> names, const std::string& help) {
  const auto take = [&choice, names](const std::string& name) {
    choice = static_cast<Enum>(find_name(name, names).value());
  };
  command.add_option_function<std::string>(option, take, help)
      ->type_name(fmt::to_string(fmt::join(names, "|")))
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case)
                  .description(""));
}

template <class Count>
void add_count(CLI::App& command, const std::string& option, Count& count, int least,
               const std::string& help) {
  command.add_option(option, count, help)
      ->type_name("N")
      ->check(CLI::Range(least, max_ranks).description(""));
}

void add_rank_options(CLI::App& command, Options& options) {
  add_count(command, "--workers", options.workers, 0, "Worker ranks [one for each core]");
  add_count(command, "--servers", options.servers, 0, "Server ranks [one for each GPU]");
  add_device(command, options, "The servers' device [auto]");
  add_choice(command, "--sweep-on", options.sweep_on, sweeper_names,
             "Who runs modal sweeps [auto: GPU servers, if the study is large]");
  command
      .add_option_function<std::string>(
          "--offload-threshold",
          [&](const std::string& order) {
            if (order != "auto") options.offload_threshold = std::stoll(order);
          },
          "Products with m*n*k >= N^3 go to a server [auto: measured]")
      ->type_name("N|auto")
      ->check((CLI::Range(std::int64_t{0}, std::int64_t{1} << 60U) | CLI::IsMember({"auto"}))
                  .description(""));
  command
      .add_option("--hostfile", options.host_file, "Hosts to use [the scheduler's, else this one]")
      ->type_name("FILE");
  add_choice(command, "--launch", options.launch, launch_names,
             "How ranks are made [auto: spawned, if MPI can]");
  add_count(command, "--restarts", options.restarts, 0,
            "How often to start again after a rank dies [3]");
  command
      .add_option("--checkpoint-every-s", options.checkpoint_seconds,
                  "Seconds between checkpoints [3]")
      ->type_name("S")
      ->check(within(0, 1e9));
  command
      .add_option("--rank-timeout-s", options.rank_timeout_seconds,
                  "A rank that is silent this long is lost [30]")
      ->type_name("S")
      ->check(within(1, 1e9));
}

void add_run_options(CLI::App& command, Options& options) {
  add_cases(command, options);
  command.add_option("--out", options.out, "Folder for the results [results/<case name>]")
      ->type_name("DIR");
  command.add_flag("--resume", options.resume, "Go on from the checkpoint in that folder");
  command.add_flag("--require-pass", options.require_pass,
                   "Exit with status 3 unless every verdict is \"passes\"");
  add_rank_options(command, options);
}

void add_batch_options(CLI::App& batch, Options& options) {
  JobRequest& request = options.request;
  add_choice(batch, "--scheduler", request.scheduler, scheduler_names,
             "Whom the script is for [slurm]");
  add_count(batch, "--nodes", request.nodes, 1, "Nodes to ask for [1]");
  add_count(batch, "--cores-per-node", request.cores_per_node, 1,
            "Cores of each [all; TORQUE and OpenPBS need a number]");
  add_count(batch, "--gpus-per-node", request.gpus_per_node, 0, "GPUs of each [0]");
  batch.add_option("--gpu-type", request.gpu_type, "As the site names it [any]")->type_name("NAME");
  batch
      .add_option_function<std::string>(
          "--memory-per-node",
          [&](const std::string& text) { request.mebibytes_per_node = parse_mebibytes(text); },
          "Such as 64G [the site's default]")
      ->type_name("SIZE");
  batch.add_option("--constraint", request.constraint, "Features that the nodes must have")
      ->type_name("TEXT");
  batch.add_option("--module", request.modules, "A module to load; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  batch
      .add_option(
          "--directive", request.directives,
          "A further option of the scheduler, as in --directive=--qos=long; may be repeated")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  batch
      .add_option_function<std::string>(
          "--time", [&](const std::string& text) { request.seconds = parse_time_limit(text); },
          "The time limit of each round [1:00:00]")
      ->type_name("H:MM:SS");
  add_count(batch, "--requeues", request.requeues, 0,
            "How often to queue again at that limit [20]");
  batch.add_option("--queue,--partition", request.queue, "[the site's default]")->type_name("NAME");
  batch.add_option("--account", request.statistics, "[the site's default]")->type_name("NAME");
  batch.add_option("--script", options.script, "Where to write it [standard output]")
      ->type_name("FILE");
  batch.add_flag("--submit", options.submit, "Hand it to sbatch or qsub");
  batch.option_defaults()->group("Options of the run");
  add_run_options(batch, options);
}

CLI::App& with_spool(CLI::App& command, Options& options) {
  command.add_option("DIR", options.spool, "The service's spool folder")->required()->type_name("");
  return command;
}

void add_serve_options(CLI::App& serve, Options& options) {
  serve.add_option("--allow-solver", options.solvers, "A user's solver that cases may name")
      ->type_name("ROUTINE=LIBRARY")
      ->allow_extra_args(false)
      ->take_all();
  serve.add_option("--job", options.jobs)->group("");  // for the express lane
  add_rank_options(serve, options);
}

void add_submit_options(CLI::App& submit, Options& options) {
  add_cases(submit, options);
  submit.add_flag("--wait", options.wait, "Wait for the results, and print them");
}

void add_history_options(CLI::App& history, Options& options) {
  add_cases(history, options);
  history.get_option("CASE")->expected(1)->allow_extra_args(false)->description(
      "A case file (TOML)");
  history.add_option("--train", options.train, "One of the case's trains")
      ->required()
      ->type_name("NAME");
  history.add_option("--speed-kmh", options.speed_kmh, "Any speed")
      ->required()
      ->type_name("V")
      ->check(within(1e-3, 2000));
  history.add_option("--sample", options.sample, "One of the case's samples [the mean bridge]")
      ->type_name("N")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
  history
      .add_option("--scenario", options.scenario, "One of the case's scenarios [the deck as given]")
      ->type_name("NAME");
  history.add_option("--x-m", options.x_m, "Read each effect near here [where it peaks]")
      ->type_name("X")
      ->check(within(0, 1e6));
}

/// Of the commands that are not hidden.
std::vector<CommandUsage> usage_of(const CLI::App& app) {
  std::vector<CommandUsage> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    commands.push_back({command->get_name(), command->get_description(), {}});
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr() || option->get_group().empty()) continue;
      CommandUsage::Argument argument{{}, option->get_name(true), option->get_description()};
      for (const std::string& name : option->get_lnames()) argument.options.push_back("--" + name);
      if (option->nonpositional()) argument.value = option->get_type_name();
      commands.back().arguments.push_back(argument);
    }
  }
  return commands;
}

}  // namespace

Options parse_command_line(int argc, const char* const* argv) {
  using enum Options::Command;
  Options options;
  CLI::App app("Is a railway bridge safe under high-speed trains, and how sure is that?",
               "viaduct");
  app.set_version_flag("--version", fmt::format("viaduct {}", version));
  app.footer("Start with: viaduct init span.toml && viaduct run span.toml");
  app.option_defaults()->take_last();
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(36);

  const auto add = [&](const char* name, Options::Command command, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->footer("")->callback([&options, command] {
      options.command = command;
    });
  };
  add_run_options(add("run", run, "Run cases and write their results"), options);
  CLI::App& checker = add("check", check, "Validate cases, and say how much work they are");
  add_cases(checker, options);
  checker
      .add_option("--out", options.out,
                  "Folder for the picture of a 3-D model [results/<case name>]")
      ->type_name("DIR");
  add("init", init, "Write a commented starter case")
      .add_option("FILE", options.out, "Where to write it [standard output]")
      ->type_name("");
  add("schema", schema, "Print the JSON Schema of a bridge's case, for an editor");
  CLI::App& lister = add("trains", trains, "List the built-in trains, or print one's axles");
  lister.add_option("NAME", options.train, "A built-in train, or a file")->type_name("");
  lister.add_flag("--signature", options.signature, "Print its signature by wavelength instead");
  add_history_options(add("history", history, "Print the time history of one crossing"), options);
  CLI::App& bench_page = add("workbench", workbench, "Work on cases in the browser");
  bench_page
      .add_option_function<std::string>(
          "CASE", [&](const std::string& file) { options.cases = {file}; },
          "A case to open, under the present folder")
      ->type_name("");
  bench_page.add_flag("--no-browser", options.no_browser, "Only print its address");
  bench_page.add_option("--port", options.port, "The port to listen on [any that is free]")
      ->type_name("N")
      ->check(CLI::Range(1, 65535).description(""));
  add("devices", devices, "List the devices that a server could use");
  add_device(add("bench", bench, "Time sweeps, products and streaming on this machine"), options,
             "Time only this device beside the host [auto]");
  add_batch_options(
      add("batch", batch, "Write a job for SLURM, TORQUE or OpenPBS, and submit it if asked"),
      options);
  add_serve_options(
      with_spool(add("serve", serve, "Keep ranks warm, and run the cases submitted to a folder"),
                 options),
      options);
  add_submit_options(with_spool(add("submit", submit, "Hand cases to a service"), options),
                     options);
  with_spool(add("status", status, "List a service's jobs, or say how some have fared"), options)
      .add_option("JOB", options.jobs, "As submit printed them [all]")
      ->type_name("")
      ->take_all();
  with_spool(add("cancel", cancel, "Withdraw jobs from a service"), options)
      .add_option("JOB", options.jobs, "As submit printed them")
      ->required()
      ->type_name("")
      ->take_all();
  const CLI::App& completion =
      add("completion", none, "Print a script that completes these in bash");
  const CLI::App& manual = *add("manual", none, "").group("");
  for (const char* role : {"worker", "server"}) add(role, rank, "").group("");
  CLI::App& for_client = *add("algebra", algebra, "").group("");
  for_client.add_option("--client", options.client)->required();
  add_rank_options(for_client, options);
  CLI::App& answerer = *add("answer", answer, "").group("");
  answerer.add_option("REQUEST", options.request_file)->required();
  answerer.add_option("DIR", options.out)->required();
  CLI::App& prober = *add("probe", probe, "").group("");
  add_device(prober, options, "");
  prober.add_option("--precision", options.precision);

  const std::vector<CommandUsage> usage = usage_of(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && argv[1][0] != '-') {
      std::vector<std::string_view> commands(usage.size());
      std::ranges::transform(usage, commands.begin(), &CommandUsage::name);
      throw InputError("unknown command {}; {}", quote(argv[1]), suggestion(argv[1], commands));
    }
    throw InputError("{}; see --help", error.what());
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n\n{}", app.help());
  if (completion) fmt::print("{}", completion_script(usage));
  if (manual) fmt::print("{}", man_page(usage));
  return options;
}

}  // namespace viaduct
