// The tables of dense algebra that the command bench prints.
#include "cli/bench_algebra.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "algebra/streamed.hpp"
#include "base/stopwatch.hpp"
#include "compute/discovery.hpp"

namespace viaduct {
namespace {

constexpr std::array bench_orders{256, 512, 1024, 2048, 4096, 8192};
constexpr double longest_product_seconds = 0.08;  // the next order takes eight times as long

/// Small whole numbers, whose sums are exact in any order.
std::vector<double> bench_numbers(std::int64_t count) {
  std::vector<double> values(count);
  for (std::int64_t i = 0; i < count; ++i) values[i] = static_cast<double>(i * 7 % 1009 - 504);
  return values;
}

void expect_exactly(double value, double expected) {
  if (value != expected)
    throw std::runtime_error(fmt::format("a device gave {} where {} is right", value, expected));
}

/// The seconds of a product alone, and with both factors sent and the result fetched.
std::array<double, 2> time_product(Stream& stream, Pipeline& pipeline, ProductKernel kernel,
                                   std::int64_t n) {
  const Storage square{{n, n}};
  const std::vector<double> factor = bench_numbers(n * n);
  std::vector<double> product(n * n);
  const DeviceMatrix a(stream, square.shape);
  const DeviceMatrix b(stream, square.shape);
  const DeviceMatrix c(stream, square.shape);
  stream.wait();
  const Tiling chunks = square.chunks(a.whole(), pipeline.chunk_bytes());
  const auto multiply = [&] {
    stream.multiply_with(kernel, a, b, c);
    stream.wait();
  };
  const double travelling = best_seconds(2, [&] {
    pipeline.run(chunks, [&](StagedStream& staged, Block chunk, std::int64_t /*index*/) {
      for (const View& to : {a, b})
        staged.load(source_at(factor.data(), square), chunk, to.part(chunk));
    });
    multiply();
    pipeline.run(chunks, [&](StagedStream& staged, Block chunk, std::int64_t /*index*/) {
      staged.save(c.part(chunk), sink_at(product.data(), square), chunk);
    });
  });
  for (std::int64_t i = 0; i < n; i += 61) {
    double expected = 0;
    for (std::int64_t l = 0; l < n; ++l)
      expected += factor[i + l * n] * factor[l + (n - 1 - i) * n];
    expect_exactly(product[i + (n - 1 - i) * n], expected);
  }
  return {best_seconds(2, multiply), travelling};
}

std::string_view library_of(const DeviceInfo& device) {
  if (device.kind == "cpu") return "OpenBLAS";
  return device.kind == "cuda" ? "cuBLAS" : "CLBlast";
}

}  // namespace

void bench_products(std::span<const DeviceInfo> devices) {
  fmt::print("\nProducts of order n in double precision: GFLOP/s resident, and (with transfers)\n");
  fmt::print("{:<8}{:<10}{:>15}\n", "device", "kernel", fmt::join(bench_orders, ""));
  for (const DeviceInfo& info : devices) {
    const auto device = open_device(info);
    const auto stream = device->stream();
    Pipeline pipeline(std::array{device.get()}, Pipeline::usual_chunk_bytes(info.is_gpu));
    for (const auto& [kernel, name] :
         {std::pair<ProductKernel, std::string_view>{ProductKernel::naive, "naive"},
          {ProductKernel::tiled, "tiled"},
          {ProductKernel::library, library_of(info)}}) {
      fmt::print("{:<8}{:<10}", info.kind, name);
      for (const int n : bench_orders) {
        const auto [resident, travelling] = time_product(*stream, pipeline, kernel, n);
        const auto rate = [&](double seconds) {
          const double gigaflops = 2e-9 * std::pow(n, 3) / seconds;
          return fmt::format("{:.{}f}", gigaflops, gigaflops < 10 ? 1 : 0);
        };
        fmt::print("{:>15}", fmt::format("{} ({})", rate(resident), rate(travelling)));
        if (resident > longest_product_seconds) break;
      }
      fmt::print("\n");
    }
  }
}

void bench_haar(std::span<const DeviceInfo> devices) {
  constexpr int levels = 6;
  fmt::print(
      "\nHaar's transform to level {}, resident: GB/s read and written, on the host by one core\n",
      levels);
  const auto print_row = [](auto... cells) {
    fmt::print("{:<8}{:<10}{:>15}{:>15}{:>15}{:>15}\n", cells...);
  };
  print_row("device", "precision", "copy", "approximation", "with details", "inverse");
  for (const DeviceInfo& info : devices) {
    const auto device = open_device(info);
    const auto stream = device->stream();
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      const std::int64_t length = (info.is_gpu ? 1 << 30 : 1 << 27) / size_of(precision);
      const DeviceMatrix signal(*stream, {length, 1, precision});
      const DeviceMatrix coefficients(*stream, signal);
      const auto rate = [&](double share, const auto& job) {
        const double seconds = best_seconds(4, [&] {
          job();
          stream->wait();
        });
        return fmt::format("{:.1f}", 1e-9 * share * static_cast<double>(signal.bytes()) / seconds);
      };
      const auto haar_rate = [&](bool inverse, bool details) {
        std::string text = rate(details ? 2 : 1 + std::exp2(-levels), [&] {
          stream->haar({levels, inverse, details}, signal, coefficients);
        });
        const View last =
            inverse ? signal.row_range(length - 1, length) : coefficients.row_range(0, 1);
        expect_exactly(std::round(1000 * get_numbers(*stream, last)[0]), inverse ? 1000 : 8000);
        return text;
      };
      stream->assign(signal, {LINEAR, {}, 1});
      const std::string copying = rate(2, [&] { copy(*stream, signal, coefficients); });
      const std::string sums = haar_rate(false, false);
      const std::string all = haar_rate(false, true);
      stream->assign(signal, {});
      print_row(info.kind, precision == Precision::float64 ? "double" : "single", copying, sums,
                all, haar_rate(true, true));
    }
  }
}

