// Functions of the position along a track.
#include "bridge/model/curves.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/numerics.hpp"

namespace viaduct::bridge {

Curves::Cubic part_of(const Curves::Cubic& c, double from, double to) {
  const double h = to - from;
  return {evaluate(c, from), h * slope_of(c, from), h * h * (c[2] + 3 * from * c[3]),
          h * h * h * c[3]};
}

double evaluate(const Curves::Cubic& cubic, double s) {
  return cubic[0] + s * (cubic[1] + s * (cubic[2] + s * cubic[3]));
}

double slope_of(const Curves::Cubic& cubic, double s) {
  return cubic[1] + s * (2 * cubic[2] + 3 * s * cubic[3]);
}

Curves::Curves(std::size_t count, std::vector<double> breaks)
    : count_(count), breaks_(std::move(breaks)), terms_(4 * pieces() * stride()) {}

std::size_t Curves::piece_at(double x) const { return interval_at(breaks_, x); }

Curves::Cubic Curves::cubic(std::size_t piece, std::size_t curve) const {
  const std::size_t n = stride();
  const float* term = &terms_[4 * piece * n + curve];
  return {term[0], term[n], term[2 * n], term[3 * n]};
}

void Curves::add_cubic(std::size_t piece, std::size_t curve, const Cubic& cubic, double factor) {
  for (std::size_t power = 0; power < 4; ++power) {
    terms_[(4 * piece + power) * stride() + curve] += static_cast<float>(factor * cubic[power]);
  }
}

double Curves::value(std::size_t curve, double x) const {
  if (x < start() || x > end()) return 0;
  const std::size_t i = piece_at(x);
  return evaluate(cubic(i, curve), (x - breaks_[i]) / (breaks_[i + 1] - breaks_[i]));
}

std::vector<double> Curves::values(double x) const {
  std::vector<double> all(count_);
  for (std::size_t curve = 0; curve < count_; ++curve) all[curve] = value(curve, x);
  return all;
}

std::vector<double> Curves::amplitudes() const {
  std::vector<double> largest(count_);
  for (std::size_t piece = 0; piece < pieces(); ++piece) {
    for (std::size_t curve = 0; curve < count_; ++curve) {
      for (const double s : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        largest[curve] = std::max(largest[curve], std::abs(evaluate(cubic(piece, curve), s)));
      }
    }
  }
  return largest;
}

void Curves::add_to(float* rows, double factor, double x, double step, std::size_t count) const {
  const auto n = static_cast<int>(stride());
  const auto weight = static_cast<float>(factor);
  const double per_step = count > 1 ? 1 / step : 0;
  const auto all = static_cast<double>(count);
  int row = 0;
  for (std::size_t piece = piece_at(x); std::cmp_less(row, count); ++piece) {
    const bool is_last = count == 1 || piece + 1 == pieces();
    const auto end =
        static_cast<int>(is_last ? all : std::min(all, (breaks_[piece + 1] - x) * per_step + 1));
    const double per_length = 1 / (breaks_[piece + 1] - breaks_[piece]);
    const auto first = static_cast<float>((x + row * step - breaks_[piece]) * per_length);
    const auto stride_in_s = static_cast<float>(step * per_length);
    const float* terms = &terms_[4 * piece * n];
    for (int i = 0; i < n; i += 4) {
      const auto term = [&](int power) { return weight * load_four(terms + power * n + i); };
      const std::array c{term(0), term(1), term(2), term(3)};
      Four steps{};
      float* sums = rows + static_cast<std::ptrdiff_t>(row) * n + i;
      for (int left = end - row; left > 0; --left, steps += 1, sums += n) {
        const Four s = first + stride_in_s * steps;
        store_four(load_four(sums) + (c[0] + s * (c[1] + s * (c[2] + s * c[3]))), sums);
      }
    }
    row = end;
  }
}

Curves mean_of(const Curves& a, const Curves& b, double share) {
  std::vector<double> breaks;
  std::ranges::merge(a.breaks(), b.breaks(), std::back_inserter(breaks));
  const auto as_one = [](double x, double y) { return y - x < 1e-9; };
  breaks.erase(std::ranges::unique(breaks, as_one).begin(), breaks.end());
  Curves mean(a.count(), breaks);
  for (std::size_t piece = 0; piece < mean.pieces(); ++piece) {
    const double middle = (breaks[piece] + breaks[piece + 1]) / 2;
    for (const Curves* each : {&a, &b}) {
      if (middle < each->start() || middle > each->end()) continue;
      const std::size_t own = each->piece_at(middle);
      const double start = each->breaks()[own];
      const double length = each->breaks()[own + 1] - start;
      for (std::size_t curve = 0; curve < mean.count(); ++curve) {
        mean.add_cubic(piece, curve,
                       part_of(each->cubic(own, curve), (breaks[piece] - start) / length,
                               (breaks[piece + 1] - start) / length),
                       each == &b ? share : 1 - share);
      }
    }
  }
  return mean;
}

Curves first_curves(const Curves& curves, std::size_t count) {
  Curves first(count, curves.breaks());
  for (std::size_t piece = 0; piece < first.pieces(); ++piece) {
    for (std::size_t curve = 0; curve < count; ++curve)
      first.add_cubic(piece, curve, curves.cubic(piece, curve));
  }
  return first;
}

Curves by_distance(const Curves& curves, bool backwards) {
  std::vector<double> breaks = curves.breaks();
  for (double& x : breaks) x = backwards ? curves.end() - x : x - curves.start();
  if (backwards) std::ranges::reverse(breaks);
  Curves moved(curves.count(), breaks);
  for (std::size_t piece = 0; piece < moved.pieces(); ++piece) {
    for (std::size_t curve = 0; curve < moved.count(); ++curve) {
      moved.add_cubic(piece, curve,
                      backwards ? part_of(curves.cubic(moved.pieces() - 1 - piece, curve), 1, 0)
                                : curves.cubic(piece, curve));
    }
  }
  return moved;
}

void add_combinations(Curves& sums, const Curves& terms, std::span<const double> weights) {
  const std::size_t n = terms.count();
  std::vector<Curves::Cubic> cubics(n);
  for (std::size_t piece = 0; piece < sums.pieces(); ++piece) {
    for (std::size_t term = 0; term < n; ++term) cubics[term] = terms.cubic(piece, term);
    for (std::size_t curve = 0; curve < sums.count(); ++curve) {
      Curves::Cubic sum{};
      for (std::size_t term = 0; term < n; ++term) {
        for (std::size_t p = 0; p < 4; ++p) sum[p] += weights[curve * n + term] * cubics[term][p];
      }
      sums.add_cubic(piece, curve, sum);
    }
  }
}

}  // namespace viaduct::bridge
