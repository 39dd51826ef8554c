// Matrices that pass through a device in chunks, against whole ones on the host.
#include <catch2/catch.hpp>

#include <numeric>

#include "algebra/streamed.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;

TEST_CASE("streamed results do not depend on the chunks, the streams or the order", "[device]") {
  const bool a_by_rows = GENERATE(false, true);
  const bool b_by_rows = GENERATE(false, true);
  const std::size_t chunk_bytes = GENERATE(48, 1 << 20);
  Pipeline pipeline(std::array{&test_device(), &test_device()}, chunk_bytes, 2);
  const Whole a = drawn_matrix(37, 41, 1);
  const Whole b = drawn_matrix(37, 41, 2);
  const Whole a_stored = a_by_rows ? turned(a) : a;
  const Whole b_stored = b_by_rows ? turned(b) : b;
  const Source left = source_at(a_stored.entries.data(), {{37, 41}, a_by_rows});
  const Source right = source_at(b_stored.entries.data(), {{37, 41}, b_by_rows});
  const auto result_of = [&](const Command& command, const std::vector<Source>& operands,
                             Whole result) {
    stream_through(pipeline, command, operands,
                   sink_at(result.entries.data(), {{result.rows, result.columns}}));
    return result;
  };

  CHECK(distance(result_of({Operation::multiply}, {left, right.transposed()}, {37, 37}),
                 a * turned(b)) < 1e-14);
  CHECK(distance(result_of({Operation::transpose}, {left}, {41, 37}), turned(a)) == 0);
  Whole difference = a;
  std::ranges::transform(a.entries, b.entries, difference.entries.begin(), std::minus());
  CHECK(distance(result_of({Operation::combine, {}, {1, -1, 0}}, {left, right}, {37, 41}),
                 difference) == 0);

  const double inner =
      std::inner_product(a.entries.begin(), a.entries.end(), b.entries.begin(), 0.0);
  CHECK(stream_through(pipeline, {Operation::dot}, std::array{left, right}, {}).value ==
        Approx(inner).epsilon(1e-13));
  std::vector<double> sums(41);
  for (int i = 0; i < 37 * 41; ++i) sums[i / 37] += std::abs(a.entries[i]);
  CHECK(stream_through(pipeline, {Operation::norm1}, std::array{left}, {}).value ==
        Approx(std::ranges::max(sums)).epsilon(1e-14));
}

TEST_CASE("a dot product counts every entry of a long column, and of a ragged last chunk",
          "[device]") {
  constexpr std::int64_t length = 300'007;
  const auto stream = test_device().stream();
  std::vector<double> ordinary(length);
  const Memory pinned = stream->allocate_pinned(length * sizeof(double));
  double* x = GENERATE(false, true) ? static_cast<double*>(pinned.get()) : ordinary.data();
  std::iota(x, x + length, 1);
  const Source source = source_at(x, {{length, 1}});
  Pipeline pipeline(std::array{&test_device()}, GENERATE(1 << 17, (1 << 20) + 8), 3);
  constexpr std::int64_t squares = length * (length + 1) * (2 * length + 1) / 6;
  CHECK(stream_through(pipeline, {Operation::dot}, std::array{source, source}, {}).value ==
        squares);
}

TEST_CASE("a source that fails ends the pipeline with its own error", "[device]") {
  const Source broken{{{1000, 1}}, [](Block block, std::byte* to) {
                        if (block.row == 520) throw InputError("the disk has gone");
                        std::fill_n(to, block.rows * sizeof(double), std::byte());
                      }};
  Pipeline pipeline(std::array{&test_device()}, 80, 3);
  CHECK_THROWS_WITH(stream_through(pipeline, {Operation::dot}, std::array{broken, broken}, {}),
                    "the disk has gone");
}

TEST_CASE("a substitution undoes the product by its triangle, and reads no other", "[device]") {
  const auto triangle = GENERATE(Triangle::lower, Triangle::upper, Triangle::unit_lower);
  const auto precision = GENERATE(Precision::float64, Precision::float32);
  const bool by_rows = GENERATE(false, true);
  const int order = GENERATE(1, 33, 65, 150);
  const auto stream = test_device().stream();
  Whole used = drawn_matrix(order, order, 1);
  Whole given = used;
  for (int j = 0; j < order; ++j) {
    for (int i = 0; i < order; ++i) {
      const bool is_unit = i == j && triangle == Triangle::unit_lower;
      const bool is_read = !is_unit && (triangle == Triangle::upper ? i <= j : i >= j);
      const double entry = i == j ? 3 + used(i, j) : used(i, j) / order;  // well conditioned
      used(i, j) = is_read ? entry : static_cast<double>(is_unit);
      given(i, j) = is_read ? entry : std::nan("");
    }
  }
  const Whole x = drawn_matrix(order, 37, 2);
  const DeviceMatrix a(
      put_column(*stream, (by_rows ? turned(given) : given).entries, precision).owned,
      {order, order, precision});
  const DeviceMatrix b(put_column(*stream, (used * x).entries, precision).owned,
                       {order, 37, precision});
  stream->solve(triangle, by_rows ? a.transposed() : View(a), b);
  CHECK(distance({order, 37, get_numbers(*stream, b)}, x) <= 16 * epsilon_of(precision));
}

TEST_CASE("rows change places in the order of their pivots", "[device]") {
  constexpr int rows = 1500;
  const auto stream = test_device().stream();
  Whole a = drawn_matrix(rows, 3, 1);
  const DeviceMatrix resident(put_column(*stream, a.entries, Precision::float64).owned, {rows, 3});
  std::vector<int> pivots;
  for (int i = 0; i < 1100; ++i) {
    pivots.push_back(i + 7919 * i % (rows - i));
    for (int j = 1; j < 3; ++j) std::swap(a(i, j), a(pivots[i], j));
  }
  stream->swap_rows(resident.column_range(1, 3), pivots);
  CHECK(get_numbers(*stream, resident) == a.entries);
}

TEST_CASE("our own product kernels agree with the library's", "[device]") {
  const auto kernel = GENERATE(ProductKernel::library, ProductKernel::naive, ProductKernel::tiled);
  const auto [m, n, k] =
      GENERATE(ProductShape{1, 1, 1}, ProductShape{37, 1, 53}, ProductShape{130, 67, 41});
  const auto stream = test_device().stream();
  const auto resident = [&](const Whole& whole) {
    return DeviceMatrix(put_column(*stream, whole.entries, Precision::float64).owned,
                        {whole.rows, whole.columns});
  };
  const Whole a = drawn_matrix(m, k, 1);
  const Whole b = drawn_matrix(k, n, 2);
  const DeviceMatrix c = resident({m, n, std::vector(m * n, std::nan(""))});
  stream->multiply_with(kernel, resident(a), resident(b), c);
  CHECK(distance({m, n, get_numbers(*stream, c)}, a * b) < 1e-14);
}
