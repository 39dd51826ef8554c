// The free decay after a train.
//
// While a train is on the deck, it adds its own rhythm, its mass and its suspension's damping. So
// the decay is found from its end: it starts at the earliest time from which damped sines explain
// the readings as well as they explain the tail.
#include "bridge/identification/free_decay.hpp"

#include <algorithm>
#include <numbers>

#include "bridge/identification/sine_search.hpp"

namespace viaduct::bridge {
namespace {

constexpr double block_s = 0.2;

/// The mean square in each block of so many rows.
arma::vec block_levels(const arma::mat& readings, arma::uword rows) {
  const arma::vec squares = arma::sum(arma::square(readings), 1);
  return arma::mean(arma::reshape(squares, rows, squares.n_elem / rows)).t();
}

/// Seeks the row at which the decay starts.
class StartSearch {
 public:
  StartSearch(arma::mat readings, double step_s)
      : readings_(std::move(readings)),
        step_s_(step_s),
        block_(static_cast<arma::uword>(std::ceil(block_s / step_s))),
        levels_(block_levels(readings_, block_)) {}

  /// With its first row.
  std::optional<std::pair<SineFit, arma::uword>> find() {
    constexpr int max_tries = 4;
    if (levels_.n_elem < 2 * least_blocks) return std::nullopt;
    arma::uword good = late_start() * block_;
    for (int tries = 1; !is_free_from(good); ++tries, good += 2 * block_) {
      if (tries == max_tries) return std::nullopt;
    }
    const arma::uword fine = std::max<arma::uword>(1, block_ / 4);
    for (arma::uword bad = std::min(good, levels_.index_max() * block_); good > bad + fine;) {
      const arma::uword middle = (bad + good) / 2;
      (is_free_from(middle) ? good : bad) = middle;
    }
    // The last axle may still be near the deck's end, where it does too little to be seen.
    return std::pair(fit_from(good + 2 * fine), good + 2 * fine);
  }

 private:
  static constexpr arma::uword least_blocks = 5;

  /// The last block that is well above the end of the readings.
  [[nodiscard]] arma::uword late_start() const {
    constexpr double over_the_end = 9, of_the_peak = 1e-3;
    const double end = arma::median(levels_.tail(std::max(least_blocks, levels_.n_elem / 10)));
    const double level = std::max(over_the_end * end, of_the_peak * levels_.max());
    const arma::uvec above = arma::find(levels_ >= level, 1, "last");
    return above.empty() ? levels_.n_elem : above(0);
  }

  [[nodiscard]] SineFit fit_from(arma::uword start) const {
    constexpr arma::uword max_rows = 8000;
    std::vector<DampedSine> guesses = known_;
    for (DampedSine& sine : guesses) sine = {sine.pole_at(0.5)};
    return find_sines(readings_.rows(start, std::min(readings_.n_rows, start + max_rows) - 1),
                      step_s_, guesses);
  }

  // The residual's later half tells the level and the scatter of the background.
  bool is_free_from(arma::uword start) {
    constexpr double scatters = 9, formula_error = 0.025;
    if (start + least_blocks * block_ > readings_.n_rows) return false;
    const SineFit fit = fit_from(start);
    if (has_forced_sine(fit)) return false;
    const arma::vec misfits = block_levels(fit.residual(), block_);
    const arma::vec tail = misfits.tail(misfits.n_elem / 2);
    background_ = std::min(background_, arma::mean(tail) + scatters * arma::stddev(tail));
    const arma::uword head = std::min(least_blocks, misfits.n_elem - tail.n_elem);
    const double allowed = background_ + formula_error * formula_error *
                                             block_levels(fit.readings(), block_).head(head).max();
    if (fit.sines().empty() || misfits.head(head).max() > allowed) return false;
    known_ = fit.sines();
    return true;
  }

