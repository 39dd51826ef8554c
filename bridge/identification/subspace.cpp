// Stochastic subspace identification (Van Overschee and De Moor, 1996; Peeters and De Roeck, 1999).
//
// A Hankel matrix of the covariances has the columns of the observability matrix O, and a shift of
// O by one step gives the poles. The errors come from the jackknife: each batch of segments is left
// out in turn. A pole that only fits the noise moves far then, and also when the order changes.
#include "bridge/identification/subspace.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <numbers>

namespace viaduct::bridge {
namespace {

constexpr std::size_t batches = least_ambient_segments;
constexpr double for_few_batches = 2.2 / 1.96;  // Student's t over the normal quantile
/// A sensor's own noise is correlated over the first lags, once it is filtered.
constexpr arma::uword first_lag = 4;
constexpr arma::uword highest_order = 40, order_step = 2;

/// The second moments of some channels.
struct Moments {
  std::vector<arma::cube>
      covariances;    ///< of each batch: E[y(t + lag) y(t)ᵀ], a slice for each lag
  arma::mat spectra;  ///< a row for each frequency up to half the rate, and a column for each pair
};

Moments moments_of(std::size_t segments, const auto& segment, arma::uword channels,
                   arma::uword lags) {
  constexpr arma::uword size = 2 * ambient_rows, bins = ambient_rows + 1;
  Moments moments{{}, arma::zeros(bins, channels * channels)};
  moments.covariances.reserve(batches);
  for (std::size_t batch = 0; batch < batches; ++batch) {
    arma::cx_mat cross(size, channels * channels, arma::fill::zeros);
    const std::size_t first = batch * segments / batches;
    const std::size_t end = (batch + 1) * segments / batches;
    for (std::size_t i = first; i < end; ++i) {
      const arma::cx_mat spectra = arma::fft(segment(i), size).eval().head_rows(bins);
      for (arma::uword pair = 0; pair < cross.n_cols; ++pair)
        cross.col(pair).head(bins) +=
            spectra.col(pair % channels) % arma::conj(spectra.col(pair / channels));
    }
    moments.spectra += arma::real(cross.head_rows(bins));
    cross.rows(1, bins - 2) *= 2;
    const arma::mat sums = arma::real(arma::ifft(cross));
    arma::cube& own = moments.covariances.emplace_back(channels, channels, lags);
    for (arma::uword lag = 0; lag < lags; ++lag)
      own.slice(lag) = arma::reshape(sums.row(lag), channels, channels) /
                       static_cast<double>((end - first) * (ambient_rows - lag));
  }
  return moments;
}

// The shoulder of a filter has poles too, but no peak.
bool has_peak(const ModeObservation& mode, const arma::vec& spectrum, double step_s) {
  constexpr double prominence = 1.25, reach = 0.35;
  const double centre = mode.frequency_hz.value * step_s * 2 * ambient_rows;
  const auto width =
      static_cast<arma::uword>(std::max(2.0, centre * mode.damping_percent.value / 100));
  const arma::vec smooth = arma::conv(spectrum, arma::ones(2 * width + 1), "same");
  const auto bin_at = [&](double share) {
    return std::min(static_cast<arma::uword>(std::lround(share * centre)),
                    smooth.n_elem - 1 - width);
  };
  return smooth(bin_at(1)) >
         prominence * std::max(smooth.subvec(bin_at(1 - reach), bin_at(1)).min(),
                               smooth.subvec(bin_at(1), bin_at(1 + reach)).min());
}

arma::mat hankel_of(const arma::cube& covariances) {
  const arma::uword channels = covariances.n_rows;
  const arma::uword blocks = (covariances.n_slices - first_lag) / 2;
  arma::mat hankel(blocks * channels, blocks * channels);
  for (arma::uword row = 0; row < blocks; ++row) {
    for (arma::uword column = 0; column < blocks; ++column)
      hankel.submat(row * channels, column * channels, arma::size(channels, channels)) =
          covariances.slice(first_lag + row + column);
  }
  return hankel;
}

/// The models of every order that one observability matrix holds.
class Realisation {
 public:
  Realisation(const arma::mat& observability, arma::uword channels)
      : outputs_(observability.head_rows(channels)) {
    arma::mat orthonormal;
    arma::qr_econ(orthonormal, triangle_, observability.head_rows(observability.n_rows - channels));
    shifted_ = orthonormal.t() * observability.tail_rows(observability.n_rows - channels);
  }

  [[nodiscard]] arma::mat transition(arma::uword order) const {
    const arma::span all(0, order - 1);
    return arma::solve(arma::trimatu(triangle_(all, all)), shifted_(all, all));
  }
  [[nodiscard]] arma::mat outputs(arma::uword order) const { return outputs_.head_cols(order); }

