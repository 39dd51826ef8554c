// The commands check, init and devices.
#include "master/commands.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "cases/case.hpp"
#include "compute/cores.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "formats/feature_file.hpp"
#include "formats/output_file.hpp"
#include "master/build_info.hpp"
#include "master/dmr_cohorts.hpp"
#include "master/task_cutter.hpp"
#include "reports/matrix_report.hpp"
#include "reports/network_report.hpp"
#include "reports/reliability.hpp"
#include "reports/scope_words.hpp"
#include "reports/verdict.hpp"
#include "reports/wavelet_report.hpp"
#include "reports/wording.hpp"
#include "simulation/effort.hpp"
#include "simulation/plausibility.hpp"
#include "simulation/scope.hpp"
#include "simulation/timing.hpp"

namespace viaduct {
namespace {

/// "about 3 s on this machine's 2 cores", of work that so many workers can share.
std::string time_text(double core_seconds, std::int64_t most_workers) {
  const std::int64_t cores = std::min<std::int64_t>(available_cores(), most_workers);
  return fmt::format("about {} on {} of this machine",
                     duration(core_seconds / static_cast<double>(cores)), counted(cores, "core"));
}

/// The samples may settle a target alone, or leave it to a number of trials that is not known yet.
std::string work_of(const BridgeCase& input) {
  const Study& study = input.study;
  if (study.solver) {
    const double calls = static_cast<double>(study.crossings_per_sample()) *
                         static_cast<double>(study.expected_bridges());
    return fmt::format(
        "{}, by one call of {} for each",
        time_text(calls * time_user_routine(study, input.mean_bridge), most_tasks(study)),
        study.solver->routine);
  }
  const auto& given = input.given_samples;
  const StudyTime time =
      time_study(study, input.mean_bridge, given ? given->values : std::span<const double>());
  const auto trials =
      static_cast<double>(study.inquiry.settles ? 0 : study.expected_bridges() - study.samples);
  std::string text = fmt::format("{}, by the {} method",
                                 time_text(time.samples + trials * time.trial, most_tasks(study)),
                                 name_of(study.analysis.method, method_names));
  if (study.inquiry.settles || study.inquiry.precision)
    text += fmt::format("; {} more for each 1,000 bridges that the {} then needs",
                        duration(1000 * time.trial / available_cores()),
                        study.inquiry.settles ? "target" : "precision");
  return text;
}

/// From a few of the bridges, in proportion to their steps. Those are known of the rows in `steps`.
std::string work_of(const LineCase& input, std::vector<std::pair<double, std::size_t>> steps) {
  constexpr std::size_t most_timed = 3;
  const std::size_t count = std::min(most_timed, steps.size());
  std::ranges::sort(steps);
  double seconds = 0;
  double timed_steps = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [own_steps, row] = steps[(2 * i + 1) * steps.size() / (2 * count)];
    const Study& study = input.bridges[row].study;
    if (study.solver) return fmt::format("one call of {} for each crossing", study.solver->routine);
    const Stopwatch watch;
    const Dynamics mean = Deck(study, nullptr, Gauged::all).analyse(study.mean);
    seconds += watch.seconds();
    const StudyTime time = time_study(study, mean);
    seconds +=
        time.samples + time.trial * static_cast<double>(study.expected_bridges() - study.samples);
    timed_steps += own_steps;
  }
  double usual_steps = 0;
  for (const auto& [own_steps, row] : steps)
    usual_steps += own_steps / static_cast<double>(steps.size());
  return time_text(seconds / timed_steps * usual_steps * static_cast<double>(input.bridges.size()),
                   std::ssize(input.bridges));
}

/// Of a bridge that is not solved.
std::string given_text(const Study& study) {
  std::vector<std::string> values;
  for (const auto& [parameter, value] : study.mean.all())
    values.push_back(fmt::format("{} {:g}", study.name_of(parameter), value));
  return fmt::to_string(fmt::join(values, ", "));
}

std::string description(BridgeCase& input) {
  solve_mean_bridge(input);
  const Study& study = input.study;
  const Dynamics& mean = input.mean_bridge;
  const ModalModel& model = *mean.model;
  std::vector<std::string> random = study.variable_names();
  if (study.way.irregularity) random.emplace_back("the track's profile");
  return plan_text(study) + "\n" + deck_line(study, mean) +
         (model.unknowns > 0
              ? labelled("model",
                         grouped(static_cast<std::int64_t>(model.unknowns)) + " degrees of freedom")
              : "") +
         labelled("modes", fmt::format("{}, from {:.4g} to {:.4g} Hz, read at {}", model.modes(),
                                       mean.frequency(0) / hertz, mean.highest_frequency() / hertz,
                                       counted(std::ssize(model.points.spots), "point"))) +
         labelled("random", random.empty() ? "nothing" : fmt::to_string(fmt::join(random, ", "))) +
         updating_lines(input) + labelled("work", work_of(input)) +
         remark_lines(remarks_on(study, input.scope));
}

std::string description(LineCase& input) {
  constexpr std::size_t most_solved = 200;
  const std::size_t stride = (input.bridges.size() + most_solved - 1) / most_solved;
  std::vector<std::pair<double, std::size_t>> steps;
  std::int64_t crossings = 0;
  std::string bridges;
  for (std::size_t row = 0; row < input.bridges.size(); ++row) {
    const auto& [name, place, study] = input.bridges[row];
    crossings += study.crossings();
    if (row % stride != 0) {
      bridges += labelled("bridge", fmt::format("{}: {}, up to {:.4g} km/h", quote(name),
                                                given_text(study), study.speeds_kmh.back()));
      continue;
    }
    try {
      const Dynamics mean = Deck(study).analyse(study.mean);
      steps.emplace_back(time_steps(study, mean) * static_cast<double>(study.expected_bridges()),
                         row);
      bridges += labelled("bridge", fmt::format("{}: {}, up to {:.4g} km/h", quote(name),
                                                deck_text(study, mean), study.speeds_kmh.back()));
      Scope scope;
      add_scope(study, mean, scope);
      for (const auto& [check, reason] : scope.not_checked)
        bridges += labelled(not_checked_label, fmt::format("{}: {}", check, reason));
      for (const std::string& warning : input_warnings(study, mean))
        input.warnings.push_back(fmt::format("{}: {}", place, warning));
    } catch (const InputError& error) {
      throw in_row(error, place);
    }
  }
  return fmt::format("{} of {}\n{}", counted(crossings, "crossing"),
                     counted(std::ssize(input.bridges), "bridge"), bridges) +
         labelled("work", work_of(input, steps) +
                              "; more for bridges that must be slowed to under 160 km/h");
}

std::string description(const MatrixCase& input) { return work_text(input) + "\n"; }

std::string description(const WaveletCase& input) { return work_text(input) + "\n"; }

std::string description(DmrCase& input) {
  std::string text = work_text(input) + "\n";
  DmrOutcome outcome;
  if (input.genes) outcome.genes = indexed(read_features(*input.genes));
  std::vector<Methylome> methylomes;
  for (const DmrSample& sample : input.samples) {
    const Methylome& read = methylomes.emplace_back(read_sample(
        sample.files, sample.choice, [](auto /*bytes*/) {}, input.warnings));
    text += labelled("sample", fmt::format("{}: {}, {}", sample.name,
                                           name_of(sample.files[0].caller, caller_names),
                                           counted(std::ssize(read), "chromosome")));
  }
  gather_cohorts(input, methylomes, outcome);
  std::ranges::move(outcome.warnings, std::back_inserter(input.warnings));
  return text;
}

std::string description(const NetworkCase& input) {
  for (const DataFile& file : input.inputs) file.scan([](std::span<const std::byte> /*sound*/) {});
  std::string text =
      work_text(input) + "\n" + labelled("input", text_of(input.lesson.layers.front().extent));
  for (const NamedLayer& layer : named_layers(input.lesson)) {
    text +=
        labelled(layer.name,
                 text_of(layer.extent) +
                     (layer.parameters > 0 ? ", " + counted(layer.parameters, "parameter") : ""));
  }
  return text;
}

}  // namespace

