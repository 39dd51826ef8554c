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
    if (levels_.n_elem < 2 * least_blocks) return std::nullopt;
    const std::vector<arma::uword> starts = late_starts();
    const auto late =
        std::ranges::find_if(starts, [&](arma::uword own) { return is_free_from(own); });
    if (late == starts.end()) return std::nullopt;
    arma::uword good = *late;
    const arma::uword fine = std::max<arma::uword>(1, block_ / 4);
    for (arma::uword bad = std::min(good, levels_.index_max() * block_); good > bad + fine;) {
      const arma::uword middle = (bad + good) / 2;
      (is_free_from(middle) ? good : bad) = middle;
    }
    // The last axle may still be near the deck's end, where it does too little to be seen.
    if (is_free_from(good + 2 * fine)) good += 2 * fine;
    return std::pair(*known_, good);
  }

 private:
  static constexpr arma::uword least_blocks = 5;

  /// Where the amplitude is last above some shares of the peak, and well above the end of the
  /// readings. The train may still be there after the first, and friction may stop the deck too
  /// soon after it.
  [[nodiscard]] std::vector<arma::uword> late_starts() const {
    constexpr double over_the_end = 9;
    const double end = arma::median(levels_.tail(std::max(least_blocks, levels_.n_elem / 10)));
    std::vector<arma::uword> starts;
    for (const double share : {0.03, 0.1, 0.25, 0.5}) {
      const double level = std::max(over_the_end * end, share * share * levels_.max());
      const arma::uvec above = arma::find(levels_ >= level, 1, "last");
      if (above.empty()) break;
      const arma::uword start = above(0) * block_;
      if (std::ranges::count(starts, start) > 0) continue;
      starts.push_back(start);
      if (starts.size() == 1) starts.insert(starts.end(), {start + 2 * block_, start + 5 * block_});
    }
    return starts;
  }

  [[nodiscard]] SineFit fit_from(arma::uword start) const {
    constexpr arma::uword max_rows = 8000;
    std::vector<DampedSine> guesses = known_ ? known_->sines() : std::vector<DampedSine>();
    for (DampedSine& sine : guesses) sine = {sine.pole_at(0.7)};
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
    known_ = fit;
    return true;
  }

  arma::mat readings_;
  double step_s_;
  arma::uword block_;  // its rows
  arma::vec levels_;
  double background_ = HUGE_VAL;  // the most that noise gives in a block
  std::optional<SineFit> known_;  // from the last start that was found free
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
  const double noise = std::sqrt(fit.noise_energy(own) / 2);
  const auto share_at = [&](arma::uword row) {
    return std::abs(own.at(static_cast<double>(row) * fit.step_s()));
  };
  const auto least_rows = static_cast<arma::uword>(least_cycles * 2 * std::numbers::pi /
                                                   own.pole.imag() / fit.step_s());
  std::vector<DampingPoint> points;
  for (arma::uword first = 0, end = 0; points.size() < max_points; first = end) {
    for (end = first + least_rows; end < alone.n_elem && 2 * share_at(end) > share_at(first);)
      ++end;
    if (end >= alone.n_elem || 4 * share_at(end) <= share_at(first)) break;
    const double share = share_at(std::midpoint(first, end));
    const SineFit part(alone.subvec(first, end - 1), fit.step_s(), {{own.pole_at(share)}});
    const std::complex<double> pole = part.sines().front().pole;
    // A line through the logarithm of the envelope has a slope with the error √12/T, over the ratio
    // of the signal to the noise.
    const double seconds = static_cast<double>(end - first) * fit.step_s();
    const double sd = std::sqrt(12) / seconds * noise / arma::norm(part.motion(0));
    if (sd > -0.25 * own.pole_at(share).real()) break;
    points.push_back(
        {amplitude * share, {-100 * pole.real() / std::abs(pole), 100 * sd / std::abs(pole)}});
  }
  return points;
}

/// Of a mode that changes with its amplitude, from its own formula.
std::vector<DampingPoint> nonlinear_points(const SineFit& fit, std::size_t sine, double amplitude) {
  std::vector<DampingPoint> points;
  for (const double share : {0.85, 0.6, 0.4, 0.25}) {
    const Uncertain percent = fit.figures_at(share)[sine].second;
    if (percent.sd < 0.25 * percent.value) points.push_back({share * amplitude, percent});
  }
  return points;
}

