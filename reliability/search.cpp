// Searches for rare failures: which method runs, what checks it, and when it stops.
#include "reliability/search.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t first_settling_round = 600;
constexpr double correcting_share = 0.4;  // of a surrogate's simulations

/// The same limit state, which adds its trials to `spent`.
LimitState metered(const LimitState& state, std::int64_t& spent) {
  LimitState own = state;
  own.respond = [&](std::span<const Trial> trials) {
    spent += std::ssize(trials);
    return state.respond(trials);
  };
  return own;
}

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

Fragility with_impossible(const LimitState& state, Fragility fragility) {
  for (Estimate& own : fragility) own = own.widened(state.impossible);
  return fragility;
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

/// One search for rare failures, by the chosen scheme. Its arguments must outlive it.
class FailureSearch {
 public:
  FailureSearch(const ReliabilityOptions& reliability_options, const Goal& goal,
                const LimitState& state, std::uint64_t seed)
      : options_(&reliability_options), goal_(goal), state_(metered(state, spent_)), seed_(seed) {
    found_.scheme = reliability_options.scheme;
  }

  RareFailures run(const Fitter& fit) {
    if (options_->scheme == Scheme::subset) {
      by_subsets();
    } else if (options_->scheme == Scheme::importance) {
      by_design_points();
    } else {
      by_surrogate(fit);
    }
    found_.fragility = with_impossible(state_, std::move(found_.fragility));
    return std::move(found_);
  }

 private:
  /// Repeats a round, which renews the fragility, until that is as precise as was asked.
  void in_rounds(const std::function<void(std::uint64_t seed)>& round) {
    for (std::uint64_t number = 1;; ++number) {
      const std::int64_t before = spent_;
      round(subseed(seed_, number));
      const Estimate& top = found_.fragility.back();
      if (top.probability < Depth().top || options_->is_precise(top) ||
          spent_ + (spent_ - before) > options_->max_samples)
        return;
    }
  }

  ImportanceSampler sampler(std::vector<WeightedPoint> leads, std::int64_t samples) {
    return {state_, goal_, std::move(leads), samples, subseed(seed_, ~0U)};
  }

  /// After so many more samples, and a few rounds more where the highest speed is still in doubt.
  Fragility sampled(ImportanceSampler& own, std::int64_t samples) {
    for (;; --spare_rounds_) {
      own.sample(samples);
      Fragility found = own.fragility();
      if (!goal_.seeks_speed || spare_rounds_ == 0 || gives_speed(*goal_.target, found) ||
          options_->settlement(found.back()) != Settlement::missed)
        return found;
    }
  }

  void cross_check(const Fragility& own, const Fragility& check) {
    found_.fragility.resize(own.size());
    std::ranges::transform(own, check, found_.fragility.begin(), cross_checked);
    found_.fragility = tightened(std::move(found_.fragility));
    found_.is_cross_checked = true;
    found_.scheme = is_overruled(own.back(), check.back()) ? Scheme::importance : options_->scheme;
  }

  void by_subsets() {
    Depth depth;
    if (goal_.target) (goal_.seeks_speed ? depth.speeds : depth.top) = *goal_.target / 2;
    const std::int64_t checking = checking_samples(options_->samples);
    std::optional<ImportanceSampler> check;
    Rounds rounds;
    in_rounds([&](std::uint64_t seed) {
      Subsets subsets = simulate_subsets(state_, options_->samples, seed, depth);
      if (!check) {
        found_.levels = std::move(subsets.levels);
        check = sampler(std::move(subsets.worst), checking);
      }
      cross_check(rounds.add(std::move(subsets.fragility)), sampled(*check, checking));
    });
  }

  void by_importance(std::vector<WeightedPoint> leads) {
    found_.scheme = Scheme::importance;
    ImportanceSampler own = sampler(std::move(leads), options_->samples);
    in_rounds([&](std::uint64_t /*seed*/) { found_.fragility = sampled(own, options_->samples); });
  }

  void by_design_points() {
    found_.design_points = find_design_points(state_, seed_);
    std::vector<WeightedPoint> leads;
    for (const auto& [normals, index] : found_.design_points) {
      if (index > 0) leads.push_back({normals, normal_cdf(-index)});
    }
    by_importance(std::move(leads));
  }

  [[nodiscard]] bool leaves_speed_open(const Fragility& found) const {
    const Settlement top = options_->settlement(found.back());
    return top == Settlement::open || (top == Settlement::missed && found.size() > 1);
  }

  // The network knows only the top speed, so the lower ones are left to importance sampling.
  void by_surrogate(const Fitter& fit) {
    const auto correcting = static_cast<std::int64_t>(correcting_share * options_->samples);
    Surrogate surrogate(state_, fit, goal_.target, options_->samples - correcting,
                        subseed(seed_, 0));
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
    } else if (goal_.seeks_speed && leaves_speed_open(found_.fragility)) {
      ImportanceSampler check = sampler(surrogate.failures(), options_->samples);
      cross_check(Fragility(found_.fragility), sampled(check, options_->samples));
    }
  }

  const ReliabilityOptions* options_;
  Goal goal_;
  std::int64_t spent_ = 0;
  LimitState state_;
  std::uint64_t seed_;
  int spare_rounds_ = 3;
  RareFailures found_;
};

}  // namespace

RareFailures search_by_scheme(const ReliabilityOptions& reliability_options, const Goal& goal,
                              const LimitState& state, const Fitter& fit, std::uint64_t seed) {
  return FailureSearch(reliability_options, goal, state, seed).run(fit);
}

Fragility search_until_settled(const Goal& goal, const LimitState& model, std::int64_t max_trials,
                               std::uint64_t seed) {
  constexpr std::int64_t max_for_details = 6000;  // once the verdict is clear
  std::int64_t spent = 0;
  const LimitState state = metered(model, spent);
  ImportanceSampler sampler(state, goal, {}, 2 * first_settling_round, seed);
  for (std::int64_t round = first_settling_round;; round = std::max(round, spent / 3)) {
    sampler.sample(std::min(round, max_trials - spent));
    const Fragility whole = with_impossible(state, sampler.fragility());
    // No number of trials would bring the top under the target beside so many impossible ones.
    const Fragility found = state.impossible > *goal.target / 2 ? sampler.fragility() : whole;
    const Exceedance top = found.back().interval();
    const bool is_vague = top.low > *goal.target && top.precision() > 1;
    const bool needs_speed = goal.seeks_speed && !gives_speed(*goal.target, found);
    const bool has_details = spent >= max_for_details || (!is_vague && !needs_speed);
    if (spent >= max_trials || (is_clear_of(*goal.target, found.back()) && has_details))
      return whole;
  }
}

}  // namespace viaduct