void check_command(const Options& options) {
  set_blas_threads(1);  // as in a worker
  for (const auto& file : options.cases) {
    Case input = read_case(file, options.changes);
    fmt::print("{} is valid: {}", file.string(),
               std::visit([](auto& own) { return description(own); }, input));
    for (const std::string& reading : source_of(input).readings)
      fmt::print("{}", labelled("columns", reading));
    fmt::print("{}", warning_lines(source_of(input).warnings));
  }
}

void init_command(const Options& options) {
  if (!options.out) return fmt::print("{}", starter_case);
  if (std::filesystem::exists(*options.out)) {
    throw InputError("{} exists already; choose another name", options.out->string());
  }
  write_file(*options.out, starter_case);
  fmt::print("wrote {0}; edit it, then: viaduct run {0}\n", options.out->string());
}

void devices_command() {
  const std::vector<DeviceInfo> for_doubles = find_devices("auto", Precision::float64);
  const std::vector<DeviceInfo> for_singles = find_devices("auto", Precision::float32);
  const auto standing = [&](const DeviceInfo& device) -> std::string {
    const auto is_it = [&](const DeviceInfo& other) {
      return other.kind == device.kind && other.index == device.index;
    };
    if (std::ranges::any_of(for_doubles, is_it)) return "auto";
    if (std::ranges::any_of(for_singles, is_it))
      return "auto for sweeps and networks; passed over for products: it has no double precision";
    if (!device.obstacle.empty()) return "passed over: it " + device.obstacle;
    if (device.kind == "opencl" && !device.is_gpu) return "passed over: it is no GPU";
    return fmt::format("passed over: {} comes first", for_doubles.front().kind);
  };
  for (const std::string_view kind : {"cuda", "opencl", "cpu"}) {
    try {
      for (const DeviceInfo& device : list_devices(kind)) {
        fmt::print("{:<8}{}{}  ({})\n", kind, device.name,
                   kind == "cpu" ? ", " + counted(available_cores(), "core") : "",
                   standing(device));
      }
    } catch (const InputError& absent) {
      fmt::print("{:<8}{}\n", kind, absent.what());
    }
  }
  fmt::print("{:<8}{}\n", "nccl", collectives_status());
}

}  // namespace viaduct
