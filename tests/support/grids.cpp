// Distributed matrices beside whole ones.
#include "tests/support/grids.hpp"

#include <cblas.h>
#include <catch2/catch.hpp>

#include <cmath>
#include <numeric>
#include <random>

#include "protocol/mpi_team.hpp"
#include "tests/support/rig.hpp"

namespace viaduct {

Whole drawn_matrix(std::int64_t rows, std::int64_t columns, unsigned seed) {
  std::mt19937 random(seed);
  Whole a{rows, columns};
  for (double& entry : a.entries) entry = std::uniform_real_distribution<float>(-1, 1)(random);
  return a;
}

Whole operator*(const Whole& a, const Whole& b) {
  Whole c{a.rows, b.columns};
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.columns, a.columns, 1,
              a.entries.data(), a.rows, b.entries.data(), b.rows, 0, c.entries.data(), c.rows);
  return c;
}

Whole turned(const Whole& a) {
  Whole b{a.columns, a.rows};
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (std::int64_t j = 0; j < a.columns; ++j) b(j, i) = a(i, j);
  }
  return b;
}

double distance(const Whole& a, const Whole& b) {
  if (a.rows != b.rows || a.columns != b.columns) return INFINITY;
  double most = 0;
  for (std::size_t i = 0; i < a.entries.size(); ++i) {
    const double apart = std::abs(a.entries[i] - b.entries[i]);
    most = std::isnan(apart) ? INFINITY : std::max(most, apart);
  }
  return most;
}

void on_each_grid(const std::function<void(ServerGrid&, Precision)>& test, Transport shortest) {
  constexpr int tile = 7;
  const Link link = test_link();
  std::vector<int> ranks(link.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  const auto everyone = team_of(link, ranks);
  for (const int servers : {1, 2, 3, 4, 6}) {
    auto team = everyone->split(link.rank() < servers ? 0 : 1);
    if (servers > link.size() || link.rank() >= servers) continue;
    ServerGrid grid(test_device(), std::move(team), tile, shortest);
    for (const Precision precision : {Precision::float64, Precision::float32}) {
      CAPTURE(servers, link.rank(), precision);
      test(grid, precision);
    }
    grid.release_panels();
  }
  everyone->meet();
}

Distributed scattered(ServerGrid& grid, const Whole& whole, Precision precision) {
  Distributed matrix(grid, {whole.rows, whole.columns, precision});
  std::vector<double> own(matrix.share().entries());
  matrix.partition().for_each_run(
      matrix.shape().whole(), false,
      [&](auto from, auto to, auto count) { std::copy_n(&whole.entries[from], count, &own[to]); });
  copy(*grid.stream, {put_column(*grid.stream, own, precision).memory, matrix.share()},
       matrix.share());
  return matrix;
}

Whole gathered(const Distributed& matrix) {
  Whole whole{matrix.shape().rows, matrix.shape().columns};
  const std::vector<double> own = get_numbers(matrix.stream(), matrix.share());
  matrix.partition().for_each_run(
      matrix.shape().whole(), false,
      [&](auto to, auto from, auto count) { std::copy_n(&own[from], count, &whole.entries[to]); });
  matrix.grid().team->sum(whole.entries);
  return whole;
}

}  // namespace viaduct
