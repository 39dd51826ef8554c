// The offload threshold, from modelled times.
#include <catch2/catch.hpp>

#include <cmath>

#include "worker/threshold.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

/// A host of 50 GFLOP/s, and a server behind a link.
auto thresholds(double server_flops, double bytes_per_second, int largest_order = 100'000,
                int clients = 1) {
  return find_thresholds(
      [=](double n) {
        const double flops = 2 * std::pow(n, 3);
        const double resident = 1e-4 + flops / server_flops;
        return ProductTimes{flops / 50e9, resident + 24 * n * n / bytes_per_second, resident};
      },
      largest_order, clients);
}

}  // namespace

TEST_CASE("a GPU on the same host wins from a few hundred") {
  CHECK(thresholds(30e12, 6e9).value().travelling == 256);
}

TEST_CASE("over Ethernet the break-even is extrapolated, and resident matrices still win early") {
  const Thresholds found = thresholds(30e12, 1.2e8).value();
  // 24 n^2 / 1.2e8 = 0.7 * 2 n^3 / 50e9
  CHECK(static_cast<double>(found.travelling) == Approx(7143).epsilon(0.02));
  CHECK(found.resident == 256);
}

TEST_CASE("workers that share a server wait for each other's matrices") {
  // 15 * 24 n^2 / 1.5e9 = 0.7 * 2 n^3 / 50e9
  const Thresholds found = thresholds(30e12, 1.5e9, 100'000, 15).value();
  CHECK(static_cast<double>(found.travelling) == Approx(8571).epsilon(0.02));
}

TEST_CASE("a server no faster than the worker never gets a product") {
  CHECK_FALSE(thresholds(50e9, 6e9).has_value());
}

TEST_CASE("sizes that the study does not need are not measured") {
  CHECK_FALSE(thresholds(30e12, 6e9, 200).has_value());
}
