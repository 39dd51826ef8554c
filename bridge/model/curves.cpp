// Functions of the position along a track.
#include "bridge/model/curves.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/clones.hpp"
#include "base/numerics.hpp"

namespace viaduct::bridge {

namespace {

/// Adds as many columns as a `Vector` holds, from column i on, for as long as that many are left.
/// Each row follows from the last by forward differences.
template <class Vector>
[[gnu::always_inline]] inline void add_columns(const float* terms, int n, float weight, float first,
                                               float step, int rows, int row_width, float* sums,
                                               int& i) {
  constexpr int width = sizeof(Vector) / sizeof(float);
  for (; i + width <= n; i += width) {
    std::array<Vector, 4> c{};
    for (int power = 0; power < 4; ++power) {
      std::memcpy(&c[power], terms + power * n + i, sizeof(Vector));
      c[power] *= weight;
    }
    const Vector half_curvature = c[2] + 3 * first * c[3];
    const Vector third = step * step * step * c[3];
    Vector value = c[0] + first * (c[1] + first * (c[2] + first * c[3]));
    Vector bend = step * step * half_curvature;
    Vector rise = step * (c[1] + first * (c[2] + half_curvature)) + bend + third;
    bend = 2 * bend + 6 * third;
    float* row = sums + i;
    for (int left = rows; left > 0; --left, row += row_width) {
      Vector sum;
      std::memcpy(&sum, row, sizeof(Vector));
      sum += value;
      std::memcpy(row, &sum, sizeof(Vector));
      value += rise;
      rise += bend;
      bend += 6 * third;
    }
  }
}

/// Adds n cubics, times a weight, at s = first, first + step and so on, to a row each.
FOR_EACH_PROCESSOR void add_cubics(const float* terms, int n, float weight, float first, float step,
                                   int rows, int row_width, float* sums) {
  int column = 0;
  add_columns<Sixteen>(terms, n, weight, first, step, rows, row_width, sums, column);
  add_columns<Eight>(terms, n, weight, first, step, rows, row_width, sums, column);
  add_columns<Four>(terms, n, weight, first, step, rows, row_width, sums, column);
}

void add_multiple(double factor, const float* from, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; i += 4)
    store_four(load_four(to + i) + static_cast<float>(factor) * load_four(from + i), to + i);
}

}  // namespace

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

// Most pieces are about equal, which spares the search.
std::size_t Curves::piece_at(double x) const {
  const auto count = static_cast<double>(pieces());
  const auto guess = static_cast<std::size_t>(
      std::min(count - 1, std::max(0.0, count * (x - start()) / (end() - start()))));
  return breaks_[guess] <= x && x < breaks_[guess + 1] ? guess : interval_at(breaks_, x);
}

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

