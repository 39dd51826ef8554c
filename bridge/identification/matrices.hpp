// Armadillo's matrices, and what both methods of identification do with them.
#pragma once

#define ARMA_DONT_USE_WRAPPER  // it calls the BLAS and LAPACK that the program has
#define ARMA_DONT_USE_HDF5
#define ARMA_DONT_USE_OPENMP
#define ARMA_NO_DEBUG
#define ARMA_WARN_LEVEL 0
#include <armadillo>
#include <vector>

namespace viaduct::bridge {

/// The strongest combinations of some channels, as orthonormal columns, from their covariance.
inline arma::mat principal_axes(const arma::mat& covariance) {
  constexpr arma::uword most = 8;
  arma::vec values;
  arma::mat axes;
  arma::eig_sym(values, axes, covariance);
  return axes.tail_cols(std::min(most, axes.n_cols));
}

/// The real shape that is nearest to a complex one.
struct RealShape {
  explicit RealShape(const arma::cx_vec& complex) {
    const arma::cx_vec turned =
        complex * std::polar(1.0, -std::arg(arma::accu(complex % complex)) / 2);
    const arma::vec real = arma::real(turned);
    const double largest = real(arma::abs(real).index_max());
    values = arma::conv_to<std::vector<double>>::from(real / largest);
    misfit = arma::abs(arma::imag(turned)).max() / std::abs(largest);
  }

  std::vector<double> values;  ///< the largest is 1
  double misfit = 0;           ///< the largest part that is out of phase
};

}  // namespace viaduct::bridge