double energy_in(const SineFit& fit, std::size_t sine) {
  return arma::accu(arma::square(fit.motion(sine)));
}

/// A weaker sine with a mode's shape is a part of that mode's decay, if it lies within the mode's
/// own peak, or at one of the odd harmonics that friction makes.
bool is_side_band(const SineFit& fit, std::size_t sine) {
  const auto shape_of = [&](std::size_t own) {
    return RealShape(fit.amplitudes(own, fit.readings())).values;
  };
  for (std::size_t other = 0; other < fit.sines().size(); ++other) {
    const DampedSine& mode = fit.sines()[other];
    const double ratio = fit.sines()[sine].pole.imag() / mode.pole_at(0.7).imag();
    const bool is_harmonic =
        !mode.is_linear() && std::ranges::any_of(std::array{3, 5, 7}, [=](int order) {
          return std::abs(ratio / order - 1) < 0.025;
        });
    if ((is_harmonic || overlap(fit.sines()[sine], mode, 1)) &&
        energy_in(fit, other) > energy_in(fit, sine) &&
        assurance(shape_of(sine), shape_of(other)) > 0.95)
      return true;
  }
  return false;
}

// A mode that changes with its amplitude is given where most of its information lies. It must at
// least halve within the readings. If most of the vibration is not understood, the rest may be only
// the error of its fit.
std::vector<ModeObservation> observations_of(const SineFit& fit, const arma::mat& readings) {
  constexpr double share = 0.4;
  constexpr double unsure_noise = 1.25;  // its level is known from only a few of its own cycles
  const double seconds = static_cast<double>(readings.n_rows) * fit.step_s();
  std::vector<ModeObservation> modes;
  double understood = 0;
  for (std::size_t sine = 0; auto [hz, percent] : fit.figures_at(share)) {
    const std::size_t own = sine++;
    const double noise =
        std::sqrt(fit.noise_energy(fit.sines()[own])) / arma::norm(fit.motion(own), "fro");
    percent.sd = unsure_noise * std::max(percent.sd, noise * percent.value);
    hz.sd = unsure_noise * std::max(hz.sd, noise * percent.value / 100 * hz.value);
    if (!is_sure(hz, percent) || is_side_band(fit, own) ||
        -fit.sines()[own].pole_at(share).real() * seconds < std::numbers::ln2)
      continue;
    understood += energy_in(fit, own);
    const arma::cx_vec amplitudes = fit.amplitudes(own, readings);
    const double amplitude = arma::abs(amplitudes).max();
    const RealShape shape(amplitudes);
    ModeObservation& mode = modes.emplace_back(
        ModeObservation{hz, percent, shape.values, std::hypot(noise, shape.misfit),
                        fit.sines()[own].is_linear() ? damping_points(fit, own, amplitude)
                                                     : nonlinear_points(fit, own, amplitude)});
    if (mode.points.empty()) mode.points.push_back({share * amplitude, percent});
  }
  double strongest = 0;
  for (std::size_t sine = 0; sine < fit.sines().size(); ++sine) {
    if (fit.sines()[sine].pole_at(share).real() < -0.002 * fit.sines()[sine].pole.imag())
      strongest = std::max(strongest, energy_in(fit, sine));
  }
  return 10 * understood > strongest ? modes : std::vector<ModeObservation>();
}

}  // namespace

FreeDecay identify_decay(const arma::mat& readings, double step_s) {
  const auto found = StartSearch(readings * principal_axes(readings.t() * readings), step_s).find();
  if (!found)
    return {.refusal = "no free decay that damped sines can explain stands out from the noise"};
  const auto& [fit, first_row] = *found;
  FreeDecay decay{first_row};
  if (!fit.sines().empty())
    decay.modes =
        observations_of(fit, readings.rows(first_row, first_row + fit.readings().n_rows - 1));
  if (decay.modes.empty()) decay.refusal = "its free vibration is too short or too noisy to tell";
  return decay;
}

}  // namespace viaduct::bridge
