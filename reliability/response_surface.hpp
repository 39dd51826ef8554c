// A polynomial that stands for a measured quantity, where the model is too slow or out of reach.
#pragma once

#include <span>

#include "reliability/distribution.hpp"
#include "reliability/vectors.hpp"

namespace viaduct {

/// A regression model of a quantity.
/// The logarithm of a quantity as a polynomial in the logarithms of the inputs. Its first degree is
/// exact for a product of powers, such as a simple span's frequency, whatever the distributions.
/// An input that may come near zero is taken as it is, and so is the quantity if all of them are.
class ResponseSurface {
 public:
  /// An input that changes the quantity.
  struct Factor {
    std::size_t input = 0;
    Distribution distribution;
    double effect = 0;  ///< the relative change in the quantity, over four deviations

    void serialize(auto& archive) { archive(input, distribution, effect); }
  };
  /// The quantity at the normals of the factors.
  struct Observation {
    Normals normals;
    double value = 0;
  };

  ResponseSurface() = default;
  /// By least squares, with so many of the terms that the factors' effects make largest.
  ResponseSurface(std::vector<Factor> factors, std::size_t terms,
                  std::span<const Observation> observations);

  /// At the normals of the factors, in their order.
  double operator()(std::span<const double> normals) const;

  [[nodiscard]] const std::vector<Factor>& factors() const { return factors_; }
  [[nodiscard]] std::size_t terms() const { return terms_.size(); }

  void serialize(auto& archive) { archive(factors_, scales_, terms_, is_logarithmic_); }

 private:
  /// Turns a factor's value into a variable that is about 0 at its median, and 1 a deviation up.
  struct Scale {
    bool is_logarithmic = false;
    double median = 0, unit = 1;

    [[nodiscard]] double variable(double value) const;
    void serialize(auto& archive) { archive(is_logarithmic, median, unit); }
  };
  /// A monomial: an earlier one times a factor's variable. The first is 1, and the linear follow.
  struct Term {
    std::size_t parent = 0, factor = 0;
    double coefficient = 0;

    void serialize(auto& archive) { archive(parent, factor, coefficient); }
  };

  void choose_terms(std::size_t count);
  [[nodiscard]] std::vector<double> monomials(std::span<const double> normals) const;

  std::vector<Factor> factors_;
  std::vector<Scale> scales_;
  std::vector<Term> terms_;
  bool is_logarithmic_ = false;
};

}  // namespace viaduct
