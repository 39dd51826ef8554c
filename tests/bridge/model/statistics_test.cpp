// Tallies against sorted values, and intervals against SciPy's.
#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bridge/model/histogram.hpp"
#include "reliability/estimate.hpp"
#include "reliability/random.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

std::vector<float> peaks(int count, double scale) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) {
    values[i] = static_cast<float>(scale * std::exp(normal_quantile(uniform_draw(count, i, 0))));
  }
  return values;
}

}  // namespace

TEST_CASE("a tally's percentiles are within a bin of the sorted values'") {
  auto values = peaks(GENERATE(1, 2, 7, 100, 20'000), GENERATE(1e-4, 3e4));
  Histogram histogram;
  histogram.add(values);
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  CHECK(histogram.maximum() == values.back());
  CHECK(histogram.mean() ==
        Approx(std::reduce(values.begin(), values.end(), 0.0) / count).epsilon(1e-7));
  for (const double share : {0.05, 0.5, 0.95, 0.99}) {
    const double at = share * (count - 1);
    const double exact = std::lerp(values[std::lround(std::floor(at))],
                                   values[std::lround(std::ceil(at))], at - std::floor(at));
    CHECK(histogram.quantile(share) == Approx(exact).epsilon(1.0 / 256));
  }
}

TEST_CASE("tallies merge to the same bits however the values were shared out") {
  const auto values = peaks(1000, 3e4);
  Histogram whole;
  whole.add(values);
  const int parts = GENERATE(2, 7, 1001);
  std::vector<Histogram> tallies(parts);
  for (std::size_t i = 0; i < values.size(); ++i) tallies[i * i % parts].add({&values[i], 1});
  Histogram merged;
  std::ranges::reverse(tallies);
  for (const Histogram& part : tallies) merged.merge(part);
  CHECK(merged.mean() == whole.mean());
  CHECK(merged.maximum() == whole.maximum());
  CHECK(merged.quantile(0.95) == whole.quantile(0.95));
}

TEST_CASE("the exceedance interval is Clopper and Pearson's") {
  const Exceedance some = Estimate::counted(12, 100).interval();
  CHECK(some.probability == 0.12);
  CHECK(some.low == Approx(0.063568902561).epsilon(1e-7));
  CHECK(some.high == Approx(0.20023568362).epsilon(1e-7));
  CHECK(*some.reliability_index == Approx(1.17498679).epsilon(1e-7));
}

TEST_CASE("no exceedance, or nothing else, gives a bound and no index") {
  const Exceedance none = Estimate::counted(0, 1000).interval();
  CHECK(none.low == 0);
  CHECK(none.high == Approx(1 - std::pow(0.025, 1e-3)));
  CHECK_FALSE(none.reliability_index);
  CHECK(Estimate::counted(1000, 1000).interval().low == Approx(std::pow(0.025, 1e-3)));
}
