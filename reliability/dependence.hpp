// How inputs depend on each other: through their correlations, and through what has been measured.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reliability/distribution.hpp"

namespace viaduct {

/// Pearson's coefficient of two inputs whose normals have this one (Nataf's model).
double value_correlation(const Distribution& one, const Distribution& other, double of_normals);
/// Its inverse, which stops at -1 and 1.
double normal_correlation(const Distribution& one, const Distribution& other, double of_values);

struct Correlation {
  std::size_t one = 0, other = 0;
  double of_normals = 0;
};

/// What one measurement does to independent standard normals: it moves them along one direction.
struct Update {
  static constexpr double reach = 9, step = 1.0 / 32;

  std::vector<double> direction;  ///< of length 1
  std::vector<double> moved;      ///< where each step from -reach to reach goes

  void apply(std::span<double> normals) const;

  void serialize(auto& archive) { archive(direction, moved); }
};

class Dependence {
 public:
  /// None if their matrix is not positive definite.
  static std::optional<Dependence> of(std::span<const Correlation> correlations);

  /// It acts before all that were added earlier, since it was found with those in place.
  void add(Update update) { updates_.insert(updates_.begin(), std::move(update)); }

  /// From independent standard normals to those that give the inputs their values.
  void apply(std::span<double> normals) const;
  /// The smallest groups of inputs that are independent of each other, in order.
  [[nodiscard]] std::vector<std::vector<std::size_t>> groups(std::size_t inputs) const;
  [[nodiscard]] bool is_correlated() const { return !correlated_.empty(); }

  void serialize(auto& archive) { archive(updates_, correlated_, factor_); }

 private:
  std::vector<Update> updates_;
  std::vector<std::size_t> correlated_;
  std::vector<std::vector<double>> factor_;  // Cholesky's, of those
};

}  // namespace viaduct
