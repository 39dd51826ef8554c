// The command bench: sweeps and products on this machine's devices, each checked and then timed.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "master/commands.hpp"
#include "reports/wording.hpp"
#include "simulation/simulator.hpp"

namespace viaduct {
namespace {

constexpr double enough_seconds = 0.1;

/// HSLM-A at 60 speeds over a 20 m span of 4 Hz, with 3 modes and 3 points.
Study benchmark_study() {
  Study study;
  study.mean.set(Property::span, 20);
  study.mean.set(Property::mass, 20'000);
  study.mean.set(Property::stiffness, 2.075057841e10);
  study.mean.set(Property::damping, 1);
  study.layout.marks = marks_of(study.layout, study.mean);
  study.variables = {{Property::mass, {{Distribution::Kind::lognormal, 20'000, 1000}}}};
  study.trains = built_in_trains("HSLM-A");
  for (int i = 0; i < 60; ++i) study.speeds_kmh.push_back(std::lerp(144, 420, i / 59.0));
  study.analysis.modes = 3;
  study.analysis.points = {5, 10, 15};
  return study;
}

void expect_close(double value, double expected, double tolerance, std::string_view what) {
  if (std::abs(value - expected) <= tolerance * std::abs(expected)) return;
  throw std::runtime_error(fmt::format("{} gave {} where {} is right", what, value, expected));
}

std::string sweep_rate(Device& device) {
  constexpr int most_samples = 8192;
  const Study study = benchmark_study();
  const auto task = [](int samples) { return Task{0, samples, 0, 10, {}}; };
  const float expected = Simulator(study).run(task(1)).samples[0].acceleration.value;
  double seconds = 0;
  Kernels kernels;
  kernels.sweep = [&](const Sweep& sweep, std::span<float> peaks) {
    seconds = best_seconds(2, [&] { device.sweep(sweep, peaks); });
  };
  Simulator simulator(study, kernels);
  int samples = 1;
  for (; seconds < enough_seconds && samples < most_samples;) {
    samples *= 2;
    expect_close(simulator.run(task(samples)).samples[0].acceleration.value, expected, 1e-3,
                 "a sweep");
  }
  return rounded(static_cast<double>(samples * study.crossings_per_sample()) / seconds);
}

/// Of resident matrices, at the first order that takes long enough to time.
std::string product_rate(Device& device) {
  constexpr std::int64_t largest_order = 8192;
  for (std::int64_t n = 256;; n *= 2) {
    std::vector<double> a(n * n);
    std::iota(a.begin(), a.end(), 1);
    const auto factor = device.allocate(a.size());
    const auto product = device.allocate(a.size());
    factor->upload(a);
    double corner = 0;
    const double seconds = best_seconds(2, [&] {
      device.multiply({n, n, n}, *factor, *factor, *product, 0);
      product->download({&corner, 1});
    });
    double expected = 0;
    for (std::int64_t i = 0; i < n; ++i) expected += a[i * n] * a[i];
    expect_close(corner, expected, 1e-12, "a product");
    if (seconds > enough_seconds || n == largest_order) {
      return fmt::format("{:.0f} (n = {})", 2e-9 * std::pow(n, 3) / seconds, n);
    }
  }
}

}  // namespace

void bench_command(const Options& options) {
  std::vector<DeviceInfo> devices = find_devices(options.device);
  if (devices.front().kind != "cpu") devices.push_back(find_devices("cpu").front());
  set_blas_threads(1);
  const auto print_row = [](auto... cells) { fmt::print("{:<8}{:<16}{:<22}{}\n", cells...); };
  print_row("device", "crossings/s", "product GFLOP/s", "name");
  for (const DeviceInfo& info : devices) {
    const auto device = open_device(info);
    print_row(info.kind, sweep_rate(*device), product_rate(*device),
              info.name + (info.kind == "cpu" ? ", one core" : ""));
  }
}

}  // namespace viaduct
