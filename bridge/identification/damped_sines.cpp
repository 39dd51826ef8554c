// A least-squares fit of damped sines.
#include "bridge/identification/damped_sines.hpp"

#include <algorithm>
#include <numbers>

namespace viaduct::bridge {
namespace {

using Complex = std::complex<double>;

/// Adds each two rows.
arma::mat pair_sums(const arma::mat& matrix) {
  return arma::reshape(arma::sum(arma::reshape(matrix, 2, matrix.n_elem / 2)), matrix.n_rows / 2,
                       matrix.n_cols);
}

arma::mat pair_of(const arma::mat& basis, std::size_t sine) {
  return basis.cols(2 * sine, 2 * sine + 1);
}

}  // namespace

Complex DampedSine::at(double seconds) const {
  const double rate = pole.real();
  const double slid = friction * (rate < 0 ? std::expm1(rate * seconds) / rate : seconds);
  const double amplitude = std::exp(rate * seconds) - slid;
  if (amplitude <= 0) return 0;
  return amplitude *
         std::exp(Complex(0, pole.imag() * seconds) - bend * std::expm1(-fading * seconds));
}

DampedSine DampedSine::changed(const double* changes) const {
  if (is_linear()) return {pole + Complex(changes[0], changes[1])};
  return {pole + Complex(changes[0], changes[1]), bend + Complex(changes[2], changes[3]), fading,
          friction + changes[4]};
}

arma::mat SineFit::Jacobian::normal_matrix() const {
  return pair_sums(pair_sums((columns.t() * columns) % (rows * rows.t())).t());
}

arma::vec SineFit::Jacobian::score(const arma::mat& residual) const {
  return pair_sums(arma::sum((columns.t() * residual) % rows, 1));
}

SineFit::SineFit(arma::mat readings, double step_s, std::vector<DampedSine> guesses)
    : readings_(std::move(readings)),
      step_s_(step_s),
      times_(step_s * arma::regspace(0, static_cast<double>(readings_.n_rows - 1))),
      sines_(std::move(guesses)),
      now_(project(sines_)) {
  if (!sines_.empty() && std::isfinite(now_.misfit)) descend();
}

arma::mat SineFit::basis_of(const DampedSine& sine) const {
  constexpr double died_out = 1e-60;
  arma::mat pair(times_.n_elem, 2, arma::fill::zeros);
  const Complex turn = std::exp(sine.pole * step_s_);
  Complex linear = 1;
  for (arma::uword row = 0; row < times_.n_elem && std::norm(linear) > died_out; ++row) {
    const Complex value = sine.is_linear() ? linear : sine.at(times_(row));
    pair(row, 0) = value.real();
    pair(row, 1) = value.imag();
    linear *= turn;
  }
  return pair;
}

SineFit::Projection SineFit::project(const std::vector<DampedSine>& sines) const {
  Projection made{arma::mat(times_.n_elem, 2 * sines.size() + 2), {}, {}, {}, {}};
  for (std::size_t i = 0; i < sines.size(); ++i)
    made.basis.cols(2 * i, 2 * i + 1) = basis_of(sines[i]);
  made.basis.tail_cols(2) = arma::join_rows(arma::ones(times_.n_elem), times_);
  made.residual = readings_;
  made.amplitudes.zeros(made.basis.n_cols, readings_.n_cols);
  if (!made.basis.is_finite() || !arma::qr_econ(made.orthonormal, made.triangle, made.basis))
    return made;
  const arma::mat along = made.orthonormal.t() * readings_;
  if (!arma::solve(made.amplitudes, arma::trimatu(made.triangle), along)) return made;
  made.residual -= made.orthonormal * along;
  made.misfit = arma::dot(made.residual, made.residual);
  return made;
}

// Kaufman's form leaves out the change of the amplitudes, which is at right angles to the residual.
SineFit::Jacobian SineFit::jacobian() const {
  constexpr double step = 1e-6;
  Jacobian made;
  for (std::size_t sine = 0; sine < sines_.size(); ++sine) {
    for (std::size_t parameter = 0; parameter < sines_[sine].parameters(); ++parameter) {
      std::array<double, 5> changes{};
      changes.at(parameter) = -step;
      made.columns.insert_cols(
          made.columns.n_cols,
          (pair_of(now_.basis, sine) - basis_of(sines_[sine].changed(changes.data()))) / step);
      made.rows.insert_rows(made.rows.n_rows, now_.amplitudes.rows(2 * sine, 2 * sine + 1));
    }
  }
  made.columns -= now_.orthonormal * (now_.orthonormal.t() * made.columns);
  return made;
}

// A pole stays between a steady tone and a motion that hardly swings, and under half of the rate.
std::vector<DampedSine> SineFit::moved(const arma::vec& step) const {
  std::vector<DampedSine> sines = sines_;
  for (const double* change = step.begin(); DampedSine & sine : sines) {
    sine = sine.changed(change);
    change += sine.parameters();
    const double circular = std::clamp(sine.pole.imag(), 1.0, 3.1 / step_s_);
    sine.pole = {std::clamp(sine.pole.real(), -0.4 * circular, 0.0), circular};
  }
  return sines;
}

void SineFit::descend() {
  constexpr int max_steps = 15;
  constexpr double settled = 2e-4, firmest = 100;
  double restraint = 1e-4;
  for (int steps = 0; steps < max_steps; ++steps) {
    const Jacobian slopes = jacobian();
    const arma::mat normal = slopes.normal_matrix();
    const arma::vec score = slopes.score(now_.residual);
    for (bool has_moved = false; !has_moved;) {
      arma::vec step;
      if (restraint > firmest ||
          !arma::solve(step, normal + restraint * arma::diagmat(normal), score) ||
          arma::dot(step, score) < settled * now_.misfit)
        return;
      std::vector<DampedSine> sines = moved(step);
      Projection next = project(sines);
      has_moved = next.misfit < now_.misfit;
      restraint *= has_moved ? 0.2 : 30;
      if (has_moved) std::tie(sines_, now_) = std::pair(std::move(sines), std::move(next));
    }
  }
}

arma::mat SineFit::motion(std::size_t sine) const {
  return pair_of(now_.basis, sine) * now_.amplitudes.rows(2 * sine, 2 * sine + 1);
}

arma::cx_vec SineFit::amplitudes(std::size_t sine, const arma::mat& channels) const {
  const arma::mat all = arma::solve(arma::trimatu(now_.triangle), now_.orthonormal.t() * channels);
  return all.row(2 * sine).t() * Complex(1, 0) - all.row(2 * sine + 1).t() * Complex(0, 1);
}

// A later part of the residual is not at right angles to the fit. It has the noise's colour and its
// correlation between the channels, as ambient vibration in the same modes gives them. But a sine
// that lasts has taken the noise at its own frequency from all parts. Against that, the second
// family has the noise from the frequencies beside.
const SineFit::NoiseSamples& SineFit::noise() const {
  constexpr int count = 10;
  if (noise_) return *noise_;
  NoiseSamples families;
  const auto rows = static_cast<double>(times_.n_elem);
  for (int i = 0; i < count; ++i) {
    const arma::mat& later = families[0].emplace_back(
        arma::shift(now_.residual, -static_cast<arma::sword>(rows * (0.2 + 0.6 * i / count))));
    const arma::vec beat = arma::cos((2 + i) * 2 * std::numbers::pi / times_.back() * times_);
    families[1].emplace_back(later.each_col() % (std::numbers::sqrt2 * beat));
  }
  noise_ = std::make_shared<const NoiseSamples>(std::move(families));
  return *noise_;
}

double SineFit::noise_energy(const DampedSine& sine) const {
  arma::mat own;
  arma::mat triangle;
  arma::qr_econ(own, triangle, basis_of(sine));
  double most = 0;
  for (const std::vector<arma::mat>& family : noise()) {
    double sum = 0;
    for (const arma::mat& sample : family) sum += arma::accu(arma::square(own.t() * sample));
    most = std::max(most, sum / static_cast<double>(family.size()));
  }
  return most;
}

std::vector<std::pair<Uncertain, Uncertain>> SineFit::figures_at(double share) const {
  const auto figures_of = [=](const DampedSine& sine) {
    const Complex pole = sine.pole_at(share);
    return std::pair(std::abs(pole) / 2 / std::numbers::pi, -100 * pole.real() / std::abs(pole));
  };
  const Jacobian slopes = jacobian();
  const arma::mat normal = slopes.normal_matrix();
  const arma::vec scales = 1 / arma::sqrt(normal.diag() + arma::datum::eps * normal.max());
  const arma::mat inverse = arma::pinv(normal % (scales * scales.t()), 0) % (scales * scales.t());
  std::array<arma::mat, 2> errors;
  for (auto own = errors.begin(); const std::vector<arma::mat>& family : noise()) {
    for (const arma::mat& sample : family) own->insert_cols(0, inverse * slopes.score(sample));
    ++own;
  }

  std::vector<std::pair<Uncertain, Uncertain>> figures;
  figures.reserve(sines_.size());
  for (arma::uword at = 0; const DampedSine& sine : sines_) {
    arma::vec sd(2, arma::fill::zeros);
    for (const arma::mat& own : errors) {
      arma::mat of_pole = own.rows(at, at + 1);
      if (!sine.is_linear()) {
        of_pole += sine.fading * share * own.rows(at + 2, at + 3);
        of_pole.row(0) -= own.row(at + 4) / share;
      }
      sd = arma::max(sd, arma::sqrt(arma::mean(arma::square(of_pole), 1)));
    }
    at += sine.parameters();
    const auto [hz, percent] = figures_of(sine);
    figures.emplace_back(Uncertain{hz, sd(1) / 2 / std::numbers::pi},
                         Uncertain{percent, 100 * sd(0) / std::abs(sine.pole)});
  }
  return figures;
}

}  // namespace viaduct::bridge