void bench_pipeline(const DeviceInfo& info) {
  constexpr std::array chunk_mebibytes{1, 2, 8, 16};
  const Storage vector{{info.is_gpu ? 1 << 27 : 1 << 23, 1}};
  const std::vector<double> x = bench_numbers(vector.shape.rows);
  const std::vector<double> y = bench_numbers(vector.shape.rows);
  const std::array operands{source_at(x.data(), vector), source_at(y.data(), vector)};
  double expected = 0;
  for (const double value : x) expected += value * value;
  const double gigabytes = 1e-9 * static_cast<double>(vector.shape.bytes());

  const auto device = open_device(info);
  const auto stream = device->stream();
  const Memory pinned = stream->allocate_pinned(vector.shape.bytes());
  operands[0].read(vector.shape.whole(), static_cast<std::byte*>(pinned.get()));
  const DeviceMatrix target(*stream, vector.shape);
  fmt::print(
      "\nA dot product streamed to {}: GB/s, where one bare copy from pinned memory makes {:.1f}\n",
      info.kind, gigabytes / best_seconds(3, [&] { put(*stream, pinned.get(), target); }));
  fmt::print("{:<18}{:>8}\n", "chunks of, MiB", fmt::join(chunk_mebibytes, ""));
  for (int streams = 1;; streams = std::min(2 * streams, Pipeline::usual_streams())) {
    fmt::print("{:<18}", fmt::format("{} stream{}", streams, streams > 1 ? "s" : ""));
    for (const std::size_t mebibytes : chunk_mebibytes) {
      Pipeline pipeline(std::array{device.get()}, mebibytes << 20U, streams);
      const double seconds = best_seconds(2, [&] {
        expect_exactly(stream_through(pipeline, {Operation::dot}, operands, {}).value, expected);
      });
      fmt::print("{:>8.1f}", 2 * gigabytes / seconds);
    }
    fmt::print("\n");
    if (streams == Pipeline::usual_streams()) break;
  }
}

}  // namespace viaduct
