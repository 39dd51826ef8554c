// What a case asks of its reliability, and the answers.
#include "reliability/inquiry.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

#include "reliability/importance.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t most_remedy_trials = 6000;  // for an amount, if the case's scheme counts
constexpr std::int64_t first_settling_round = 600;
constexpr double correcting_share = 0.4;  // of a surrogate's simulations

bool is_precise(const Inquiry& inquiry, const Estimate& estimate) {
  return !inquiry.precision || estimate.interval().precision() <= *inquiry.precision;
}

/// That cross-check a subset simulation with so many in a level.
std::int64_t checking_samples(std::int64_t level) { return std::max<std::int64_t>(level / 2, 500); }

/// The same limit state, which adds its trials to `spent`.
LimitState metered(const LimitState& state, std::int64_t& spent) {
  LimitState own = state;
  own.respond = [&](std::span<const Trial> trials) {
    spent += std::ssize(trials);
    return state.respond(trials);
  };
  return own;
}

/// Independent estimates of one fragility, and their mean.
class Rounds {
 public:
  Fragility add(Fragility round) {
    by_speed_.resize(round.size());
    for (std::size_t speed = 0; speed < round.size(); ++speed) {
      by_speed_[speed].push_back(round[speed]);
      round[speed] = Estimate::pooled(by_speed_[speed]);
    }
    return round;
  }

 private:
  std::vector<std::vector<Estimate>> by_speed_;
};

/// One search for rare failures, by an inquiry's scheme. Its arguments must outlive it.
class FailureSearch {
 public:
  FailureSearch(const Inquiry& inquiry, const Goal& goal, const LimitState& state,
                std::uint64_t seed)
      : inquiry_(&inquiry), goal_(goal), state_(metered(state, spent_)), seed_(seed) {
    found_.scheme = inquiry.scheme;
  }

  RareFailures run(const Fitter& fit) {
    if (inquiry_->scheme == Scheme::subset) {
      by_subsets();
    } else if (inquiry_->scheme == Scheme::importance) {
      by_design_points();
    } else {
      by_surrogate(fit);
    }
    return std::move(found_);
  }

 private:
  /// Repeats a round, which renews the fragility, until that is as precise as was asked.
  void in_rounds(const std::function<void(std::uint64_t seed)>& round) {
    for (std::uint64_t number = 1;; ++number) {
      const std::int64_t before = spent_;
      round(subseed(seed_, number));
      const Estimate& top = found_.fragility.back();
      if (top.probability < Depth().top || is_precise(*inquiry_, top) ||
          spent_ + (spent_ - before) > inquiry_->most_samples)
        return;
    }
  }

  ImportanceSampler sampler(std::vector<WeightedPoint> leads, std::int64_t samples) {
    return {state_, goal_, std::move(leads), samples, subseed(seed_, 0)};
  }

  void cross_check(const Fragility& own, const Fragility& check) {
    found_.fragility.resize(own.size());
    std::ranges::transform(own, check, found_.fragility.begin(), cross_checked);
    found_.fragility = tightened(std::move(found_.fragility));
    found_.is_cross_checked = true;
    found_.scheme = is_overruled(own.back(), check.back()) ? Scheme::importance : inquiry_->scheme;
  }

  void by_subsets() {
    Depth depth;
    if (goal_.target) (goal_.seeks_speed ? depth.speeds : depth.top) = *goal_.target / 2;
    const std::int64_t checking = checking_samples(inquiry_->samples);
    std::optional<ImportanceSampler> check;
    Rounds rounds;
    in_rounds([&](std::uint64_t seed) {
      Subsets subsets = simulate_subsets(state_, inquiry_->samples, seed, depth);
      if (!check) {
        found_.levels = std::move(subsets.levels);
        check = sampler(std::move(subsets.worst), checking);
      }
      check->sample(checking);
      cross_check(rounds.add(std::move(subsets.fragility)), check->fragility());
    });
  }

  void by_importance(std::vector<WeightedPoint> leads) {
    found_.scheme = Scheme::importance;
    ImportanceSampler own = sampler(std::move(leads), inquiry_->samples);
    in_rounds([&](std::uint64_t /*seed*/) {
      own.sample(inquiry_->samples);
      found_.fragility = own.fragility();
    });
  }

  void by_design_points() {
    found_.design_points = find_design_points(state_, seed_);
    std::vector<WeightedPoint> leads;
    for (const auto& [normals, index] : found_.design_points) {
      if (index > 0) leads.push_back({normals, normal_cdf(-index)});
    }
    by_importance(std::move(leads));
  }

