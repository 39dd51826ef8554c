// What a case asks of its reliability, and the answers.
#include "reliability/inquiry.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

#include "reliability/importance.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t remedy_samples = 2000;  // in a level, where the case's own scheme counts
constexpr std::int64_t least_honest_level = 500;
constexpr double correcting_share = 0.4;  // of a surrogate's simulations

bool is_precise(const Inquiry& inquiry, const Estimate& estimate) {
  return !inquiry.precision || estimate.interval().precision() <= *inquiry.precision;
}

/// Rounds are independent, and their mean is taken. One that sees no failure is the last.
Fragility in_rounds(const Inquiry& inquiry, const std::int64_t& spent,
                    const std::function<Fragility(std::uint64_t round)>& run) {
  std::vector<std::vector<Estimate>> by_speed;
  for (std::uint64_t round = 1;; ++round) {
    const std::int64_t before = spent;
    Fragility pooled = run(round);
    by_speed.resize(pooled.size());
    for (std::size_t speed = 0; speed < pooled.size(); ++speed) {
      by_speed[speed].push_back(pooled[speed]);
      if (round > 1) pooled[speed] = Estimate::pooled(by_speed[speed]);
    }
    if (is_precise(inquiry, pooled.back()) || pooled.back().probability == 0 ||
        spent + (spent - before) > inquiry.most_samples)
      return pooled;
  }
}

RareFailures seek_to(const Depth& depth, const Inquiry& inquiry, const LimitState& model,
                     const Fitter& fit, std::uint64_t seed) {
  std::int64_t spent = 0;
  LimitState state = model;
  state.respond = [&](std::span<const Trial> trials) {
    spent += std::ssize(trials);
    return model.respond(trials);
  };
  RareFailures found;
  found.scheme = inquiry.scheme;
  if (inquiry.scheme == Scheme::subset) {
    found.fragility = in_rounds(inquiry, spent, [&](std::uint64_t round) {
      Subsets subsets = simulate_subsets(state, inquiry.samples, subseed(seed, round), depth);
      if (round == 1) found.levels = std::move(subsets.levels);
      return subsets.fragility;
    });
  } else if (inquiry.scheme == Scheme::importance) {
    found.design_points = find_design_points(state, seed);
    found.fragility = in_rounds(inquiry, spent, [&](std::uint64_t round) {
      return sample_by_importance(state, found.design_points, inquiry.samples,
                                  subseed(seed, round));
    });
  } else {
    const auto correcting = static_cast<std::int64_t>(correcting_share * inquiry.samples);
    Surrogate surrogate(state, fit, inquiry.samples - correcting, subseed(seed, 0));
    found.fragility = in_rounds(inquiry, spent, [&](std::uint64_t round) {
      return surrogate.estimate(correcting, subseed(seed, round));
    });
    found.surrogate = surrogate.record();
  }
  const Estimate& bound = found.fragility.back();
  if (inquiry.scheme != Scheme::subset && inquiry.target_index && bound.probability == 0 &&
      !inquiry.is_met_by(bound)) {
    const std::int64_t samples = std::max(inquiry.samples, least_honest_level);
    Subsets subsets = simulate_subsets(state, samples, subseed(seed, 1), depth);
    found = {std::move(subsets.fragility), std::move(subsets.levels), {}, {}, Scheme::subset};
  }
  return found;
}

