// What a case asks of its reliability, and the answers.
#include "reliability/analysis.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

#include "reliability/search.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t max_remedy_trials = 6000;  // for an amount, if the case's scheme counts

double to_two_digits(double value) {
  const double scale = std::pow(10, 1 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

using Attempt = std::pair<double, Estimate>;

/// Between the amount with the lowest probability and the better of its neighbours, if the
/// probability rises on both sides. The amounts are in rising order.
std::optional<double> middle_of_dip(std::span<const Attempt> tried) {
  const auto probability = [](const Attempt& one) { return one.second.probability; };
  const auto best = std::ranges::min_element(tried, {}, probability);
  if (best == tried.begin() || best + 1 == tried.end()) return std::nullopt;
  const Attempt& neighbour = std::ranges::min(best[-1], best[1], {}, probability);
  const double middle = to_two_digits((best->first + neighbour.first) / 2);
  return middle == best->first || middle == neighbour.first ? std::nullopt : std::optional(middle);
}

}  // namespace

Settlement ReliabilityOptions::settlement(const Estimate& estimate) const {
  const Exceedance found = estimate.interval();
  if (found.high <= target()) return Settlement::met;
  return found.low > target() ? Settlement::missed : Settlement::open;
}

// With no failure seen, it gives up once even the interval's top could not give the precision.
std::int64_t ReliabilityOptions::next_goal(std::int64_t samples_done,
                                           const Estimate& estimate) const {
  if (is_precise(estimate)) return samples_done;
  const Exceedance now = estimate.interval();
  const double failures_needed = std::pow(2 / *precision, 2);
  if (now.probability == 0 && now.high * static_cast<double>(max_samples) < failures_needed)
    return samples_done;
  const double growth =
      scheme == Scheme::sobol ? 2 : std::clamp(std::pow(now.precision() / *precision, 2), 1.1, 4.0);
  const auto rounds = static_cast<std::int64_t>(
      std::ceil(growth * static_cast<double>(samples_done) / static_cast<double>(samples)));
  return std::min(rounds, max_samples / samples) * samples;
}

std::int64_t ReliabilityOptions::expected_trials(std::size_t dimensions) const {
  constexpr std::int64_t usual_levels = 6;
  constexpr std::int64_t usual_amounts = 8;
  constexpr std::int64_t usual_settling = 2500;
  const auto inputs = static_cast<std::int64_t>(dimensions);
  const std::int64_t exploring = ImportanceSampler::exploring_trials(samples);
  const std::int64_t one = scheme == Scheme::subset
                               ? usual_levels * samples + exploring + checking_samples(samples)
                           : scheme == Scheme::importance ? samples + exploring + 300 + 40 * inputs
                           : scheme == Scheme::surrogate  ? samples
                           : settles                      ? usual_settling
                                                          : 0;
  const std::int64_t amount = !seeks_rare_failures()     ? usual_settling
                              : scheme == Scheme::subset ? one * 2 / 3
                                                         : one;
  return one + sensitivity_samples * (inputs + 2) + std::ssize(remedies) * usual_amounts * amount;
}

// The way that is fewest deviations from its limit keeps its own scale, so that no power can round
// its utilisation down to zero. One that was never above zero has no scale, and is left as it is.
std::vector<double> levelling_powers(std::span<const LimitState> ways, std::uint64_t seed) {
  constexpr int samples = 32;
  constexpr double lowest_power = 0.01, highest_power = 1e4;
  std::vector<Trial> trials;
  trials.reserve(samples);
  for (int i = 0; i < samples; ++i) trials.push_back(drawn_trial(ways[0].dimensions, seed, i));
  std::vector<std::optional<double>> spreads;
  double min_index = std::numeric_limits<double>::infinity();
  double scale = 0;
  for (const LimitState& way : ways) {
    std::vector<double> heights;
    for (const Response& response : way.respond(trials)) {
      if (response.utilisation > 0) heights.push_back(response.log_utilisation());
    }
    std::optional<double>& spread = spreads.emplace_back();
    if (heights.size() < 2) continue;
    const auto [mean, variance] = boost::math::statistics::mean_and_sample_variance(heights);
    spread = std::sqrt(variance);
    if (variance > 0 && -mean / *spread < min_index) {
      min_index = -mean / *spread;
      scale = *spread;
    }
  }
  std::vector<double> powers;
  powers.reserve(spreads.size());
  for (const auto spread : spreads) {
    const double power = spread && scale > 0 ? scale / *spread : 1;
    powers.push_back(to_two_digits(std::clamp(power, lowest_power, highest_power)));
  }
  return powers;
}

RareFailures seek_failures(const ReliabilityOptions& reliability_options, const LimitState& state,
                           const Fitter& fit, std::uint64_t seed) {
  const Goal goal =
      reliability_options.target_index ? Goal{reliability_options.target(), true} : Goal();
  return search_by_scheme(reliability_options, goal, state, fit, seed);
}

RareFailures settle(const ReliabilityOptions& reliability_options, const LimitState& state,
                    std::int64_t max_trials, std::uint64_t seed) {
  RareFailures found;
  found.fragility =
      search_until_settled({reliability_options.target(), true}, state, max_trials, seed);
  found.scheme = Scheme::importance;
  return found;
}

std::int64_t confirming_samples(const ReliabilityOptions& reliability_options) {
  constexpr double failures_at_target = 5;
  return std::llround(std::min(failures_at_target / reliability_options.target(), 1e18));
}

void confirm_by_counting(const ReliabilityOptions& reliability_options, const LimitState& state,
                         std::uint64_t seed, RareFailures& found) {
  constexpr int times_longer = 4;
  int speed = state.speeds - 1;
  while (speed >= 0 && !reliability_options.is_met_by(found.fragility[speed])) --speed;
  if (speed < 0) return;
  std::vector<std::int64_t> first_failing(state.speeds + 1);
  std::int64_t done = 0;
  const auto counted_to = [&](std::int64_t samples) {
    while (done < samples) {
      std::vector<Trial> trials(std::min(samples - done, batch_of(state)));
      for (Trial& trial : trials) trial = drawn_trial(state.dimensions, seed, done++);
      for (const Response& response : state.respond(trials))
        ++first_failing[response.first_failing];
    }
    Fragility counted(state.speeds);
    for (std::int64_t failing = 0, own = 0; Estimate & estimate : counted)
      estimate = Estimate::counted(failing += first_failing[own++], done).widened(state.impossible);
    return counted;
  };
  const std::int64_t samples = confirming_samples(reliability_options);
  if (counted_to(samples)[speed].interval().low <= found.fragility[speed].interval().high) return;
  found.fragility = counted_to(times_longer * samples);
  found.scheme = Scheme::monte_carlo;
}

// Every amount has the same random numbers, so that the probability falls smoothly with it.
Estimate estimate_treated(const ReliabilityOptions& reliability_options, const LimitState& treated,
                          const Fitter& fit, std::uint64_t seed) {
  ReliabilityOptions own = reliability_options;
  own.precision.reset();
  const Goal goal{own.target(), false};
  return own.seeks_rare_failures()
             ? search_by_scheme(own, goal, treated, fit, seed).fragility.back()
             : search_until_settled(goal, treated, max_remedy_trials, seed).back();
}

RemedySearch search_remedy(const ReliabilityOptions& reliability_options, Remedy remedy,
                           const Estimate& untreated,
                           const std::function<LimitState(Retrofit)>& treated, const Fitter& fit,
                           std::uint64_t seed) {
  constexpr int doublings = 6;
  constexpr int looks_into_dip = 3;
  constexpr int halvings = 4;
  RemedySearch search{remedy, {}, {}};
  const auto record = [&](double percent, const Estimate& estimate) {
    search.tried.emplace(std::ranges::upper_bound(search.tried, percent, {}, &Attempt::first),
                         percent, estimate);
    if (reliability_options.is_met_by(estimate)) search.min_percent = percent;
  };
  const auto attempt = [&](double percent) {
    record(percent, estimate_treated(reliability_options, treated({remedy, percent}), fit, seed));
  };
  // A count may be too short to show that the target is met already.
  if (!reliability_options.seeks_rare_failures() &&
      reliability_options.settlement(untreated) == Settlement::open) {
    attempt(0);
  } else {
    record(0, untreated);
  }
  for (int i = 0; i < doublings && !search.min_percent; ++i)
    attempt(std::ldexp(remedy == Remedy::damping ? 0.5 : 10, i));
  // Mass and stiffness move the resonances, so a cure may lie between two amounts that fail.
  for (int i = 0; i < looks_into_dip && !search.min_percent; ++i) {
    if (const auto middle = middle_of_dip(search.tried)) attempt(*middle);
  }
  for (int i = 0; i < halvings && search.min_percent > 0; ++i) {
    const double too_little =
        std::ranges::lower_bound(search.tried, *search.min_percent, {}, &Attempt::first)[-1].first;
    const double middle = to_two_digits((too_little + *search.min_percent) / 2);
    if (middle > too_little && middle < *search.min_percent) attempt(middle);
  }
  return search;
}

}  // namespace viaduct
