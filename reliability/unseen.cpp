// How likely a way of failing can be, if trials have seen little or nothing of it.
#include "reliability/unseen.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

#include <numbers>

#include "reliability/estimate.hpp"

namespace viaduct {

double ScoutCount::spread_for(std::optional<double> target) {
  return std::max(2.5, target ? -normal_quantile(*target) / 1.5 : 0);
}

void ScoutCount::add(const Response& response) {
  ++scouts_;
  ++onsets_[response.first_failing];
  if (response.utilisation == 0) ++impossible_;
}

std::int64_t ScoutCount::failing_by(int speed) const {
  return std::reduce(onsets_.begin(), onsets_.begin() + speed + 1);
}

// A scout that cannot be shows nothing, unless the utilisation is zero everywhere.
double ScoutCount::bound(std::int64_t hits, double narrowness) const {
  const std::int64_t seen = impossible_ < scouts_ ? scouts_ - impossible_ : scouts_;
  if (hits >= seen) return 1;
  const double share = narrowness * Estimate::counted(hits, seen).interval().high;
  return share < 1 ? normal_cdf(spread_ * normal_quantile(share)) : 1;
}

std::optional<NoiseTail> NoiseTail::of(const LimitState& state, std::uint64_t seed) {
  constexpr double min_share = 0.25;
  if (!state.is_noisy) return std::nullopt;
  std::vector<Trial> pairs;
  pairs.reserve(trials);
  for (std::int64_t i = 0; i < trials; ++i)
    pairs.push_back({drawn_trial(state.dimensions, seed, i / 2).normals, drawn_noise(seed, i)});
  const std::vector<Response> responses = state.respond(pairs);
  std::vector<double> heights;
  double squares = 0;
  for (std::size_t i = 0; i < responses.size(); i += 2) {
    if (responses[i].utilisation == 0 || responses[i + 1].utilisation == 0) continue;
    const double one = responses[i].log_utilisation();
    const double other = responses[i + 1].log_utilisation();
    heights.insert(heights.end(), {one, other});
    squares += (one - other) * (one - other);
  }
  if (squares == 0) return std::nullopt;
  const double variance = squares / static_cast<double>(heights.size());
  if (variance < min_share * boost::math::statistics::variance(heights)) return std::nullopt;
  return NoiseTail(state.speeds, std::sqrt(6 * variance) / std::numbers::pi);
}

void NoiseTail::add(const Response& response, double weight) {
  ++count_;
  double& own = near_misses_[response.first_failing];
  own = std::max(own, weight * std::pow(double{response.margin}, 1 / scale_));
}

// The bound of a count with no failure, carried from the nearest miss out to the limit.
double NoiseTail::bound(int speed) const {
  return std::ranges::max(std::span(near_misses_).subspan(speed + 1)) *
         Estimate::counted(0, count_).interval().high;
}

}  // namespace viaduct
