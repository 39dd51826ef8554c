// Haar's transform on a device, against its definition as sums over windows.
#include <catch2/catch.hpp>

#include <cmath>

#include "apps/wavelet/haar.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;
using namespace viaduct::wavelet;

namespace {

/// Of each window's first half, and its second half times the sign.
void add_window_sums(std::span<const double> signal, int level, double sign,
                     std::vector<double>& sums) {
  const std::size_t size = std::size_t{1} << level;
  for (std::size_t first = 0; first < signal.size(); first += size) {
    double sum = 0;
    for (std::size_t i = first; i < std::min(first + size, signal.size()); ++i)
      sum += (i < first + size / 2 ? 1 : sign) * signal[i];
    sums.push_back(sum / std::sqrt(size));
  }
}

double widest_gap(std::span<const double> a, std::span<const double> b) {
  double widest = a.size() == b.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
    widest = std::abs(a[i] - b[i]) <= widest ? widest : std::abs(a[i] - b[i]);
  return widest;
}

}  // namespace

TEST_CASE("Haar's transform has its definition's sums at any length, and its inverse undoes it",
          "[device]") {
  const auto [length, count, levels] = GENERATE(table<int, int, int>({{1, 1, 1},
                                                                      {7, 1, 3},
                                                                      {37, 300, 2},
                                                                      {4096, 2, 12},
                                                                      {9001, 2, 1},
                                                                      {20'001, 2, 7},
                                                                      {20'001, 3, 15}}));
  const bool has_details = GENERATE(false, true);
  CAPTURE(length, levels, has_details);
  const Whole signals = drawn_matrix(length, count, 1);
  std::vector<double> expected_sums;
  std::vector<double> expected_details;
  for (int j = 0; j < count; ++j) {
    const std::span signal = std::span(signals.entries).subspan(j * length, length);
    add_window_sums(signal, levels, 1, expected_sums);
    for (int level = levels; level > 0; --level)
      add_window_sums(signal, level, -1, expected_details);
  }

  Pipeline pipeline(std::array{&test_device()}, 1 << 16, 2);
  Haar haar{{levels, false, has_details}, {length, count}};
  const Storage sums_form{{haar.length(levels), count}};
  const Storage details_form{{haar.detail_rows(), count}};
  std::vector<double> sums(sums_form.shape.entries());
  std::vector<double> details(details_form.shape.entries());
  transform(haar, std::array{source_at(signals.entries.data(), {haar.signals})},
            std::array{sink_at(sums.data(), sums_form), sink_at(details.data(), details_form)},
            pass_through(pipeline));
  CHECK(widest_gap(sums, expected_sums) < 1e-12);  // the rounding of the longest plain sum
  if (has_details) CHECK(widest_gap(details, expected_details) < 1e-12);

  haar.inverse = true;
  std::vector<double> again(signals.entries.size());
  transform(haar,
            std::array{source_at(sums.data(), sums_form), source_at(details.data(), details_form)},
            std::array{sink_at(again.data(), {haar.signals})}, pass_through(pipeline));
  std::vector<double> expected = signals.entries;
  for (int i = 0; i < length * count && !has_details; ++i)
    expected[i] =
        sums[i / length * haar.length(levels) + (i % length >> levels)] / std::sqrt(1 << levels);
  CHECK(widest_gap(again, expected) < 1e-13);
}
