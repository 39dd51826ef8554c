// Conversations with a real server.
#include <catch2/catch.hpp>

#include <cstring>
#include <numeric>

#include "bridge/solvers/state_space.hpp"
#include "protocol/server_client.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/products.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/studies.hpp"
#include "worker/offload.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

TEST_CASE("each operand of a product may travel or stay resident", "[mpi]") {
  const bool a_stays = GENERATE(false, true);
  const bool b_stays = GENERATE(false, true);
  const bool c_stays = GENERATE(false, true);
  const ProductShape shape{33, 18, 51};
  auto a = whole_numbers(shape.m * shape.k, 5);
  auto b = whole_numbers(shape.k * shape.n, 6);
  std::vector<double> c(shape.m * shape.n);
  ServerClient server(test_link(), test_server);
  const auto operand = [&](bool stays, std::vector<double>& values) {
    if (!stays) return Operand{travelling, values.data()};
    const Handle handle = server.reserve(std::ssize(values));
    server.store(handle, values);
    return Operand{handle, nullptr};
  };
  const Operand product = operand(c_stays, c);
  server.multiply(shape, operand(a_stays, a), operand(b_stays, b), product);
  if (c_stays) server.fetch(product.handle, c);
  CHECK(c == plain_product(shape, a, b));
}

TEST_CASE("a server inverts a resident matrix, and knows a singular one", "[mpi]") {
  constexpr int order = 70;
  const std::vector<double> a = symmetric_numbers(order);
  std::vector<double> inverse(a.size());
  ServerClient server(test_link(), test_server);
  const Handle matrix = server.reserve(std::ssize(a));
  server.store(matrix, inverse);
  server.invert(matrix, order);
  CHECK_THROWS_WITH(server.fetch(matrix, inverse), Contains("singular"));
  server.store(matrix, a);
  server.invert(matrix, order);
  server.fetch(matrix, inverse);
  std::vector<double> identity(a.size());
  for (std::size_t i = 0; i < order; ++i) identity[i * (order + 1)] = 1;
  CHECK_THAT(plain_product({order, order, order}, a, inverse),
             Catch::Matchers::Approx(identity).margin(1e-9));
}

TEST_CASE("a server sweeps as a worker does", "[mpi]") {
  const ServerClient server(test_link(), test_server);
  const Study study = random_study(20);
  const Peaks served = simulate(study, std::bind_front(&ServerClient::sweep, server));
  CHECK_THAT(served.accelerations,
             Catch::Matchers::Approx(simulate(study).accelerations).epsilon(1e-4));
}

TEST_CASE("a server rides as a worker does", "[mpi]") {
  const ServerClient server(test_link(), test_server);
  const BridgeCase input =
      case_of(span_keys, {"traffic.trains=Manchester",
                          GENERATE("track={}", "track.irregularity=FRA6"), "sampling.samples=40"});
  const Peaks served = peaks_of(input, {.ride = std::bind_front(&ServerClient::ride, server)});
  CHECK_THAT(served.accelerations,
             Catch::Matchers::Approx(peaks_of(input).accelerations).epsilon(1e-3));
}

TEST_CASE("a request that fails is answered with the cause, and the server goes on", "[mpi]") {
  ServerClient server(test_link(), test_server);
  std::vector<double> values(4);
  SECTION("an unknown handle") {
    CHECK_THROWS_WITH(server.fetch(999, values), Contains("no matrix of 4 entries"));
  }
  SECTION("a matrix that is too small") {
    CHECK_THROWS_WITH(server.fetch(server.reserve(3), values), Contains("no matrix of 4 entries"));
  }
  SECTION("a request that nobody waited for") {
    const Handle handle = server.reserve(4);
    server.multiply({2, 2, 2}, {998}, {998}, {handle});
    CHECK_THROWS_WITH(server.fetch(handle, values), Contains("handle 998"));
  }
#ifndef __SANITIZE_ADDRESS__  // which ends the process where new would throw
  SECTION("a matrix that fits on no device") {
    CHECK_THROWS_WITH(server.fetch(server.reserve(std::int64_t{1} << 50), values),
                      Contains("its server failed"));
  }
#endif
  SECTION("under Fortran, which stops and lets the cause through") {
    server.multiply({2, 2, 2}, {997}, {997}, {997});
    Study study = crossing_study({20}, 3, {10}, "AVE", 300);
    study.analysis.method = Method::state_space;
    const Offload offload(server, {1, 1});
    CHECK_THROWS_AS(simulate(study), OffloadFailure);
    CHECK_THROWS_WITH(offload.rethrow_failure(), Contains("handle 997"));
  }
  std::array operands{3.0, 4.0, 0.0};
  server.multiply({1, 1, 1}, {travelling, operands.data()}, {travelling, &operands[1]},
                  {travelling, &operands[2]});
  CHECK(operands[2] == 12);
}

TEST_CASE("a message of over 2^31 bytes arrives whole, both ways", "[large]") {
  std::vector<double> values((std::size_t{1} << 28U) + 3);
  const std::span all(values.data(), values.size());
  std::iota(all.data(), all.data() + all.size(), 1);
  ServerClient server(test_link(), test_server);
  const Handle handle = server.reserve(std::ssize(all));
  server.store(handle, all);
  std::memset(all.data(), 0, all.size_bytes());
  server.fetch(handle, all);
  server.release(handle);
  double expected = 1;
  for (const double* value = all.data(); value != all.data() + all.size() && *value == expected;) {
    ++value, ++expected;
  }
  CHECK(expected == static_cast<double>(all.size() + 1));
}
