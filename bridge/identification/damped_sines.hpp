// A least-squares fit of some damped sines to several channels.
#pragma once

#include <array>
#include <complex>
#include <memory>
#include <vector>

#include "bridge/identification/matrices.hpp"
#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

/// The free vibration of one mode, with an amplitude of 1 at the start. A linear one is exp(λt).
/// Otherwise its pole moves by μs·exp(−st), which is in proportion to the amplitude, and friction
/// takes c a second from the amplitude until it stops.
struct DampedSine {
  std::complex<double> pole;    ///< λ = −ζω + iω√(1 − ζ²)
  std::complex<double> bend{};  ///< μ
  double fading = 0;            ///< s; 0 for a linear mode
  double friction = 0;          ///< c

  [[nodiscard]] bool is_linear() const { return fading == 0; }
  /// Where the amplitude is this share of that at the start.
  [[nodiscard]] std::complex<double> pole_at(double share) const {
    return pole + bend * fading * share - friction / share;
  }
  [[nodiscard]] std::complex<double> at(double seconds) const;

  /// They are the real and imaginary parts of λ, then those of μ, and then c.
  [[nodiscard]] std::size_t parameters() const { return is_linear() ? 2 : 5; }
  [[nodiscard]] DampedSine changed(const double* changes) const;
};

/// Fits by variable projection (Golub and Pereyra, 1973): the amplitudes are linear, so only the
/// poles are sought, by the method of Levenberg and Marquardt. An offset and a slope are fitted
/// too.
class SineFit {
 public:
  /// `readings` has a column for each channel.
  SineFit(arma::mat readings, double step_s, std::vector<DampedSine> guesses);

  [[nodiscard]] const std::vector<DampedSine>& sines() const { return sines_; }
  [[nodiscard]] const arma::mat& readings() const { return readings_; }
  [[nodiscard]] const arma::mat& residual() const { return now_.residual; }
  [[nodiscard]] double misfit() const { return now_.misfit; }
  [[nodiscard]] double step_s() const { return step_s_; }

  /// One sine's part of the readings.
  [[nodiscard]] arma::mat motion(std::size_t sine) const;
  /// Its complex amplitude in each of other channels, which have the same times.
  [[nodiscard]] arma::cx_vec amplitudes(std::size_t sine, const arma::mat& channels) const;
  /// The sum of squares that any such sine would find in noise like the residual.
  [[nodiscard]] double noise_energy(const DampedSine& sine) const;
  /// Of each sine, the natural frequency in Hz and the damping in percent, at a share of its first
  /// amplitude.
  [[nodiscard]] std::vector<std::pair<Uncertain, Uncertain>> figures_at(double share) const;

 private:
  /// The best amplitudes for some poles.
  struct Projection {
    arma::mat basis, orthonormal, triangle, amplitudes, residual;
    double misfit = HUGE_VAL;
  };
  /// The Jacobian in factors: that of parameter p is columns 2p and 2p + 1 times the same rows.
  struct Jacobian {
    arma::mat columns, rows;

    [[nodiscard]] arma::mat normal_matrix() const;
    [[nodiscard]] arma::vec score(const arma::mat& residual) const;
  };

  using NoiseSamples = std::array<std::vector<arma::mat>, 2>;

  [[nodiscard]] arma::mat basis_of(const DampedSine& sine) const;
  [[nodiscard]] Projection project(const std::vector<DampedSine>& sines) const;
  [[nodiscard]] Jacobian jacobian() const;
  [[nodiscard]] std::vector<DampedSine> moved(const arma::vec& step) const;
  [[nodiscard]] const NoiseSamples& noise() const;
  void descend();

  arma::mat readings_;
  double step_s_;
  arma::vec times_;
  std::vector<DampedSine> sines_;
  Projection now_;
  mutable std::shared_ptr<const NoiseSamples> noise_;  // made when first needed
};

}  // namespace viaduct::bridge
