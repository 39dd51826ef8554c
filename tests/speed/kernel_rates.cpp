// kernel_rates DEVICE CASE [table.key=value]...
// Times the kernels alone on all of a case's samples at once, and prints their crossings and their
// operations a second, and then the operations a second of the device's library in a product.
#include <fmt/core.h>

#include "algebra/transfer.hpp"
#include "base/stopwatch.hpp"
#include "bridge/input/bridge_case.hpp"
#include "bridge/study/simulator.hpp"
#include "compute/discovery.hpp"
#include "tests/speed/counted_kernels.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

double product_rate(Device& device, int order) {
  const auto stream = device.stream();
  const DeviceMatrix factor(*stream, {order, order, Precision::float32});
  const DeviceMatrix product(*stream, factor);
  stream->assign(factor, {LINEAR, {}, 1});
  return std::pow(order, 3) / best_seconds(4, [&] {
           stream->multiply(1, factor, factor, 0, product);
           stream->wait();
         });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: kernel_rates DEVICE CASE [table.key=value]...");
  set_blas_threads(1);
  const DeviceInfo info = find_devices(argv[1]).front();
  const auto device = open_device(info);
  const Study study =
      read_bridge_case(argv[2], std::vector<std::string>(argv + 3, argv + argc)).study;
  const auto crossings = static_cast<double>(study.samples * study.crossings_per_sample());
  const int stride = static_cast<int>(crossings / 60) | 1;
  double seconds = 0;
  double operations = 0;
  const auto timed = [&]<class Work>(void (Device::*run)(const Work&, std::span<float>)) {
    return [&, run](const Work& work, std::span<float> peaks) {
      seconds += best_seconds(3, [&] { (*device.*run)(work, peaks); });
      operations += operations_in(work, stride);
    };
  };
  Kernels kernels{timed(&Device::sweep), timed(&Device::ride)};
  if (study.trains.front().rides()) kernels.sweep = std::bind_front(&Device::sweep, device.get());
  std::ignore =
      Simulator(study, kernels)
          .run({0, static_cast<int>(study.samples), 0, static_cast<int>(study.trains.size()), {}});
  fmt::print("{:.4g} {:.4g} {:.4g}\n", crossings / seconds, operations / seconds,
             product_rate(*device, info.is_gpu ? 8192 : 2048));
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
