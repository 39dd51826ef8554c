// The test that a factorised matrix is not singular to working precision.
#include "algebra/regularity.hpp"

#include <random>

namespace viaduct {

RegularityTest::RegularityTest(const Distributed& a)
    : a_(&a),
      row_sizes_(magnitudes_times(a, std::vector(a.shape().rows, 1.0))),
      largest_row_(largest_of(row_sizes_)) {
  std::minstd_rand random;  // NOLINT(*-random-generator-seed): every run must decide alike
  for (int probe = 0; probe < probe_count; ++probe) {
    for (const double size : row_sizes_)
      probes_.push_back(std::uniform_real_distribution(-1.0, 1.0)(random) * size / largest_row_);
  }
}

Distributed RegularityTest::probes_in(std::span<const int> rows) const {
  std::vector<double> exchanged;
  for (std::size_t first = 0; first < probes_.size(); first += rows.size()) {
    for (const int row : rows) exchanged.push_back(probes_[first + row]);
  }
  return in_columns(exchanged);
}

void RegularityTest::judge(Distributed x, double max_error) const {
  const Distributed& a = *a_;
  const Precision precision = a.shape().precision;
  const char* remedy = precision == Precision::float32 ? "; try double precision" : "";
  const std::vector mean(probe_count, 1.0 / probe_count);
  if (const double condition = largest_share(magnitudes_times(a, magnitudes_times(x, mean)));
      !(condition * epsilon_of(precision) < max_error)) {
    throw InputError(
        "the matrix is singular to working precision: its condition number is about {:.1g} or "
        "more{}",
        condition, remedy);
  }
  // Elimination can also make the entries grow so large that they swamp those of
  // a well-conditioned matrix.
  const Distributed wanted = repartitioned(in_columns(probes_), a.partition());
  Distributed residual = a * repartitioned(std::move(x), a.partition());
  assign(residual, {{1, &residual}, {-1, &wanted}});
  if (largest_share(magnitudes_times(residual, mean)) < max_error) return;
  throw InputError(
      "the matrix's entries grow so much in elimination that no digit of a solution is right; "
      "put its columns in another order{}",
      remedy);
}

Distributed RegularityTest::in_columns(std::span<const double> entries) const {
  const auto [order, columns, precision] = a_->shape();
  Distributed b(a_->grid(), {order, probe_count, precision}, a_->partition().in_one_row());
  if (!b.share().empty())
    copy(b.stream(), {put_column(b.stream(), entries, precision).memory, b.shape()}, b.share());
  return b;
}

double RegularityTest::largest_share(std::vector<double> by_row) const {
  for (std::size_t i = 0; i < by_row.size(); ++i) by_row[i] *= largest_row_ / row_sizes_[i];
  return largest_of(by_row);
}

}  // namespace viaduct
