// What the cases of a run ask of its ranks and devices.
#include "master/demand.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "master/placement.hpp"
#include "master/task_cutter.hpp"

namespace viaduct {
namespace {

/// As far as is known before the deck is built. Our own decks have sparse matrices.
bool may_offload_products(const BridgeCase& input) {
  const Method method = input.study.analysis.method;
  return method == Method::user || method == Method::state_space ||
         (method == Method::direct && input.imported);
}

bool has_work_for_a_server(const Case& input, const Options& options) {
  if (const auto* bridge = std::get_if<BridgeCase>(&input)) {
    const Study& study = bridge->study;
    return may_offload_products(*bridge) || study.inquiry.scheme == Scheme::surrogate ||
           (options.sweep_on != Options::SweepOn::workers && suits_a_gpu(study));
  }
  if (const auto* matrices = std::get_if<MatrixCase>(&input))
    return !matrices->stream.value_or(false);
  return !std::holds_alternative<LineCase>(input);
}

bool needs_doubles(const PlannedCase& planned) {
  const auto has_doubles = [](const Source& source) {
    return source.shape.precision == Precision::float64;
  };
  if (const auto* bridge = std::get_if<BridgeCase>(&planned.input))
    return may_offload_products(*bridge);
  if (const auto* matrices = std::get_if<MatrixCase>(&planned.input))
    return std::ranges::any_of(matrices->operands, has_doubles);
  if (const auto* wavelet = std::get_if<WaveletCase>(&planned.input))
    return std::ranges::any_of(wavelet->inputs, has_doubles);
  return false;
}

}  // namespace

std::int64_t useful_workers(const std::vector<PlannedCase>& cases, const Options& options) {
  std::int64_t most =
      options.command == Options::Command::serve ? std::numeric_limits<int>::max() : 0;
  for (const PlannedCase& planned : cases) {
    if (const auto* line = std::get_if<LineCase>(&planned.input))
      most = std::max(most, std::ssize(line->bridges));
    if (const auto* bridge = std::get_if<BridgeCase>(&planned.input))
      most = std::max(most, most_tasks(bridge->study));
  }
  if (most > 0 && options.workers == 0)
    throw InputError("bridges need a worker; set --workers to 1 or more");
  return most;
}

bool asks_for_a_server(const Options& options) {
  return options.device == "opencl" || options.offload_threshold ||
         options.sweep_on == Options::SweepOn::servers;
}

bool would_leave_servers_idle(const std::vector<PlannedCase>& cases, const Options& options) {
  return !cases.empty() && !options.servers && options.device == "auto" &&
         !asks_for_a_server(options) &&
         std::ranges::none_of(cases, [&](const PlannedCase& planned) {
           return has_work_for_a_server(planned.input, options);
         });
}

// A service, or a client's servers, may be given anything.
Precision precision_needed(const std::vector<PlannedCase>& cases) {
  return cases.empty() || std::ranges::any_of(cases, needs_doubles) ? Precision::float64
                                                                    : Precision::float32;
}

}  // namespace viaduct