double to_two_digits(double value) {
  const double scale = std::pow(10, 1 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

}  // namespace

Settlement Inquiry::settlement(const Estimate& estimate) const {
  const Exceedance found = estimate.interval();
  if (found.high <= target()) return Settlement::met;
  return found.low > target() ? Settlement::missed : Settlement::open;
}

// With no failure seen, it gives up once even the interval's top could not give the precision.
std::int64_t Inquiry::next_goal(std::int64_t samples_done, const Estimate& estimate) const {
  if (is_precise(*this, estimate)) return samples_done;
  const Exceedance now = estimate.interval();
  const double failures_needed = std::pow(2 / *precision, 2);
  if (now.probability == 0 && now.high * static_cast<double>(most_samples) < failures_needed)
    return samples_done;
  const double growth =
      scheme == Scheme::sobol ? 2 : std::clamp(std::pow(now.precision() / *precision, 2), 1.1, 4.0);
  const auto rounds = static_cast<std::int64_t>(
      std::ceil(growth * static_cast<double>(samples_done) / static_cast<double>(samples)));
  return std::min(rounds, most_samples / samples) * samples;
}

std::int64_t Inquiry::expected_trials(std::size_t dimensions) const {
  constexpr std::int64_t usual_levels = 6;
  constexpr std::int64_t usual_amounts = 8;
  const auto inputs = static_cast<std::int64_t>(dimensions);
  const std::int64_t one = scheme == Scheme::subset       ? usual_levels * samples
                           : scheme == Scheme::importance ? samples + 300 + 40 * inputs
                           : scheme == Scheme::surrogate  ? samples
                                                          : 0;
  const std::int64_t amount = one == 0                   ? 4 * remedy_samples
                              : scheme == Scheme::subset ? one * 2 / 3
                                                         : one;
  return one + sensitivity_samples * (inputs + 2) + std::ssize(remedies) * usual_amounts * amount;
}

std::vector<double> levelling_powers(std::span<const LimitState> ways, std::uint64_t seed) {
  constexpr int samples = 32;
  constexpr double highest_power = 1e4;
  std::vector<Trial> trials;
  trials.reserve(samples);
  for (int i = 0; i < samples; ++i)
    trials.push_back(
        {sobol_normals(ways[0].dimensions, seed, i * scrambles), drawn_noise(seed, i)});
  std::vector<double> spreads;
  for (const LimitState& way : ways) {
    std::vector<double> heights;
    for (const Response& response : way.respond(trials)) {
      if (response.utilisation > 0) heights.push_back(response.log_utilisation());
    }
    spreads.push_back(heights.empty() ? 0 : std::sqrt(boost::math::statistics::variance(heights)));
  }
  const double widest = std::ranges::max(spreads);
  for (double& own : spreads)
    own = widest > 0 ? to_two_digits(std::min(widest / own, highest_power)) : 1;
  return spreads;
}

RareFailures seek_failures(const Inquiry& inquiry, const LimitState& state, const Fitter& fit,
                           std::uint64_t seed) {
  Depth depth;
  if (inquiry.target_index) depth.speeds = inquiry.target() / 2;
  return seek_to(depth, inquiry, state, fit, seed);
}

RareFailures settle(const Inquiry& inquiry, const LimitState& state, std::int64_t most_trials,
                    std::uint64_t seed) {
  Inquiry own = inquiry;
  own.scheme = Scheme::importance;
  own.samples = std::min<std::int64_t>(most_trials / 2, 2000);
  return seek_failures(own, state, {}, seed);
}

// Every amount has the same random numbers, so that the probability falls smoothly with it.
RemedySearch search_remedy(const Inquiry& inquiry, Remedy remedy, const Estimate& untreated,
                           const std::function<LimitState(Retrofit)>& treated, const Fitter& fit,
                           std::uint64_t seed) {
  constexpr int doublings = 6;
  constexpr int halvings = 4;
  RemedySearch search{remedy, {}, {}};
  Inquiry own = inquiry;
  own.precision.reset();
  if (!own.seeks_rare_failures()) {
    own.scheme = Scheme::subset;
    own.samples = remedy_samples;
  }
  const Depth depth{.top = 1, .sure = inquiry.target() / 3};
  double too_little = 0;
  const auto record = [&](double percent, const Estimate& estimate) {
    search.tried.emplace_back(percent, estimate);
    inquiry.is_met_by(estimate) ? search.least_percent = percent : too_little = percent;
  };
  const auto attempt = [&](double percent) {
    record(percent, seek_to(depth, own, treated({remedy, percent}), fit, seed).fragility.back());
  };
  // A count with no failure may be too short to show that the target is met already.
  if (own.scheme != inquiry.scheme && untreated.probability == 0) {
    attempt(0);
  } else {
    record(0, untreated);
  }
  for (int i = 0; i < doublings && !search.least_percent; ++i)
    attempt(std::ldexp(remedy == Remedy::damping ? 0.5 : 10, i));
  for (int i = 0; i < halvings && search.least_percent > 0; ++i) {
    const double middle = to_two_digits((too_little + *search.least_percent) / 2);
    if (middle > too_little && middle < *search.least_percent) attempt(middle);
  }
  std::ranges::sort(search.tried, {}, &std::pair<double, Estimate>::first);
  return search;
}

}  // namespace viaduct
