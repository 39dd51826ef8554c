// The generic matmul, by BLAS and through a real server.
#include <catch2/catch.hpp>

#include "tests/support/products.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/studies.hpp"
#include "worker/offload.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

extern "C" {
void call_matmul(int m, int n, int k, const double* a, const double* b, double* c);
bool call_offloaded(int m, int n, int k);
int call_dsysv(char triangle, int n, double* a, double* b, double* again);
}

namespace {

/// Matrix by matrix, matrix by vector, vector by matrix, and vector by vector.
void check_all_forms() {
  for (const auto& [m, n] : {std::pair(23, 17), {23, 1}, {1, 17}, {1, 1}}) {
    constexpr int k = 31;
    const auto a = whole_numbers(std::int64_t{m} * k, 3);
    const auto b = whole_numbers(std::int64_t{k} * n, 4);
    std::vector<double> c(std::int64_t{m} * n);
    call_matmul(m, n, k, a.data(), b.data(), c.data());
    CHECK(c == plain_product({m, n, k}, a, b));
  }
}

}  // namespace

TEST_CASE("matmul takes matrices and vectors in all four combinations") { check_all_forms(); }

TEST_CASE("the size test holds where m n k passes 32 and 64 bits") {
  CHECK_FALSE(call_offloaded(9000, 9000, 9000));  // there is no server
  viaduct_offload hook{};
  viaduct_set_offload(&hook);
  hook.threshold = 2048;
  CHECK(call_offloaded(2048, 2048, 2048));  // 2^33, which wraps to 0
  CHECK_FALSE(call_offloaded(2048, 2048, 2047));
  CHECK_FALSE(call_offloaded(1300, 1300, 1300));
  CHECK(call_offloaded(1 << 30, 1 << 30, 1 << 30));
  hook.threshold = std::int64_t{1} << 22;  // whose cube wraps to 0
  CHECK_FALSE(call_offloaded(5000, 5000, 5000));
  viaduct_set_offload(nullptr);
}

TEST_CASE("matmul sends the products that reach the threshold, and only those", "[mpi]") {
  const auto [threshold, sent] = GENERATE(table<int, int>({{1, 4}, {8, 3}, {9, 1}, {23, 0}}));
  ServerClient server(test_link(), test_server);
  const Offload offload(server, {threshold, threshold});
  check_all_forms();
  CHECK(offload.products() == sent);
}

TEST_CASE("state_space gives the same answer with its products local or offloaded", "[mpi]") {
  Study study = crossing_study({12, 14}, 3, {6, 19}, "ICE3", 0);
  study.speeds_kmh = {350, 420};
  study.analysis.method = Method::state_space;
  const Peaks local = simulate(study);
  ServerClient server(test_link(), test_server);
  const Offload offload(server, {GENERATE(1, 1000), 1});
  const Peaks offloaded = simulate(study);
  CHECK(offload.products() > 1000);
  CHECK_THAT(offloaded.displacements, Catch::Matchers::Approx(local.displacements).epsilon(1e-6));
  CHECK_THAT(offloaded.accelerations, Catch::Matchers::Approx(local.accelerations).epsilon(1e-6));
}

TEST_CASE("dsysv has a server factorise from the threshold, and leaves LAPACK's factors", "[mpi]") {
  constexpr int order = 150;
  const auto [threshold, triangle] =
      GENERATE_COPY(table<int, char>({{order, 'L'}, {order, 'u'}, {order + 1, 'L'}}));
  ServerClient server(test_link(), test_server);
  const Offload offload(server, {threshold, threshold});
  std::vector<double> a = symmetric_numbers(order);
  const std::vector<double> x = whole_numbers(order, 1);
  std::vector<double> b = plain_product({order, 1, order}, a, x);
  std::vector<double> again = b;
  CHECK(call_dsysv(triangle, order, a.data(), b.data(), again.data()) == 0);
  CHECK_THAT(b, Catch::Matchers::Approx(x).margin(1e-8));
  CHECK_THAT(again, Catch::Matchers::Approx(x).margin(1e-8));
  CHECK(offload.factorisations() == (threshold == order ? 1 : 0));

  a.assign(a.size(), 0);
  CHECK(call_dsysv(triangle, order, a.data(), b.data(), again.data()) > 0);
}
