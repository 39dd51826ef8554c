// The command bench: sweeps and algebra on this machine's devices, each checked and then timed.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "bridge/model/train_catalogue.hpp"
#include "bridge/study/simulator.hpp"
#include "cli/bench_algebra.hpp"
#include "cli/commands.hpp"
#include "compute/discovery.hpp"
#include "formats/report/wording.hpp"

namespace viaduct {

using namespace bridge;

namespace {

constexpr double enough_seconds = 0.1;

/// HSLM-A at 60 speeds over a 20 m span of 4 Hz, with 3 modes and 3 points: the sweep alone.
Study benchmark_study() {
  Study study;
  study.mean.set(Property::span, 20);
  study.mean.set(Property::mass, 20'000);
  study.mean.set(Property::stiffness, 2.075057841e10);
  study.mean.set(Property::damping, 1);
  study.layout.ends_and_supports = ends_and_supports_of(study.layout, study.mean);
  study.variables = {{Property::mass, {{Distribution::Kind::lognormal, 20'000, 1000}}}};
  study.trains = built_in_trains("HSLM-A");
  for (int i = 0; i < 60; ++i) study.speeds_kmh.push_back(std::lerp(144, 420, i / 59.0));
  study.analysis.modes = 3;
  study.analysis.points = {5, 10, 15};
  study.analysis.refine_speeds = false;
  study.waived = {"deflection", "uplift"};
  return study;
}

void expect_close(double value, double expected, double tolerance, std::string_view what) {
  if (std::abs(value - expected) <= tolerance * std::abs(expected)) return;
  throw std::runtime_error(fmt::format("{} gave {} where {} is right", what, value, expected));
}

std::string sweep_rate(Device& device) {
  constexpr int max_samples = 8192;
  const Study study = benchmark_study();
  const auto task = [](int samples) { return Task{0, samples, 0, 10, {}}; };
  const float expected = Simulator(study).run(task(1)).samples[0][Quantity::acceleration].value;
  double seconds = 0;
  Kernels kernels;
  kernels.sweep = [&](const Sweep& sweep, std::span<float> peaks) {
    seconds = best_seconds(2, [&] { device.sweep(sweep, peaks); });
  };
  Simulator simulator(study, kernels);
  int samples = 1;
  for (; seconds < enough_seconds && samples < max_samples;) {
    samples *= 2;
    expect_close(simulator.run(task(samples)).samples[0][Quantity::acceleration].value, expected,
                 1e-3, "a sweep");
  }
  return rounded(static_cast<double>(samples * study.crossings_per_sample()) / seconds);
}

/// The first of the kind that was asked for, and the host. For "auto", the first GPU of each kind.
std::vector<DeviceInfo> devices_to_time(const std::string& wanted) {
  std::vector<DeviceInfo> devices;
  for (const char* kind : {"cuda", "opencl"}) {
    if (wanted != kind && wanted != "auto") continue;
    try {
      const DeviceInfo first = find_devices(kind).front();
      if (first.is_gpu || wanted == kind) devices.push_back(first);
    } catch (const InputError&) {
      if (wanted == kind) throw;
    }
  }
  devices.push_back(find_devices("cpu").front());
  return devices;
}

}  // namespace

void bench_command(const Options& options) {
  const std::vector<DeviceInfo> devices = devices_to_time(options.device);
  const auto print_row = [](auto... cells) { fmt::print("{:<8}{:<16}{}\n", cells...); };
  print_row("device", "crossings/s", "name");
  for (const DeviceInfo& info : devices)
    print_row(info.kind, sweep_rate(*open_device(info)),
              info.name + (info.kind == "cpu" ? ", one core" : ""));
  bench_products(devices);
  bench_haar(devices);
  bench_pipeline(devices.front());
}

}  // namespace viaduct
