// The commands check, init and devices.
#include "master/commands.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/error.hpp"
#include "base/names.hpp"
#include "cases/case.hpp"
#include "compute/cores.hpp"
#include "compute/discovery.hpp"
#include "formats/feature_file.hpp"
#include "formats/output_file.hpp"
#include "master/build_info.hpp"
#include "master/dmr_cohorts.hpp"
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

namespace viaduct {
namespace {

/// Of all crossings at the study's own speeds, if each bridge were the mean one.
double all_time_steps(const Study& study, const Dynamics& mean) {
  return time_steps(study, mean) * static_cast<double>(study.expected_bridges());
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
         updating_lines(input) +
         labelled("work", study.solver
                              ? fmt::format("one call of {} for each", study.solver->routine)
                              : fmt::format("about {} time steps, by the {} method",
                                            rounded(all_time_steps(study, mean)),
                                            name_of(study.analysis.method, method_names))) +
         remark_lines(remarks_on(study, input.scope));
}

std::string description(LineCase& input) {
  double steps = 0;
  std::int64_t crossings = 0;
  std::string bridges;
  for (const auto& [name, place, study] : input.bridges) {
    try {
      const Dynamics mean = Deck(study).analyse(study.mean);
      steps += all_time_steps(study, mean);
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
    crossings += study.crossings();
  }
  return fmt::format("{} of {}\n{}", counted(crossings, "crossing"),
                     counted(std::ssize(input.bridges), "bridge"), bridges) +
         labelled("work", fmt::format("about {} time steps", rounded(steps)));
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
  for (const auto& file : options.cases) {
    Case input = read_case(file, options.changes);
    fmt::print("{} is valid: {}", file.string(),
               std::visit([](auto& own) { return description(own); }, input));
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
  const std::string chosen = find_devices("auto").front().kind;
  for (const std::string_view kind : {"cuda", "opencl", "cpu"}) {
    try {
      for (const DeviceInfo& device : find_devices(kind)) {
        fmt::print("{:<8}{}{}{}\n", kind, device.name,
                   kind == "cpu" ? ", " + counted(available_cores(), "core") : "",
                   kind == chosen ? "  (auto)" : "");
      }
    } catch (const InputError& absent) {
      fmt::print("{:<8}{}\n", kind, absent.what());
    }
  }
}

}  // namespace viaduct
