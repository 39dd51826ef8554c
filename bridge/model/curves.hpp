// Functions of the position along a track, such as mode shapes and influence lines.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "base/four.hpp"

namespace viaduct::bridge {

/// Several functions that are cubic between the same breaks. They may jump at a break, and are
/// zero beyond the ends.
class Curves {
 public:
  /// Rising powers of s, which runs from 0 to 1 along a piece.
  using Cubic = std::array<double, 4>;

  Curves() = default;
  /// All zero.
  Curves(std::size_t count, std::vector<double> breaks);

  [[nodiscard]] std::size_t count() const { return count_; }
  /// The count, padded to whole vectors: the room that `add_to` needs.
  [[nodiscard]] std::size_t stride() const { return in_fours(count_); }
  [[nodiscard]] const std::vector<double>& breaks() const { return breaks_; }
  [[nodiscard]] std::size_t pieces() const { return breaks_.size() - 1; }
  [[nodiscard]] double start() const { return breaks_.front(); }
  [[nodiscard]] double end() const { return breaks_.back(); }
  /// The nearest, if x is beyond an end.
  [[nodiscard]] std::size_t piece_at(double x) const;

  /// One power's coefficient in every curve, with room for the stride.
  [[nodiscard]] const float* terms(std::size_t piece, std::size_t power) const {
    return &terms_[(4 * piece + power) * stride()];
  }
  [[nodiscard]] float* terms(std::size_t piece, std::size_t power) {
    return &terms_[(4 * piece + power) * stride()];
  }

  [[nodiscard]] Cubic cubic(std::size_t piece, std::size_t curve) const;
  void add_cubic(std::size_t piece, std::size_t curve, const Cubic& cubic, double factor = 1);

  [[nodiscard]] double value(std::size_t curve, double x) const;
  [[nodiscard]] std::vector<double> values(double x) const;
  /// One curve at x, x + step and so on.
  [[nodiscard]] std::vector<double> values_along(std::size_t curve, double x, double step,
                                                 std::size_t count) const;
  /// One curve at some rising places, once it is moved on by `shift`.
  [[nodiscard]] std::vector<float> values_at(std::size_t curve, std::span<const double> places,
                                             double shift) const;
  /// Each curve's largest size, to within a small part of a piece.
  [[nodiscard]] std::vector<double> amplitudes() const;

  /// Adds `factor` times the curves at x, which lies within the ends.
  void add_to(float* row, double factor, double x) const { add_to(row, 0, factor, x, 0, 1); }
  /// The same at x, x + step and so on, to rows that are so wide.
  void add_to(float* rows, std::size_t width, double factor, double x, double step,
              std::size_t count) const;
  /// Multiplies each curve by its own factor.
  void scale(std::span<const double> factors);

  /// For each of some rising places that lies on the curves once they are moved on by `shift`: adds
  /// `factor` times their values to its row of `values`, and their slopes to that of `slopes`.
  void add_with_slopes(std::span<const double> places, double shift, double factor, float* values,
                       float* slopes) const;

  /// Adds `factor` times a part of another's piece, as `part_of` gives it, to one of these.
  void add_piece(std::size_t piece, const Curves& other, std::size_t its_piece, double from,
                 double to, double factor = 1);

  void serialize(auto& archive) { archive(count_, breaks_, terms_); }

 private:
  std::size_t count_ = 0;
  std::vector<double> breaks_;
  std::vector<float> terms_;  // by piece, power and curve
};

double evaluate(const Curves::Cubic& cubic, double s);
/// With respect to s.
double slope_of(const Curves::Cubic& cubic, double s);

/// The cubic that runs from this one's value at s = `from` to its value at s = `to`.
Curves::Cubic part_of(const Curves::Cubic& c, double from, double to);

/// (1 - share) a + share b.
Curves mean_of(const Curves& a, const Curves& b, double share = 0.5);

Curves some_curves(const Curves& curves, std::span<const std::size_t> chosen);

/// The same curves by the distance from their start, or from their end if `backwards`.
Curves by_distance(const Curves& curves, bool backwards);

/// Adds to each curve of `sums` its row of `weights` times the `terms`, which have the same breaks.
void add_combinations(Curves& sums, const Curves& terms, std::span<const double> weights);

}  // namespace viaduct::bridge