  // The network knows only the top speed, so the lower ones are left to importance sampling.
  void by_surrogate(const Fitter& fit) {
    const auto correcting = static_cast<std::int64_t>(correcting_share * inquiry_->samples);
    Surrogate surrogate(state_, fit, goal_.target, inquiry_->samples - correcting,
                        subseed(seed_, ~0U));
    Rounds rounds;
    bool has_answer = false;
    in_rounds([&](std::uint64_t seed) {
      const auto round = surrogate.estimate(correcting, seed);
      has_answer = round.has_value();
      found_.fragility = round ? rounds.add(*round) : Fragility(1);
    });
    found_.surrogate = surrogate.record();
    if (!has_answer) {
      by_importance(surrogate.failures());
    } else if (goal_.seeks_speed && state_.speeds > 1 &&
               !inquiry_->is_met_by(found_.fragility.back())) {
      ImportanceSampler check = sampler(surrogate.failures(), inquiry_->samples);
      check.sample(inquiry_->samples);
      cross_check(Fragility(found_.fragility), check.fragility());
    }
  }

  const Inquiry* inquiry_;
  Goal goal_;
  std::int64_t spent_ = 0;
  LimitState state_;
  std::uint64_t seed_;
  RareFailures found_;
};

/// Each look at a growing sample is one more chance to stop on the wrong side of the target. So to
/// stop early, the interval must miss the target even when it is stretched.
bool is_clear_of(double target, const Estimate& estimate) {
  constexpr double stretch = 1.4;
  const auto [probability, low, high, index] = estimate.interval();
  return std::lerp(probability, high, stretch) <= target ||
         std::lerp(probability, low, stretch) > target;
}

/// Whether the probability passes the target between two speeds, or all but equals it at one.
bool gives_speed(double target, const Fragility& fragility) {
  constexpr double precise = 0.15;
  return std::ranges::all_of(fragility, [&](const Estimate& own) {
    return is_clear_of(target, own) || own.interval().precision() <= precise;
  });
}

Fragility settled(const Goal& goal, const LimitState& model, std::int64_t most_trials,
                  std::uint64_t seed) {
  constexpr std::int64_t most_for_details = 6000;  // once the verdict is clear
  std::int64_t spent = 0;
  const LimitState state = metered(model, spent);
  ImportanceSampler sampler(state, goal, {}, 2 * first_settling_round, seed);
  for (std::int64_t round = first_settling_round;; round = std::max(round, spent / 3)) {
    sampler.sample(std::min(round, most_trials - spent));
    Fragility found = sampler.fragility();
    const Exceedance top = found.back().interval();
    const bool is_vague = top.low > *goal.target && top.precision() > 1;
    const bool needs_speed = goal.seeks_speed && !gives_speed(*goal.target, found);
    const bool has_details = spent >= most_for_details || (!is_vague && !needs_speed);
    if (spent >= most_trials || (is_clear_of(*goal.target, found.back()) && has_details))
      return found;
  }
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
  double least_index = std::numeric_limits<double>::infinity();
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
    if (variance > 0 && -mean / *spread < least_index) {
      least_index = -mean / *spread;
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

RareFailures seek_failures(const Inquiry& inquiry, const LimitState& state, const Fitter& fit,
                           std::uint64_t seed) {
  const Goal goal = inquiry.target_index ? Goal{inquiry.target(), true} : Goal();
  return FailureSearch(inquiry, goal, state, seed).run(fit);
}

RareFailures settle(const Inquiry& inquiry, const LimitState& state, std::int64_t most_trials,
                    std::uint64_t seed) {
  RareFailures found;
  found.fragility = settled({inquiry.target(), true}, state, most_trials, seed);
  found.scheme = Scheme::importance;
  return found;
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
  const Goal goal{inquiry.target(), false};
  double too_little = 0;
  const auto record = [&](double percent, const Estimate& estimate) {
    search.tried.emplace_back(percent, estimate);
    inquiry.is_met_by(estimate) ? search.least_percent = percent : too_little = percent;
  };
  const auto attempt = [&](double percent) {
    const LimitState state = treated({remedy, percent});
    record(percent, own.seeks_rare_failures()
                        ? FailureSearch(own, goal, state, seed).run(fit).fragility.back()
                        : settled(goal, state, most_remedy_trials, seed).back());
  };
  // A count may be too short to show that the target is met already.
  if (!own.seeks_rare_failures() && own.settlement(untreated) == Settlement::open) {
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
