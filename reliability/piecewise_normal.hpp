// A density of one variable that is made of pieces of normal ones.
#pragma once

#include <limits>
#include <vector>

namespace viaduct {

/// The standard normal density times a likelihood, whose logarithm or misfit is linear between
/// nodes. Each piece is integrated and inverted in closed form, so the tails keep their digits.
class PiecewiseNormal {
 public:
  /// A function's value at a place.
  struct Node {
    double at = 0, value = 0;
  };

  /// φ(t) exp(l(t)), where l joins the nodes. Pieces are added from left to right.
  void add_log_likelihood(Node left, Node right);
  /// φ(t) exp(-r(t)² / 2), where r joins the nodes.
  void add_misfit(Node left, Node right);

  [[nodiscard]] double log_mass() const;
  /// The value that is as likely to be passed as this standard normal one.
  [[nodiscard]] double at(double z) const;

 private:
  /// A multiple of a normal density, between two of its standard scores.
  struct Piece {
    double mean, sd, from, to, log_mass;
  };

  void add(double from, double to, double mean, double sd, double log_height);

  std::vector<Piece> pieces_;
  double heaviest_ = -std::numeric_limits<double>::infinity();  // of their log_mass
};

}  // namespace viaduct