  arma::mat readings_;
  double step_s_;
  arma::uword block_;  // its rows
  arma::vec levels_;
  double background_ = HUGE_VAL;   // the most that noise gives in a block
  std::vector<DampedSine> known_;  // from the earliest start that was free
};

bool is_sure(const Uncertain& hz, const Uncertain& percent) {
  constexpr double least_percent = 0.05, most_percent = 12;
  return hz.sd < 0.01 * hz.value && percent.sd < widest_damping_error * percent.value &&
         percent.value > least_percent && percent.value < most_percent;
}

/// Of one mode alone, with the others taken away, in windows over which its amplitude halves.
std::vector<DampingPoint> damping_points(const SineFit& fit, std::size_t sine, double amplitude) {
  constexpr int max_points = 5;
  constexpr double least_cycles = 5;
  const DampedSine& own = fit.sines()[sine];
  const arma::mat motion = fit.motion(sine);
  const arma::vec axis = principal_axes(motion.t() * motion).tail_cols(1);
  const arma::vec alone = (motion + fit.residual()) * axis;
  const double seconds = std::max(std::numbers::ln2 / -own.pole_at(0.5).real(),
                                  least_cycles * 2 * std::numbers::pi / own.pole.imag());
  const auto rows = static_cast<arma::uword>(std::ceil(seconds / fit.step_s()));
  const double noise = std::sqrt(fit.noise_energy(own) / 2);
  std::vector<DampingPoint> points;
  for (arma::uword first = 0; first + rows <= alone.n_elem && points.size() < max_points;
       first += rows) {
    const double start = static_cast<double>(first) * fit.step_s();
    const SineFit part(alone.subvec(first, first + rows - 1), fit.step_s(),
                       {{own.delayed(start).pole_at(0.7)}});
    const std::complex<double> pole = part.sines().front().pole;
    const double middle = start + seconds / 2;
    // A line through the logarithm of the envelope has a slope with the error √12/T, over the ratio
    // of the signal to the noise.
    const Uncertain percent{
        -100 * pole.real() / std::abs(pole),
        100 * std::sqrt(12) / seconds * noise / arma::norm(part.motion(0)) / std::abs(pole)};
    if (percent.sd > 0.25 * -100 * own.pole_at(0.5).real() / std::abs(own.pole)) break;
    points.push_back({amplitude * std::exp(own.pole.real() * middle -
                                           own.bend.real() * std::expm1(-own.fading * middle)),
                      percent});
  }
  return points;
}

// A mode that changes with its amplitude is given where most of its information lies. It must at
// least halve within the readings.
std::vector<ModeObservation> observations_of(const SineFit& fit, const arma::mat& readings) {
  constexpr double share = 0.4;
  constexpr double unsure_noise = 1.25;  // its level is known from only a few of its own cycles
  const double seconds = static_cast<double>(readings.n_rows) * fit.step_s();
  std::vector<ModeObservation> modes;
  for (std::size_t sine = 0; auto [hz, percent] : fit.figures_at(share)) {
    const std::size_t own = sine++;
    const double noise =
        std::sqrt(fit.noise_energy(fit.sines()[own])) / arma::norm(fit.motion(own), "fro");
    percent.sd = unsure_noise * std::max(percent.sd, noise * percent.value);
    hz.sd = unsure_noise * std::max(hz.sd, noise * percent.value / 100 * hz.value);
    if (!is_sure(hz, percent) ||
        -fit.sines()[own].pole_at(share).real() * seconds < std::numbers::ln2)
      continue;
    const arma::cx_vec amplitudes = fit.amplitudes(own, readings);
    const double amplitude = arma::abs(amplitudes).max();
    const RealShape shape(amplitudes);
    ModeObservation& mode = modes.emplace_back(
        ModeObservation{hz, percent, shape.values, std::hypot(noise, shape.misfit),
                        damping_points(fit, own, amplitude)});
    if (mode.points.empty()) mode.points.push_back({share * amplitude, percent});
  }
  return modes;
}

}  // namespace

FreeDecay identify_decay(const arma::mat& readings, double step_s) {
  const auto found = StartSearch(readings * principal_axes(readings.t() * readings), step_s).find();
  if (!found) return {.refusal = "no free vibration stands out from the noise after the train"};
  const auto& [fit, first_row] = *found;
  FreeDecay decay{first_row};
  if (!fit.sines().empty())
    decay.modes =
        observations_of(fit, readings.rows(first_row, first_row + fit.readings().n_rows - 1));
  if (decay.modes.empty()) decay.refusal = "its free vibration is too short or too noisy to tell";
  return decay;
}

}  // namespace viaduct::bridge
