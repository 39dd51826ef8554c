// The commands check, init and devices.
#include "cli/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "compute/cores.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "formats/report/wording.hpp"
#include "master/case.hpp"
#include "master/plan.hpp"
#include "texts/starter_case.hpp"

namespace viaduct {

namespace {

/// Says where it is, in a line for the terminal. It replaces only an earlier picture.
std::string write_picture(const Case& input, const Options& options) {
  constexpr std::string_view signature = "<!-- written by viaduct check -->\n";
  const std::optional<std::string> page = input.picture();
  if (!page) return {};
  const std::filesystem::path file = results_folder(options, input.source().name) / "model.html";
  if (exists(file) && !read_whole(file).ends_with(signature)) {
    throw InputError(
        "the picture would replace {}, which check did not write; move it, or choose "
        "another --out",
        file.string());
  }
  create_directories(file.parent_path());
  write_file(file, *page + std::string(signature));
  return labelled("picture", file.string());
}

}  // namespace

void check_command(const Options& options) {
  set_blas_threads(1);  // as in a worker
  for (const auto& file : options.cases) {
    const std::unique_ptr<Case> input = read_case({file, options.changes});
    try {
      fmt::print("{} is valid: {}", file.string(), input->describe());
    } catch (const InputError&) {
      fmt::print("{}", write_picture(*input, options));
      throw;
    }
    fmt::print("{}", write_picture(*input, options));
    for (const std::string& reading : input->source().readings)
      fmt::print("{}", labelled("columns", reading));
    fmt::print("{}", warning_lines(input->source().warnings));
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
