// Daubechies' wavelets, as in her Ten Lectures on Wavelets (1992), section 6.1.
#include "algebra/daubechies.hpp"

#include <complex>
#include <numeric>

#include "algebra/transfer.hpp"
#include "compute/filter.hpp"

namespace viaduct {
namespace {

using Root = std::complex<long double>;  // the longest filters lose four digits to their roots

/// Of a polynomial whose highest power comes first, by the Durand–Kerner iteration.
std::vector<Root> roots_of(std::span<const long double> polynomial) {
  constexpr int sweeps = 200;  // far more than any degree here needs
  std::vector<Root> roots(polynomial.size() - 1);
  for (Root power = 1; Root & root : roots) root = power *= Root(0.4, 0.9);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Root& root : roots) {
      Root value = 0;
      Root slope = polynomial.front();
      for (const long double coefficient : polynomial) value = value * root + coefficient;
      for (const Root& other : roots) slope *= &other == &root ? 1 : root - other;
      root -= value / slope;
    }
  }
  return roots;
}

/// The weights of `Stream::filter`, from the even and odd values to the sums and details, or back.
std::vector<double> polyphase_weights(std::span<const double> low_pass, bool inverse) {
  const std::vector<double> high_pass = quadrature_mirror(low_pass);
  const std::size_t taps = low_pass.size() / 2;
  std::vector<double> weights(4 * taps);
  for (std::size_t band = 0; band < 2; ++band) {
    for (std::size_t i = 0; i < low_pass.size(); ++i) {
      const std::size_t at = inverse ? (i % 2 * 2 + band) * taps + taps - 1 - i / 2
                                     : (band * 2 + i % 2) * taps + i / 2;
      weights[at] = band == 0 ? low_pass[i] : high_pass[i];
    }
  }
  return weights;
}

}  // namespace

// |h(ω)|² = 2 cos(ω/2)^2N P(y), with y = sin²(ω/2) and P(y) = Σ C(N − 1 + k, k) y^k for k < N. Each
// root of P gives two of h, from z + 1/z = 2 − 4y. Least phase takes the one inside the unit
// circle.
std::vector<double> daubechies_filter(int moments) {
  std::vector<long double> polynomial{1};
  for (int k = 1; k < moments; ++k)
    polynomial.insert(polynomial.begin(), polynomial.front() * (moments - 1 + k) / k);
  std::vector<Root> zeros{-1};
  for (const Root& y : roots_of(polynomial)) {
    const Root middle = 1.0L - 2.0L * y;
    const Root z = middle + std::sqrt(middle * middle - 1.0L);
    zeros.push_back(std::abs(z) < 1 ? z : 1.0L / z);
    zeros.emplace_back(-1);  // taken in turns, they keep the taps small
  }
  std::vector<Root> taps(zeros.size() + 1);
  taps[0] = 1;
  for (const Root& zero : zeros) {
    for (std::size_t i = zeros.size(); i > 0; --i) taps[i] -= zero * taps[i - 1];
  }
  const Root scale = std::numbers::sqrt2_v<long double> / std::reduce(taps.begin(), taps.end());
  std::vector<double> filter;
  filter.reserve(taps.size());
  for (const Root& tap : taps) filter.push_back(static_cast<double>((scale * tap).real()));
  return filter;
}

std::vector<double> quadrature_mirror(std::span<const double> low_pass) {
  std::vector<double> high_pass(low_pass.rbegin(), low_pass.rend());
  for (std::size_t i = 1; i < high_pass.size(); i += 2) high_pass[i] = -high_pass[i];
  return high_pass;
}

void daubechies(Stream& stream, std::span<const double> low_pass, HaarSteps steps,
                const View& signal, const View& coefficients) {
  const std::int64_t length = signal.entries();
  const std::int64_t overhang = std::ssize(low_pass) / 2 - 1;
  const DeviceMatrix weights =
      put_column(stream, polyphase_weights(low_pass, steps.inverse), signal.precision);
  // The levels take turns at two places. Each has its sums, and then its details.
  const DeviceMatrix between(stream, {length + length / 2, 1, signal.precision});
  const auto bands = [&](int level) {
    View both(between.memory, {length >> level, 2, signal.precision});
    both.offset = level % 2 == 1 ? 0 : length;
    return both;
  };
  const auto filed = [&](int level) {
    return View(coefficients.memory, {length >> level, 2, signal.precision});
  };
  for (int step = 0; step < steps.levels; ++step) {
    const int level = steps.inverse ? steps.levels - step : step + 1;
    const bool is_last = level == steps.levels;
    const View both = is_last ? filed(level) : bands(level);
    const View pairs = polyphase(level == 1 ? signal : bands(level - 1).column_range(0, 1), 2);
    const View details = both.column_range(1, 2);
    const View filed_details = filed(level).column_range(1, 2);
    if (steps.inverse) {
      if (!is_last) copy(stream, filed_details, details);
      stream.filter(weights, both, pairs.row_range(0, pairs.rows - overhang));
    } else {
      stream.filter(weights, pairs, both.row_range(0, both.rows - overhang));
      if (!is_last && steps.has_details) copy(stream, details, filed_details);
    }
  }
}

}  // namespace viaduct