 private:
  arma::mat outputs_, triangle_, shifted_;
};

/// Those poles of one order that the jackknife finds sure.
std::vector<ModeObservation> poles_of(const Realisation& whole, std::span<const Realisation> parts,
                                      arma::uword order, const arma::mat& axes, double step_s) {
  arma::cx_vec roots;
  arma::cx_mat vectors;
  if (!arma::eig_gen(roots, vectors, whole.transition(order))) return {};
  arma::cx_mat changes(order, parts.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const arma::cx_vec own = arma::eig_gen(parts[part].transition(order));
    for (arma::uword i = 0; i < order; ++i)
      changes(i, part) = std::log(own(arma::abs(own - roots(i)).eval().index_min()) / roots(i));
  }
  std::vector<ModeObservation> poles;
  for (arma::uword i = 0; i < order; ++i) {
    const std::complex<double> pole = std::log(roots(i));
    const double size = std::abs(pole);
    const double to_hz = 1 / (2 * std::numbers::pi * step_s);
    const double jackknife = for_few_batches * std::sqrt((batches - 1.0) / batches);
    const Uncertain hz{size * to_hz, jackknife * arma::norm(arma::imag(changes.row(i))) * to_hz};
    const Uncertain percent{-100 * pole.real() / size,
                            100 * jackknife * arma::norm(arma::real(changes.row(i))) / size};
    const bool is_sure = hz.sd < 0.01 * hz.value && percent.sd < 0.25 * percent.value &&
                         percent.value > 0.05 && percent.value < 10;
    if (pole.imag() <= 0 || !is_sure) continue;
    const RealShape shape(axes * whole.outputs(order) * vectors.col(i));
    poles.push_back({hz, percent, shape.values, std::hypot(0.01, shape.misfit)});
  }
  return poles;
}

/// The median over the orders, whose scatter adds to the error.
Uncertain median_of(std::span<const ModeObservation> poles, Uncertain ModeObservation::*figure) {
  using boost::math::statistics::median;
  std::vector<double> values;
  std::vector<double> errors;
  for (const ModeObservation& pole : poles) {
    values.push_back((pole.*figure).value);
    errors.push_back((pole.*figure).sd);
  }
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  return {middle, std::hypot(median(errors), median(values))};
}

// A mode is stable if several orders have it. Too high an order only adds noise, so the surest few
// give its figures.
std::vector<ModeObservation> stable_modes(std::span<const std::vector<ModeObservation>> by_order) {
  constexpr std::size_t least_orders = 4, surest = 3;
  std::vector<std::vector<ModeObservation>> chains;
  for (const std::vector<ModeObservation>& poles : by_order) {
    for (const ModeObservation& pole : poles) {
      const auto is_alike = [&](const std::vector<ModeObservation>& chain) {
        const ModeObservation& last = chain.back();
        return std::abs(last.frequency_hz.value / pole.frequency_hz.value - 1) <
                   std::min(last.damping_percent.value, pole.damping_percent.value) / 200 &&
               assurance(last.shape, pole.shape) > 0.9;
      };
      const auto chain = std::ranges::find_if(chains, is_alike);
      chain == chains.end() ? chains.push_back({pole}) : chain->push_back(pole);
    }
  }
  std::vector<ModeObservation> modes;
  for (std::vector<ModeObservation>& chain : chains) {
    if (chain.size() < least_orders) continue;
    std::ranges::sort(chain, {}, [](const ModeObservation& own) { return own.damping_percent.sd; });
    chain.resize(surest);
    ModeObservation mode = chain.front();
    mode.frequency_hz = median_of(chain, &ModeObservation::frequency_hz);
    mode.damping_percent = median_of(chain, &ModeObservation::damping_percent);
    if (mode.damping_percent.sd < widest_damping_error * mode.damping_percent.value)
      modes.push_back(mode);
  }
  return modes;
}

}  // namespace

std::vector<ModeObservation> identify_ambient(std::size_t segments,
                                              const std::function<arma::mat(std::size_t)>& segment,
                                              double step_s) {
  constexpr arma::uword hankel_rows = 560, most_blocks = 200;
  arma::mat covariance = arma::cov(segment(0));
  for (std::size_t i = 1; i < segments; ++i) covariance += arma::cov(segment(i));
  covariance /= static_cast<double>(segments);
  if (covariance.max() <= 0) return {};
  const arma::mat axes = principal_axes(covariance);
  const arma::uword channels = axes.n_cols;
  const arma::uword blocks = std::min(most_blocks, hankel_rows / channels);
  const Moments moments = moments_of(
      segments, [&](std::size_t i) { return arma::mat(segment(i) * axes); }, channels,
      first_lag + 2 * blocks);
  const std::vector<arma::cube>& of_batches = moments.covariances;
  arma::cube sum = of_batches.front();
  for (const arma::cube& own : std::span(of_batches).subspan(1)) sum += own;

  const arma::mat hankel = hankel_of(sum);
  arma::vec values;
  arma::mat right;
  if (!arma::eig_sym(values, right, hankel.t() * hankel)) return {};
  right = arma::fliplr(right.tail_cols(highest_order));
  const Realisation whole(hankel * right, channels);
  std::vector<Realisation> parts;
  parts.reserve(batches);
  for (const arma::cube& own : of_batches)
    parts.emplace_back(hankel_of(sum - own) * right, channels);
  std::vector<std::vector<ModeObservation>> by_order;
  for (arma::uword order = order_step; order <= highest_order; order += order_step)
    by_order.push_back(poles_of(whole, parts, order, axes, step_s));
  std::vector<ModeObservation> modes = stable_modes(by_order);
  std::erase_if(modes, [&](const ModeObservation& mode) {
    const arma::vec along = axes.t() * arma::vec(mode.shape);
    return !has_peak(mode, moments.spectra * arma::kron(along, along), step_s);
  });
  // The amplitude is that of a sine with the variance of all modes at the liveliest sensor.
  for (ModeObservation& mode : modes)
    mode.points = {{std::sqrt(2 * covariance.max()), mode.damping_percent}};
  return modes;
}

}  // namespace viaduct::bridge
