// How inputs depend on each other: through their correlations, and through what has been measured.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reliability/update.hpp"

namespace viaduct {

/// Pearson's coefficient of two inputs whose normals have this one (Nataf's model).
double value_correlation(const Distribution& one, const Distribution& other, double of_normals);
/// Its inverse, which stops at -1 and 1.
double normal_correlation(const Distribution& one, const Distribution& other, double of_values);

/// The correlation between the standard normals of two inputs, which are given by their numbers.
struct Correlation {
  std::size_t one = 0, other = 0;
  double of_normals = 0;
};

/// The transport from independent standard normals to the inputs' own: first the measurements'
/// updates, and then the correlations.
class Dependence {
 public:
  /// None if their matrix is not positive definite.
  static std::optional<Dependence> of(std::span<const Correlation> correlations);

  /// It acts before all that were added earlier, since it was found with those in place.
  void add(Update update) { updates_.insert(updates_.begin(), std::move(update)); }

  /// From independent standard normals to those that give the inputs their values.
  void apply(std::span<double> normals) const { apply_from(0, normals); }
  /// The coefficients that the correlations alone give an input's normal, on the independent ones.
  [[nodiscard]] Normals row_of(std::size_t input, std::size_t inputs) const;
  /// Those that a measured quantity depends on.
  [[nodiscard]] std::vector<std::size_t> measured_inputs() const;
  /// The smallest groups of inputs that are independent of each other, in order.
  [[nodiscard]] std::vector<std::vector<std::size_t>> groups(std::size_t inputs) const;
  [[nodiscard]] bool is_correlated() const { return !correlated_.empty(); }

  void serialize(auto& archive) { archive(updates_, correlated_, factor_); }

 private:
  void apply_from(std::size_t first_update, std::span<double> normals) const;

  std::vector<Update> updates_;
  std::vector<std::size_t> correlated_;
  std::vector<std::vector<double>> factor_;  // Cholesky's, of those
};

}  // namespace viaduct
