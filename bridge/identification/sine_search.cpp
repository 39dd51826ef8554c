// The greedy search for damped sines.
#include "bridge/identification/sine_search.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

namespace viaduct::bridge {
namespace {

/// Of a sine's energy over that of noise. The best of some thousand sines in noise has about 9.
constexpr double significant = 14;
/// No real mode follows its formula more closely than this share of its amplitude.
constexpr double formula_error = 0.015;

double energy_of(const arma::mat& motion) { return arma::dot(motion, motion); }

/// What the residual holds of each sine on a grid of frequencies and of rates of decay.
class SineGrid {
 public:
  explicit SineGrid(const SineFit& fit) {
    const arma::uword rows = fit.residual().n_rows;
    const arma::vec times = fit.step_s() * arma::regspace(0, static_cast<double>(rows - 1));
    for (const arma::uword shortening : {1, 4, 16}) {
      const arma::uword length = std::max<arma::uword>(8, rows / shortening);
      const arma::uword size = std::bit_ceil(3 * length / 2);
      const double decay = 3 / times(length - 1);
      const arma::vec window = arma::exp(-decay * times.head(length));
      const arma::mat windowed = fit.residual().head_rows(length).eval().each_col() % window;
      const arma::cx_mat spectra = arma::fft(windowed, size).eval().head_rows(size / 2);
      const arma::vec energies =
          arma::sum(arma::square(arma::real(spectra)) + arma::square(arma::imag(spectra)), 1);
      for (arma::uword bin = 1; bin < size / 2; ++bin) {
        const double circular = 2 * std::numbers::pi * static_cast<double>(bin) /
                                (static_cast<double>(size) * fit.step_s());
        if (decay < 0.2 * circular)
          cells_.emplace_back(energies(bin) / arma::dot(window, window),
                              DampedSine{{-decay, circular}});
      }
    }
  }

  /// The strongest that lies beside none of these.
  [[nodiscard]] std::optional<DampedSine> best(std::span<const DampedSine> tried) const {
    const std::pair<double, DampedSine>* found = nullptr;
    for (const auto& cell : cells_) {
      if ((found == nullptr || cell.first > found->first) &&
          std::ranges::none_of(tried,
                               [&](const DampedSine& own) { return overlap(own, cell.second, 3); }))
        found = &cell;
    }
    return found == nullptr ? std::nullopt : std::optional(found->second);
  }

 private:
  std::vector<std::pair<double, DampedSine>> cells_;
};

/// What the last sine must take from the misfit, to be neither noise nor the error of the formula
/// for the sines beside it. Beside a mode it can take much of that mode's ambient vibration, so the
/// noise there is also judged without it.
double least_gain(const SineFit& without, const SineFit& with) {
  constexpr double rounding = 1e-7, most_taken = 3;
  const DampedSine& added = with.sines().back();
  double beside = 0;
  double noise = with.noise_energy(added);
  for (std::size_t other = 0; other < without.sines().size(); ++other) {
    if (!overlap(added, without.sines()[other], 3)) continue;
    beside += energy_of(without.motion(other));
    noise = std::max(noise, std::min(without.noise_energy(without.sines()[other]),
                                     most_taken * with.noise_energy(without.sines()[other])));
  }
  return std::max({significant * noise, formula_error * formula_error * beside,
                   rounding * energy_of(with.readings())});
}

/// The strongest linear sine that the guess overlaps.
std::optional<std::size_t> neighbour_of(const SineFit& fit, const DampedSine& guess) {
  std::optional<std::size_t> found;
  double most = 0;
  for (std::size_t sine = 0; sine < fit.sines().size(); ++sine) {
    const DampedSine& own = fit.sines()[sine];
    if (!own.is_linear() || own.pole.real() >= 0 || !overlap(own, guess, 3)) continue;
    if (const double energy = energy_of(fit.motion(sine)); energy > most)
      std::tie(most, found) = std::pair(energy, sine);
  }
  return found;
}

// A peak of the residual beside a mode is a second mode, or the first one's change with its
// amplitude. The latter has fewer parameters, so it wins unless the former is clearly better.
std::optional<SineFit> improved(const SineFit& fit, const DampedSine& guess) {
  std::vector<DampedSine> sines = fit.sines();
  sines.push_back(guess);
  SineFit wider(fit.readings(), fit.step_s(), sines);
  if (!std::isfinite(wider.misfit())) return std::nullopt;
  const double needed = least_gain(fit, wider);
  if (fit.misfit() - wider.misfit() < needed) return std::nullopt;
  const auto neighbour = neighbour_of(fit, guess);
  if (!neighbour) return wider;
  sines.pop_back();
  sines[*neighbour].fading = -sines[*neighbour].pole.real();
  SineFit bent(fit.readings(), fit.step_s(), sines);
  return bent.misfit() < wider.misfit() + needed / 2 ? bent : wider;
}

SineFit without_idle_sines(const SineFit& fit) {
  std::vector<DampedSine> kept;
  for (std::size_t sine = 0; std::isfinite(fit.misfit()) && sine < fit.sines().size(); ++sine) {
    if (energy_of(fit.motion(sine)) > significant * fit.noise_energy(fit.sines()[sine]))
      kept.push_back(fit.sines()[sine]);
  }
  return kept.size() == fit.sines().size() ? fit : SineFit(fit.readings(), fit.step_s(), kept);
}

}  // namespace

bool overlap(const DampedSine& one, const DampedSine& other, double widths) {
  const std::complex<double> first = one.pole_at(0.5);
  const std::complex<double> second = other.pole_at(0.5);
  return std::abs(first.imag() - second.imag()) <= -widths * (first.real() + second.real());
}

bool has_forced_sine(const SineFit& fit) {
  constexpr double most_damping = 0.12, notable_share = 0.01, first_s = 0.2;
  const arma::uword rows =
      std::min(fit.readings().n_rows, static_cast<arma::uword>(first_s / fit.step_s()) + 1);
  for (std::size_t i = 0; i < fit.sines().size(); ++i) {
    const DampedSine& sine = fit.sines()[i];
    const std::complex<double> first = sine.pole_at(1);
    const bool is_odd = -first.real() > most_damping * std::abs(first) ||
                        (!sine.is_linear() && first.real() > sine.pole_at(0.4).real() / 4);
    if (is_odd && energy_of(fit.motion(i).head_rows(rows)) >
                      notable_share * energy_of(fit.readings().head_rows(rows)))
      return true;
  }
  return false;
}

SineFit find_sines(const arma::mat& readings, double step_s, std::vector<DampedSine> guesses) {
  constexpr std::size_t max_sines = 14, max_failures = 3, readings_for_a_sine = 12;
  SineFit fit = without_idle_sines(SineFit(readings, step_s, std::move(guesses)));
  std::vector<DampedSine> failed;
  while (failed.size() < max_failures && !has_forced_sine(fit) &&
         fit.sines().size() <
             std::min<std::size_t>(max_sines, readings.n_rows / readings_for_a_sine)) {
    const std::optional<DampedSine> guess = SineGrid(fit).best(failed);
    if (!guess) break;
    std::optional<SineFit> better = improved(fit, *guess);
    better ? void(fit = std::move(*better)) : failed.push_back(*guess);
  }
  return fit;
}

}  // namespace viaduct::bridge