void Curves::add_piece(std::size_t piece, const Curves& other, std::size_t its_piece, double from,
                       double to, double factor) {
  for (std::size_t power = 0; power < 4; ++power) {
    Cubic unit{};
    unit[power] = factor;
    const Cubic shares = part_of(unit, from, to);
    for (std::size_t own = 0; own <= power; ++own) {
      if (shares[own] != 0)
        add_multiple(shares[own], other.terms(its_piece, power), stride(), terms(piece, own));
    }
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

std::vector<double> Curves::values_along(std::size_t curve, double x, double step,
                                         std::size_t count) const {
  std::vector<double> all(count);
  const auto place = [=](std::size_t i) { return x + static_cast<double>(i) * step; };
  std::size_t i = 0;
  while (i < count && place(i) < start()) ++i;
  for (std::size_t piece = 0; piece < pieces(); ++piece) {
    const Cubic c = cubic(piece, curve);
    const double per_length = 1 / (breaks_[piece + 1] - breaks_[piece]);
    for (; i < count && place(i) < breaks_[piece + 1]; ++i)
      all[i] = evaluate(c, (place(i) - breaks_[piece]) * per_length);
  }
  return all;
}

std::vector<float> Curves::values_at(std::size_t curve, std::span<const double> places,
                                     double shift) const {
  std::vector<float> all(places.size());
  std::size_t piece = 0;
  for (std::size_t i = std::ranges::lower_bound(places, shift + start()) - places.begin();
       i < places.size() && places[i] - shift < end(); ++i) {
    const double x = places[i] - shift;
    while (x >= breaks_[piece + 1]) ++piece;
    all[i] = static_cast<float>(evaluate(
        cubic(piece, curve), (x - breaks_[piece]) / (breaks_[piece + 1] - breaks_[piece])));
  }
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

void Curves::scale(std::span<const double> factors) {
  for (std::size_t first = 0; first < terms_.size(); first += stride()) {
    for (std::size_t curve = 0; curve < count_; ++curve)
      terms_[first + curve] *= static_cast<float>(factors[curve]);
  }
}

void Curves::add_to(float* rows, std::size_t width, double factor, double x, double step,
                    std::size_t count) const {
  const auto n = static_cast<int>(stride());
  const auto weight = static_cast<float>(factor);
  if (count == 1) {
    const std::size_t piece = piece_at(x);
    const auto s = static_cast<float>((x - breaks_[piece]) / (breaks_[piece + 1] - breaks_[piece]));
    for (int i = 0; i < n; i += 4) {
      const auto c = [&](std::size_t power) { return load_four(terms(piece, power) + i); };
      store_four(load_four(rows + i) + weight * (c(0) + s * (c(1) + s * (c(2) + s * c(3)))),
                 rows + i);
    }
    return;
  }
  const double per_step = 1 / step;
  const auto all = static_cast<double>(count);
  int row = 0;
  for (std::size_t piece = piece_at(x); std::cmp_less(row, count); ++piece) {
    const bool is_last = piece + 1 == pieces();
    const auto end =
        static_cast<int>(is_last ? all : std::min(all, (breaks_[piece + 1] - x) * per_step + 1));
    const double per_length = 1 / (breaks_[piece + 1] - breaks_[piece]);
    const auto first = static_cast<float>((x + row * step - breaks_[piece]) * per_length);
    const auto stride_in_s = static_cast<float>(step * per_length);
    const float* terms = &terms_[4 * piece * n];
    add_cubics(terms, n, weight, first, stride_in_s, end - row, static_cast<int>(width),
               rows + row * width);
    row = end;
  }
}

void Curves::add_with_slopes(std::span<const double> places, double shift, double factor,
                             float* values, float* slopes) const {
  const std::size_t n = stride();
  std::size_t piece = 0;
  for (std::size_t row = std::ranges::lower_bound(places, shift + start()) - places.begin();
       row < places.size() && places[row] - shift < end(); ++row) {
    const double x = places[row] - shift;
    while (x >= breaks_[piece + 1]) ++piece;
    const double per_length = 1 / (breaks_[piece + 1] - breaks_[piece]);
    const auto s = static_cast<float>((x - breaks_[piece]) * per_length);
    const auto weight = static_cast<float>(factor);
    const auto slope_weight = static_cast<float>(factor * per_length);
    const float* terms = &terms_[4 * piece * n];
    for (std::size_t i = 0, at = row * n; i < n; i += 4, at += 4) {
      const std::array c{load_four(terms + i), load_four(terms + n + i),
                         load_four(terms + 2 * n + i), load_four(terms + 3 * n + i)};
      store_four(load_four(values + at) + weight * (c[0] + s * (c[1] + s * (c[2] + s * c[3]))),
                 values + at);
      store_four(load_four(slopes + at) + slope_weight * (c[1] + s * (2 * c[2] + 3 * s * c[3])),
                 slopes + at);
    }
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
      mean.add_piece(piece, *each, own, (breaks[piece] - start) / length,
                     (breaks[piece + 1] - start) / length, each == &b ? share : 1 - share);
    }
  }
  return mean;
}

Curves some_curves(const Curves& curves, std::span<const std::size_t> chosen) {
  Curves some(chosen.size(), curves.breaks());
  for (std::size_t piece = 0; piece < some.pieces(); ++piece) {
    for (std::size_t curve = 0; curve < chosen.size(); ++curve)
      some.add_cubic(piece, curve, curves.cubic(piece, chosen[curve]));
  }
  return some;
}

Curves by_distance(const Curves& curves, bool backwards) {
  std::vector<double> breaks = curves.breaks();
  for (double& x : breaks) x = backwards ? curves.end() - x : x - curves.start();
  if (backwards) std::ranges::reverse(breaks);
  Curves moved(curves.count(), breaks);
  for (std::size_t piece = 0; piece < moved.pieces(); ++piece) {
    backwards ? moved.add_piece(piece, curves, moved.pieces() - 1 - piece, 1, 0)
              : moved.add_piece(piece, curves, piece, 0, 1);
  }
  return moved;
}

void add_combinations(Curves& sums, const Curves& terms, std::span<const double> weights) {
  const std::size_t n = terms.count();
  std::vector<float> by_term(n * sums.stride());
  for (std::size_t i = 0; i < weights.size(); ++i)
    by_term[i % n * sums.stride() + i / n] = static_cast<float>(weights[i]);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 4 * sums.pieces(), sums.stride(), n, 1,
              terms.terms(0, 0), terms.stride(), by_term.data(), sums.stride(), 1, sums.terms(0, 0),
              sums.stride());
}

}  // namespace viaduct::bridge
