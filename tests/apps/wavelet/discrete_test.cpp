// The discrete transforms on a device, against their definition as sums over windows.
#include <catch2/catch.hpp>

#include <cmath>

#include "algebra/daubechies.hpp"
#include "apps/wavelet/pass.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;

namespace {

/// Calls `add(k, n, tap)` for each value n in each window k of a level of that length.
void for_each_tap(std::span<const double> filter, std::int64_t length, const auto& add) {
  for (std::int64_t k = 0; k < (length + std::ssize(filter) - 1) / 2; ++k) {
    for (std::int64_t n = 2 * k + 2 - std::ssize(filter); const double tap : filter) {
      if (n >= 0 && n < length) add(k, n, tap);
      ++n;
    }
  }
}

Whole window_sums(const Whole& signals, std::span<const double> filter) {
  Whole sums{(signals.rows + std::ssize(filter) - 1) / 2, signals.columns};
  for_each_tap(filter, signals.rows, [&](std::int64_t k, std::int64_t n, double tap) {
    for (std::int64_t j = 0; j < sums.columns; ++j) sums(k, j) += tap * signals(n, j);
  });
  return sums;
}

/// The transpose of `window_sums`.
Whole spread_sums(const Whole& sums, std::span<const double> filter, std::int64_t length) {
  Whole signals{length, sums.columns};
  for_each_tap(filter, length, [&](std::int64_t k, std::int64_t n, double tap) {
    for (std::int64_t j = 0; j < sums.columns; ++j) signals(n, j) += tap * sums(k, j);
  });
  return signals;
}

std::vector<Whole> transformed(const wavelet::Discrete& transform, const std::vector<Whole>& given,
                               std::size_t chunk_bytes) {
  Pipeline pipeline(std::array{&test_device()}, chunk_bytes, 2);
  std::vector<Source> inputs;
  std::vector<Whole> made;
  std::vector<Sink> outputs;
  for (const Shape& shape : transform.inputs())
    inputs.push_back(source_at(given[inputs.size()].entries.data(), {shape}));
  for (const Shape& shape : transform.outputs()) {
    made.push_back({shape.rows, shape.columns});
    outputs.push_back(sink_at(made.back().entries.data(), {shape}));
  }
  transform_levels(transform, inputs, outputs, wavelet::pass_through(pipeline));
  return made;
}

}  // namespace

TEST_CASE("Daubechies' filters are orthonormal to their even shifts, and their moments vanish") {
  const int moments = GENERATE(range(1, max_vanishing_moments + 1));
  const std::vector<double> h = daubechies_filter(moments);
  const std::vector<double> g = quadrature_mirror(h);
  REQUIRE(std::ssize(h) == 2 * moments);
  for (int k = 0; k < moments; ++k) {
    double product = 0;
    double moment = 0;
    for (int i = 2 * k; i < 2 * moments; ++i) product += h[i] * h[i - 2 * k];
    for (int i = 0; i < 2 * moments; ++i) moment += g[i] * std::pow(0.5 * i / moments, k);
    CHECK(std::abs(product - (k == 0 ? 1 : 0)) < 1e-15);  // a few roundings
    CHECK(std::abs(moment) < 1e-15);
  }
}

TEST_CASE("A discrete transform has its definition's sums at any length, and its inverse undoes it",
          "[device]") {
  const auto [length, count, levels] = GENERATE(table<int, int, int>({{1, 1, 1},
                                                                      {7, 1, 3},
                                                                      {37, 300, 2},
                                                                      {4096, 2, 12},
                                                                      {8191, 2, 1},
                                                                      {9001, 2, 3},
                                                                      {50'001, 2, 7},
                                                                      {20'001, 3, 15}}));
  const int moments = GENERATE(1, 2, 7);
  const bool has_details = GENERATE(false, true);
  CAPTURE(length, levels, moments, has_details);
  constexpr double rounding = 1e-13;  // of 15 levels
  wavelet::Discrete transform{
      {levels, false, has_details}, {length, count}, daubechies_filter(moments)};
  const Whole signals = drawn_matrix(length, count, 1);
  Whole sums = signals;
  Whole details{transform.first_detail(0), count};
  for (int level = 1; level <= levels; ++level) {
    const Whole own = window_sums(sums, quadrature_mirror(transform.low_pass));
    for (std::int64_t j = 0; j < count; ++j)
      std::copy_n(&own.entries[j * own.rows], own.rows, &details(transform.first_detail(level), j));
    sums = window_sums(sums, transform.low_pass);
  }

  const std::vector<Whole> made = transformed(transform, {signals}, 1 << 16);
  CHECK(distance(made[0], sums) < rounding);
  if (has_details) CHECK(distance(made[1], details) < rounding);
  CHECK(distance(made.back(), transformed(transform, {signals}, 1 << 20).back()) == 0);

  transform.inverse = true;
  for (int level = levels; level > 0; --level)
    sums = spread_sums(sums, transform.low_pass, transform.length(level - 1));
  CHECK(distance(transformed(transform, made, 1 << 16)[0], has_details ? signals : sums) <
        rounding);
}
